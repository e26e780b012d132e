"""Finding tiles of about a known width, face up or down."""

from dataclasses import dataclass

import cv2
import numpy as np

from paigow.vision.arrays import Floats, Pixels
from paigow.vision.detect.networks import Network
from paigow.vision.geometry.boxes import OUTSIDE_GREY, Box
from paigow.vision.geometry.resize import downscale

FINDER_TILE_PX = 17  # the width that the finder knows best
MAX_INPUT_PX = 2560  # bounds time and memory
_STRIDE = 16
_LEAST_SCORE = 0.25
_SAME_TILE_OVERLAP, _SAME_CENTRE_WIDTHS = 0.45, 0.25


@dataclass(frozen=True, slots=True)
class Candidate:
    box: Box
    face_up: bool
    score: float


def find_tiles(finder: Network, image_rgb: Pixels, tile_px: float) -> list[Candidate]:
    height, width = image_rgb.shape[:2]
    scale = min(FINDER_TILE_PX / tile_px, MAX_INPUT_PX / max(width, height))
    if min(width, height) * scale < FINDER_TILE_PX / 2:
        return []
    scaled = downscale(image_rgb, (round(width * scale), round(height * scale)))
    bottom, right = (_STRIDE + -side % _STRIDE for side in scaled.shape[:2])
    padded = cv2.copyMakeBorder(
        scaled, _STRIDE, bottom, _STRIDE, right, cv2.BORDER_CONSTANT, value=(OUTSIDE_GREY,) * 3
    )
    rows = finder(padded[None])[0].T
    rows[:, :2] -= _STRIDE
    rows[:, :4] /= (scaled.shape[1] / width, scaled.shape[0] / height, scale, scale)
    return decode_candidates(rows)


def decode_candidates(rows: Floats) -> list[Candidate]:
    """One candidate a tile, from rows of x, y, two sides, up score, down score and angle."""
    scores = np.maximum(rows[:, 4], rows[:, 5])
    order = np.flatnonzero(scores >= _LEAST_SCORE)
    rows = rows[order[np.argsort(-scores[order])]]
    candidates = []
    # Rotated overlap, across both classes: upright boxes would delete a neighbour at 45 degrees.
    while len(rows):
        best = _candidate(rows[0])
        candidates.append(best)
        rows = rows[1:]
        distances = np.hypot(rows[:, 0] - best.box.x, rows[:, 1] - best.box.y)
        # Most rows are the same box again, which needs no geometry to tell.
        apart = distances > _SAME_CENTRE_WIDTHS * best.box.width
        rows, near = rows[apart], distances[apart] < best.box.length
        same = [
            index
            for index in np.flatnonzero(near)
            if best.box.overlap(_candidate(rows[index]).box) > _SAME_TILE_OVERLAP
        ]
        rows = np.delete(rows, same, axis=0)
    return candidates


def _candidate(row: Floats) -> Candidate:
    x, y, first, second, up, down, angle = row.tolist()
    return Candidate(Box.long_side_first(x, y, first, second, angle), up > down, max(up, down))
