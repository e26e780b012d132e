"""Are the tiles in a picture large, sharp and lit enough? And if not, what to change."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

import cv2
import numpy as np

from paigow.vision.arrays import Floats, Pixels
from paigow.vision.geometry.boxes import Box
from paigow.vision.sighting import Sighting

_LEAST_WIDTH_PX = 22
_LEAST_SHARPNESS = 0.22  # the steepest edge, as a share of the tile's contrast for each pixel
_DIMMEST_PIP, _BRIGHTEST_BODY = 70, 130
_LEAST_PER_S = 5
_SAMPLE_WH = (26, 64)


@dataclass(frozen=True, slots=True)
class Finding:
    topic: str
    ok: bool
    text: str


def check_image_quality(
    image_rgb: Pixels, sightings: Sequence[Sighting], per_s: float
) -> list[Finding]:
    """`per_s` is zero where the source has no rate of its own."""
    height, width = image_rgb.shape[:2]
    rate = f" at {per_s:.0f} frames a second" if per_s else ""
    slow = "Add light or use a wired link, to reach at least 5 frames a second."
    findings = [_finding("camera", f"{width} x {height}{rate}.", 0 < per_s < _LEAST_PER_S, slow)]
    if not (tiles := [tile for tile in sightings if tile.face]):
        advice = "Lay some at each seat. If they are there, add light, focus, or come closer."
        return [*findings, _finding("tiles", "No face-up tile was found.", True, advice)]
    narrowest = min(tile.width_px for tile in [tile for tile in tiles if tile.sure] or tiles)
    samples = [_sample(image_rgb, tile) for tile in tiles]
    body, pips = np.median([np.percentile(sample, (15, 97)) for sample in samples], axis=0)
    unsure = sum(not tile.sure for tile in tiles)
    blurred = median(map(_sharpness, samples)) < _LEAST_SHARPNESS
    glare = body > _BRIGHTEST_BODY
    return [
        *findings,
        _finding(
            "size",
            f"The narrowest tile is {narrowest:.0f} px wide.",
            narrowest < _LEAST_WIDTH_PX,
            f"Bring the camera closer or raise its resolution, to {_LEAST_WIDTH_PX} px or more.",
        ),
        _finding(
            "sharpness",
            f"The pips are {'blurred' if blurred else 'sharp'}.",
            blurred,
            "Wipe the lens, focus on the table, and then turn autofocus off.",
        ),
        _finding(
            "light",
            f"Brightness, of 255: the pips {pips:.0f}, and the tiles {body:.0f}.",
            glare or pips < _DIMMEST_PIP,
            "Move the lamp aside: the tiles mirror it." if glare else "Add light.",
        ),
        _finding(
            "reading",
            f"{len(tiles) - unsure} of {len(tiles)} face-up tiles are read for sure.",
            bool(unsure),
            "Look for glare, shadow or a busy cloth where a tile is marked with ?.",
        ),
    ]


def _finding(topic: str, measured: str, fails: bool, advice: str) -> Finding:
    return Finding(topic, not fails, f"{measured} {advice}" if fails else measured)


def _sample(image_rgb: Pixels, tile: Sighting) -> Floats:
    """The tile's face at a fixed size, in its brightest colour, so that red pips count too."""
    corners = Box.from_corners(tile.corners_px).corners()[:3].astype(np.float32)
    width, height = _SAMPLE_WH
    upright = np.array([[-1, -1], [width, -1], [width, height]], np.float32)
    face_rgb = cv2.warpAffine(image_rgb, cv2.getAffineTransform(corners, upright), _SAMPLE_WH)
    levels: Floats = face_rgb.max(axis=2).astype(float)
    return levels


def _sharpness(sample: Floats) -> float:
    dark, bright = np.percentile(sample, (5, 99))
    return float(np.percentile(np.hypot(*np.gradient(sample)), 98) / max(bright - dark, 1))
