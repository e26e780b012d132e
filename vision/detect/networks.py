"""Loading and running the ONNX networks of a model folder."""

import json
import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from paigow.common.cpu import count_usable_cores
from paigow.common.errors import InputError
from paigow.common.files import read_text
from paigow.vision.arrays import Floats, Pixels
from paigow.vision.detect.classes import DICE_CLASSES, FACE_CLASSES, FINDER_CLASSES, PIP_CLASSES
from paigow.vision.geometry.boxes import CROP_WH

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

FOLDER_VERSION = 1
MANIFEST = "model.json"
INPUT_STRIDE_PX = 16  # the finder and the dice detector take any size in multiples of this
# A size of input that each network takes, and the number of columns that it gives.
_SHAPES = {
    "finder": ((32, 32), 5 + len(FINDER_CLASSES)),
    "pips": (CROP_WH, 4 + len(PIP_CLASSES)),
    "faces": (CROP_WH, len(FACE_CLASSES)),
    "dice": ((32, 32), 4 + len(DICE_CLASSES)),
}
NETWORK_NAMES = tuple(_SHAPES)
_GPU_PROVIDERS = ("CUDAExecutionProvider", "MIGraphXExecutionProvider", "DmlExecutionProvider")
_MAX_THREADS = 4
_LARGE_INPUT_PX = 1_000_000


def execution_providers() -> list[str]:
    """Return the providers to ask for: a GPU first, if the installed onnxruntime has one."""
    available = onnxruntime.get_available_providers()
    gpus = [name for name in _GPU_PROVIDERS if name in available]
    return [*gpus, "CPUExecutionProvider"]


class Network:
    """One ONNX model, called on a stack of RGB images."""

    def __init__(self, path: Path, threads: int | None = None) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads or min(count_usable_cores(), _MAX_THREADS)
        # Three sessions' idle threads would otherwise spin and starve each other.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.log_severity_level = 4
        # Or one whole picture would leave hundreds of megabytes held for good.
        self._release_memory = onnxruntime.RunOptions()
        self._release_memory.add_run_config_entry("memory.enable_memory_arena_shrinkage", "cpu:0")
        try:
            self._session = onnxruntime.InferenceSession(
                path.read_bytes(), options, providers=execution_providers()
            )
        except Exception as error:  # onnxruntime's errors share no narrower base
            raise InputError(f"{path}: missing, or not an ONNX model") from error

    def __call__(self, images_rgb: Pixels) -> Floats:
        """Return one row of output for each image of a stack."""
        planes = np.multiply(images_rgb.transpose(0, 3, 1, 2), np.float32(1 / 255), order="C")
        is_large = images_rgb[..., 0].size > _LARGE_INPUT_PX
        options = self._release_memory if is_large else None
        # Copied, since the output would pin the memory that it lies in.
        output: Floats = self._session.run(None, {"images": planes}, options)[0].copy()
        return output


@dataclass(frozen=True, slots=True)
class Networks:
    """The four networks of a model folder."""

    finder: Network
    pips: Network
    faces: Network
    dice: Network


def read_manifest(folder: Path) -> dict[str, object]:
    """Return a model folder's manifest, of which only the version has been checked."""
    path = folder / MANIFEST
    text = read_text(path, max_megabytes=1)
    try:
        manifest: dict[str, object] = json.loads(text)
        version = manifest["version"]
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise InputError(f"{path}: not JSON with a version") from error
    if version != FOLDER_VERSION:
        raise InputError(f"{path}: only model folders of version {FOLDER_VERSION} can be read")
    return manifest


def load_networks(folder: Path, threads: int | None = None) -> Networks:
    """Load a model folder, and refuse it if any network is missing or of the wrong kind."""
    read_manifest(folder)
    networks = {name: _load_checked(folder / f"{name}.onnx", threads) for name in NETWORK_NAMES}
    return Networks(**networks)


def _load_checked(path: Path, threads: int | None) -> Network:
    network = Network(path, threads)
    (width, height), columns = _SHAPES[path.stem]
    blank_rgb = np.zeros((1, height, width, 3), np.uint8)
    try:
        is_right = network(blank_rgb).shape[1] == columns
    except Exception:
        is_right = False
    if not is_right:
        raise InputError(f"{path}: not the network that this name stands for")
    return network
