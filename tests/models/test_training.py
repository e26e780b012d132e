import json
import subprocess
import sys
from importlib.util import find_spec

import numpy as np
import pytest

from paigow.models.shipped import SHIPPED_MODELS
from paigow.vision.finder import decode
from paigow.vision.networks import Network
from paigow.vision.reader import Reader

from programs import paigow, refusal
from stills import on_felt, row

pytestmark = pytest.mark.skipif(not find_spec("ultralytics"), reason="needs the train extra")

# Stops the program at its first attempt to reach any address, before the attempt is made.
OFFLINE_PAIGOW = """
import os, sys
def forbid(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"):
        print(event, arguments, file=sys.stderr)
        os._exit(9)
sys.addaudithook(forbid)
from paigow.cli import main
main()
"""


def test_training_runs_offline_resumes_and_exports_a_model_folder(tmp_path):
    arguments = [sys.executable, "-c", OFFLINE_PAIGOW, "train", tmp_path, "--steps", "2"]
    first = subprocess.run(arguments, capture_output=True, text=True)
    assert first.returncode == 0, first.stderr
    assert "2/2" in first.stderr

    second = paigow("train", tmp_path, "--steps", 3, "--only", "pips")

    assert "pips: resuming at step 2" in second.stdout
    manifest = json.loads((tmp_path / "model.json").read_text())
    assert [manifest[name]["steps"] for name in ("finder", "pips", "faces")] == [2, 3, 2]
    assert not [tile for tile in Reader(tmp_path).read(on_felt(row("6-5")).image_rgb) if tile.sure]


def test_a_damaged_checkpoint_is_refused_and_kept(tmp_path):
    checkpoint = tmp_path / "checkpoints" / "finder.pt"
    checkpoint.parent.mkdir()
    checkpoint.write_text("half a file")

    assert "not a checkpoint" in refusal("train", tmp_path)
    assert checkpoint.read_text() == "half a file"


def test_our_decoding_agrees_with_ultralytics_corner_by_corner():
    import paigow.models.offline  # noqa: F401

    # isort: split
    from ultralytics import YOLO

    image_rgb = on_felt(row("4-4 1-1 6-5", angle=0.5), (256, 128), 20).image_rgb
    path = SHIPPED_MODELS / "finder.onnx"

    ours = decode(Network(path)(image_rgb[None])[0].T)
    (result,) = YOLO(path).predict(
        image_rgb[..., ::-1].copy(), imgsz=(128, 256), iou=0.5, device="cpu"
    )

    assert len(ours) == len(result.obb) == 3
    for candidate, corners in zip(ours, result.obb.xyxyxyxy.numpy(), strict=True):
        gaps = np.linalg.norm(candidate.box.corners()[:, None] - corners, axis=2)
        assert gaps.min(0).max() < 0.01
