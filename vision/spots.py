"""Watching a betting spot. Chips are not read: only whether they lie as they did."""

import math
from collections import deque
from itertools import count
from typing import Literal

import cv2
import numpy as np

from paigow.vision.arrays import Floats, Pixels
from paigow.vision.change import window_around
from paigow.vision.frames import Frame
from paigow.vision.sighting import SpotLook

_MARGIN = 0.25  # of the spot's size. Chips stay within it, and an arm must cross it.
_THUMBNAIL_PX = 80
_REST_S, _LOOK_AGAIN_S = 0.3, 1.0
_LONGEST_COVER_S = 6.0  # after this, what covers the spot is taken to belong there
_CHANGED_LEVELS, _JOINED_LEVELS = 14, 7
_LEAST_CHANGED_PX = 12
_MOST_GAIN, _LOOSE_GAIN = 1.3, 0.1
_DEFOCUS_PX = (0.8, 1.3, 2.0)
_LIES_REMEMBERED = 4
_NEIGHBOURS = np.ones((3, 3), np.uint8)

Likeness = Literal["same", "changed", "covered"]

_numbers = count(1)  # shared, so that no lie or picture passes for another spot's


class Spot:
    def __init__(self, area_px: Floats) -> None:
        self.picture_rgb: Pixels | None = None  # of the latest look
        self._area_px = area_px
        self._resting: Pixels | None = None
        self._rested_s = 0.0
        self._lies: deque[tuple[int, Pixels]] = deque(maxlen=_LIES_REMEMBERED)  # the latest first
        self._look: SpotLook | None = None
        self._looked_s = -math.inf

    def look(self, frame: Frame) -> SpotLook | None:
        """None while the spot is covered or stirring."""
        window, corner = window_around(frame.image_rgb, self._area_px, _MARGIN)
        scale = _THUMBNAIL_PX / max(window.shape[:2])
        size_wh = [max(1, round(side * scale)) for side in window.shape[1::-1]]
        small = cv2.resize(window, size_wh, interpolation=cv2.INTER_AREA)
        thumbnail = cv2.GaussianBlur(small, (0, 0), 0.8)
        if self._resting is None or _has_stirred(self._resting, thumbnail):
            self._resting, self._rested_s = thumbnail, frame.time_s
            self._look, self._looked_s = None, -math.inf
        still_s = frame.time_s - self._rested_s
        if still_s < _REST_S or frame.time_s - self._looked_s < _LOOK_AGAIN_S:
            return self._look
        inside: Pixels = np.zeros(thumbnail.shape[:2], np.uint8)
        cv2.fillPoly(inside, [((self._area_px - corner) * scale).astype(np.int32)], [1])
        self._look, self._looked_s = None, frame.time_s
        if (lie := self._recognise(thumbnail, inside, still_s)) is not None:
            self._look, self.picture_rgb = SpotLook(lie, next(_numbers)), window.copy()
        return self._look

    def _recognise(self, thumbnail: Pixels, inside: Pixels, still_s: float) -> int | None:
        changed = not self._lies
        for place, (lie, before) in enumerate(self._lies):
            likeness = _likeness(before, thumbnail, inside)
            if likeness == "same":
                del self._lies[place]  # the new picture replaces it, so daylight may drift
                break
            changed |= likeness == "changed" and lie == self._lies[0][0]
        else:
            if not changed and still_s < _LONGEST_COVER_S:
                return None
            lie = next(_numbers) if changed else self._lies[0][0]
        self._lies.appendleft((lie, thumbnail))
        return lie


def _has_stirred(before: Pixels, after: Pixels) -> bool:
    if cv2.norm(before, after, cv2.NORM_INF) <= _CHANGED_LEVELS:
        return False
    difference = _difference(before, cv2.convertScaleAbs(after, alpha=_gain(before, after)))
    return bool((difference > _CHANGED_LEVELS).sum() >= _LEAST_CHANGED_PX)


def _gain(before: Pixels, after: Pixels) -> float:
    """Of a flickering lamp, by the median so that chips do not sway it."""
    one, other = (cv2.blur(each, (5, 5))[2::5, 2::5].sum(2) + 3.0 for each in (before, after))
    return float(np.median(one / other))


def _likeness(before: Pixels, after: Pixels, inside: Pixels) -> Likeness:
    if not 1 / _MOST_GAIN < (gain := _gain(before, after)) < _MOST_GAIN:
        return "covered"
    after = cv2.convertScaleAbs(after, alpha=gain)
    difference = _difference(before, after)
    changed = (difference > _CHANGED_LEVELS) & (inside > 0)
    if changed.sum() < _LEAST_CHANGED_PX:
        return "same"
    joined = cv2.dilate((difference > _JOINED_LEVELS).astype(np.uint8), _NEIGHBOURS)
    islands = np.asarray(cv2.connectedComponents(joined)[1])
    shore = np.concatenate([islands[0], islands[-1], islands[:, 0], islands[:, -1]])
    if np.isin(islands[changed], shore).sum() >= _LEAST_CHANGED_PX:
        return "covered"
    for sharp, soft in ((before, after), (after, before)):
        for sigma in _DEFOCUS_PX:
            left = _difference(cv2.GaussianBlur(sharp, (0, 0), sigma), soft)[inside > 0]
            if (left > _CHANGED_LEVELS).sum() < _LEAST_CHANGED_PX / 2:
                return "covered"  # by wandering focus
    return "changed"


def _difference(one: Pixels, other: Pixels) -> Pixels:
    """In the channel that differs most. A camera may tremble, and clip its brightest parts."""
    most = np.zeros_like(one)
    for first, second in ((one, other), (other, one)):
        lightest = cv2.convertScaleAbs(cv2.dilate(second, _NEIGHBOURS), alpha=1 + _LOOSE_GAIN)
        darkest = cv2.convertScaleAbs(cv2.erode(second, _NEIGHBOURS), alpha=1 - _LOOSE_GAIN)
        most = np.maximum(most, cv2.subtract(first, lightest) | cv2.subtract(darkest, first))
    difference: Pixels = np.maximum.reduce(cv2.split(most))
    return difference
