"""Noticing a camera that is dark, frozen or has been bumped."""

import math

import cv2
import numpy as np

from paigow.vision.arrays import Floats, Pixels
from paigow.vision.geometry.resize import downscale
from paigow.vision.sighting import Trouble
from paigow.vision.sources.frames import Frame

_DARK_LEVEL = 24  # for the brightest thousandth of the picture
_FROZEN_S = 10.0  # a compressed still scene may repeat exactly until its next keyframe
_THUMBNAIL_PX = 480
_CHECK_EVERY_S = 0.5
_CELLS_WH = (3, 2)
_TRUSTED_RESPONSE = 0.15
_LEAST_CELLS = 3
_STILL_PX = 1.0  # in the thumbnail
_MOST_MISFIT = 0.3


class CameraHealth:
    def __init__(self) -> None:
        self._sample: Pixels | None = None
        self._changed_s = 0.0
        self._edges: Floats | None = None
        self._checked_s = -math.inf

    def trouble(self, frame: Frame) -> Trouble | None:
        sample = frame.image_rgb[::7, ::7].copy()
        if self._sample is None or not np.array_equal(sample, self._sample):
            self._sample, self._changed_s = sample, frame.time_s
        if np.count_nonzero(sample > _DARK_LEVEL) < sample.size / 1000:
            return "dark"
        return "frozen" if frame.time_s - self._changed_s >= _FROZEN_S else None

    def jump_px(self, frame: Frame) -> float:
        """How far the whole picture has moved since the last check. Play moves only parts of it."""
        if frame.time_s - self._checked_s < _CHECK_EVERY_S:
            return 0.0
        shrink = math.ceil(max(frame.size_wh) / _THUMBNAIL_PX)
        size_wh = max(frame.size_wh[0] // shrink, 24), max(frame.size_wh[1] // shrink, 24)
        grey = cv2.cvtColor(frame.image_rgb, cv2.COLOR_RGB2GRAY)
        small = downscale(grey, size_wh).astype(np.float32)
        before, self._edges = self._edges, small - cv2.blur(small, (9, 9))
        self._checked_s = frame.time_s
        if before is None or before.shape != small.shape:
            return 0.0
        return _common_move(before, self._edges) * shrink


def _common_move(before: Floats, after: Floats) -> float:
    """The mean distance, if all the cells that can be followed moved as one rigid picture."""
    width, height = before.shape[1] // _CELLS_WH[0], before.shape[0] // _CELLS_WH[1]
    taper = cv2.createHanningWindow((width, height), cv2.CV_32F)
    centres, moves = [], []
    for column, row in np.ndindex(*_CELLS_WH):
        cell = np.s_[row * height : (row + 1) * height, column * width : (column + 1) * width]
        move, response = cv2.phaseCorrelate(before[cell].copy(), after[cell].copy(), taper)
        if response >= _TRUSTED_RESPONSE:
            centres.append(complex((column + 0.5) * width, (row + 0.5) * height))
            moves.append(complex(*move))
    if len(moves) < _LEAST_CELLS or np.median(np.abs(moves)) < _STILL_PX:
        return 0.0
    arms, apart = np.array(centres) - np.mean(centres), np.array(moves) - np.mean(moves)
    turn = np.vdot(arms, apart).imag / np.vdot(arms, arms).real
    distance = float(np.abs(moves).mean())
    return distance if np.abs(apart - 1j * turn * arms).mean() < _MOST_MISFIT * distance else 0.0
