"""Noticing a camera that is dark, frozen or has been bumped."""

import math

import cv2
import numpy as np

from paigow.vision.arrays import Floats, Pixels
from paigow.vision.geometry.resize import downscale
from paigow.vision.scene import thresholds
from paigow.vision.sighting import Trouble
from paigow.vision.sources.frames import Frame

_SAMPLE_STEP_PX = 7
_MIN_THUMBNAIL_PX = 24


class CameraHealth:
    """Checks each frame against those before it."""

    def __init__(self) -> None:
        self._sample: Pixels | None = None
        self._changed_s = 0.0
        self._edges: Floats | None = None
        self._jump_checked_s = -math.inf

    def find_trouble(self, frame: Frame) -> Trouble | None:
        """Return whether the picture is dark, or has been exactly the same for too long."""
        sample = frame.image_rgb[::_SAMPLE_STEP_PX, ::_SAMPLE_STEP_PX].copy()
        if self._sample is None or not np.array_equal(sample, self._sample):
            self._sample = sample
            self._changed_s = frame.time_s
        if np.count_nonzero(sample > thresholds.DARK_LEVELS) < sample.size / thresholds.DARK_ONE_IN:
            return "dark"
        return "frozen" if frame.time_s - self._changed_s >= thresholds.FROZEN_S else None

    def measure_jump_px(self, frame: Frame) -> float:
        """Return how far the whole picture has moved since the last check. Play moves parts."""
        if frame.time_s - self._jump_checked_s < thresholds.BUMP_CHECK_EVERY_S:
            return 0.0
        factor = math.ceil(max(frame.size_wh) / thresholds.BUMP_THUMBNAIL_PX)
        size_wh = [max(side // factor, _MIN_THUMBNAIL_PX) for side in frame.size_wh]
        grey = cv2.cvtColor(frame.image_rgb, cv2.COLOR_RGB2GRAY)
        thumbnail = downscale(grey, size_wh).astype(np.float32)
        edges_before = self._edges
        self._edges = thumbnail - cv2.blur(thumbnail, (9, 9))
        self._jump_checked_s = frame.time_s
        if edges_before is None or edges_before.shape != thumbnail.shape:
            return 0.0
        return _rigid_move_px(edges_before, self._edges) * factor


def _rigid_move_px(before: Floats, after: Floats) -> float:
    """Return the cells' mean move if they moved as one rigid picture, or else zero."""
    centres, moves = _follow_cells(before, after)
    if len(moves) < thresholds.MIN_FOLLOWED_CELLS:
        return 0.0
    distances = np.abs(moves)
    if np.median(distances) < thresholds.MIN_BUMP_PX:
        return 0.0
    # Take out the shared shift, and then the small turn that best fits what is left.
    offsets = centres - centres.mean()
    own_moves = moves - moves.mean()
    turn = np.vdot(offsets, own_moves).imag / np.vdot(offsets, offsets).real
    misfit = np.abs(own_moves - 1j * turn * offsets).mean()
    distance = float(distances.mean())
    return distance if misfit < thresholds.MAX_BUMP_MISFIT_RATIO * distance else 0.0


def _follow_cells(before: Floats, after: Floats) -> tuple[Floats, Floats]:
    """Return the centre and the move of each cell that can be followed, as complex numbers."""
    columns, rows = thresholds.BUMP_CELLS_WH
    width = before.shape[1] // columns
    height = before.shape[0] // rows
    taper = cv2.createHanningWindow((width, height), cv2.CV_32F)
    centres = []
    moves = []
    for column, row in np.ndindex(columns, rows):
        cell = np.s_[row * height : (row + 1) * height, column * width : (column + 1) * width]
        (x, y), response = cv2.phaseCorrelate(before[cell].copy(), after[cell].copy(), taper)
        if response >= thresholds.MIN_CELL_RESPONSE:
            centres.append(complex((column + 0.5) * width, (row + 0.5) * height))
            moves.append(complex(x, y))
    return np.array(centres), np.array(moves)
