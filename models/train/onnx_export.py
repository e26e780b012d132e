"""Writing trained networks into a model folder."""

import copy
import json
import logging
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import onnx
import torch

from paigow.vision.detect.classes import DICE_CLASSES, FACE_CLASSES, FINDER_CLASSES, PIP_CLASSES
from paigow.vision.detect.networks import FOLDER_VERSION, MANIFEST, read_manifest
from paigow.vision.geometry.boxes import CROP_WH

# ultralytics' name for each network's task, and its classes: with these its tools open the files.
_TASKS = {
    "finder": ("obb", FINDER_CLASSES),
    "pips": ("detect", PIP_CLASSES),
    "faces": ("classify", FACE_CLASSES),
    "dice": ("detect", DICE_CLASSES),
}
_IN_EIGHT_BITS = ("finder",)  # it halves the finder's time, and gains the small networks little


def find_trainable_file(folder: Path, name: str) -> Path:
    unrounded = folder / f"{name}.float.onnx"
    return unrounded if unrounded.exists() else folder / f"{name}.onnx"


def export_onnx(
    name: str, network: torch.nn.Module, folder: Path, images: Callable[[], torch.Tensor]
) -> None:
    """`images` gives typical input."""
    task, classes = _TASKS[name]
    model: Any = copy.deepcopy(network).eval().to(memory_format=torch.contiguous_format)
    any_size = name in ("finder", "dice")
    if task != "classify":
        head = model.model[-1]
        head.export, head.format, head.dynamic = True, "onnx", any_size
    unfinished = folder / f"{name}.partial"
    with warnings.catch_warnings(action="ignore"):  # the tracer's, about shapes that it keeps
        torch.onnx.export(
            model,
            (torch.zeros(2, 3, *((96, 128) if any_size else CROP_WH[::-1])),),
            unfinished,
            input_names=["images"],
            output_names=["output0"],
            dynamic_axes={
                "images": {0: "batch", 2: "height", 3: "width"} if any_size else {0: "batch"}
            },
            opset_version=17,
            dynamo=False,
        )
    exported = onnx.load(unfinished, format="protobuf")
    details = {"task": task, "names": str(dict(enumerate(classes))), "stride": "16", "batch": "1"}
    onnx.helper.set_model_props(exported, details)
    onnx.save(exported, unfinished, format="protobuf")
    if name in _IN_EIGHT_BITS:
        unrounded = unfinished.replace(folder / f"{name}.float.onnx")
        _quantize(unrounded, unfinished, images(), head=f"/model.{len(model.model) - 1}/")
    unfinished.replace(folder / f"{name}.onnx")


def _quantize(source: Path, target: Path, images: torch.Tensor, head: str) -> None:
    """The head stays in floats, since eight bits cannot hold a place in the picture."""
    from onnxruntime import quantization

    batches = ({"images": batch.contiguous().numpy()} for batch in images.split(8))

    class Batches(quantization.CalibrationDataReader):  # type: ignore[misc]
        def get_next(self) -> object:
            return next(batches, None)

    names = [node.name for node in onnx.load(source).graph.node]
    head_begins = next(place for place, name in enumerate(names) if name.startswith(head))
    logging.disable(logging.WARNING)  # its advice to pre-process, which the export has done
    try:
        quantization.quantize_static(
            source,
            target,
            Batches(),
            per_channel=True,
            # Weights of seven bits, or CPUs without VNNI overflow and answer differently.
            reduce_range=True,
            activation_type=quantization.QuantType.QUInt8,
            nodes_to_exclude=names[head_begins:],
        )
    finally:
        logging.disable(logging.NOTSET)


def update_manifest(folder: Path, name: str, seed: int, steps: int) -> None:
    """Other networks' entries stay: they may have been trained by another run."""
    path = folder / MANIFEST
    manifest: dict[str, object] = (
        read_manifest(folder) if path.exists() else {"version": FOLDER_VERSION}
    )
    manifest[name] = {"seed": seed, "steps": steps}
    path.write_text(json.dumps(manifest, indent=2) + "\n")
