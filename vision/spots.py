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
from paigow.vision.plane import shift
from paigow.vision.sighting import SpotLook

_MARGIN = 0.4  # of the spot's size. Chips stay within it, and an arm must cross it.
_THUMBNAIL_PX = 96
_REST_S, _LOOK_AGAIN_S = 0.3, 1.0
_LONGEST_COVER_S = 6.0  # after this, what covers the spot is taken to belong there
_CHANGED_LEVELS, _JOINED_LEVELS = 12, 6
_CLIPPED_LEVEL = 235
_LEAST_CHANGED_PX = 12
_MOST_GAIN, _LOOSE_GAIN = 1.3, 0.1
_DEFOCUS_PX = (0.8, 1.3, 2.0)
_TREMBLE_PX = 2.0
_SMEAR, _DETAIL_WEIGHT = 0.12, 2.0
_LIES_REMEMBERED = 4
_NEIGHBOURS, _NEAR = np.ones((3, 3), np.uint8), np.ones((9, 9), np.uint8)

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
        size_wh = [max(8, round(side * scale)) for side in window.shape[1::-1]]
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
        was = self._look.lie if self._look else None
        self._look, self._looked_s = None, frame.time_s
        if (lie := self._recognise(thumbnail, inside, still_s)) is not None:
            # A change too slight to stir it, as when one chip is swapped, is new all the same.
            self._rested_s = self._rested_s if lie == was or was is None else frame.time_s
            self._look = SpotLook(lie, next(_numbers), self._rested_s)
            self.picture_rgb = window.copy()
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
    pair = _levelled(before, after)
    return pair is None or bool((_difference(*pair) > _CHANGED_LEVELS).sum() >= _LEAST_CHANGED_PX)


def _levelled(before: Pixels, after: Pixels) -> tuple[Pixels, Pixels] | None:
    """As in one light, unless it has changed too much. The darker is raised, so both clip alike."""
    one, other = (cv2.blur(each, (5, 5))[2::5, 2::5].ravel() + 1.0 for each in (before, after))
    # A median, which chips do not sway, of the brighter half of what has not clipped.
    levels = np.maximum(one, other) * (np.maximum(one, other) < _CLIPPED_LEVEL)
    gain = float(np.median((one / other)[levels >= np.median(levels)]))
    if not 1 / _MOST_GAIN < gain < _MOST_GAIN:
        return None
    return (
        cv2.convertScaleAbs(before, alpha=max(1 / gain, 1)),
        cv2.convertScaleAbs(after, alpha=max(gain, 1)),
    )


def _steadied(after: Pixels, before: Pixels, inside: Pixels) -> Pixels:
    """Moved back, if the camera has only trembled."""
    one, other = (each.sum(2, dtype=np.float32) for each in (before, after))
    (x, y), _ = cv2.phaseCorrelate(one, other, cv2.createHanningWindow(one.shape[::-1], cv2.CV_32F))
    if not math.hypot(x, y) < _TREMBLE_PX:
        return after
    moved = cv2.warpAffine(
        after, shift(-x, -y)[:2], one.shape[::-1], borderMode=cv2.BORDER_REPLICATE
    )
    # If the cloth around the spot fits worse for it, then it was the chips that moved.
    fits = (
        cv2.norm(moved, before, cv2.NORM_L2, part)
        <= most * cv2.norm(after, before, cv2.NORM_L2, part)
        for part, most in ((inside, 0.8), (1 - inside, 1.1))
    )
    return moved if all(fits) else after


def _likeness(before: Pixels, after: Pixels, inside: Pixels) -> Likeness:
    if (pair := _levelled(before, after)) is None:
        return "covered"
    before, after = pair[0], _steadied(pair[1], pair[0], inside)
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
    """In colour, or in fine detail, which is all that tells a chip from one like it beneath."""
    loose = cv2.convertScaleAbs(np.maximum(one, other), alpha=_LOOSE_GAIN)
    colour = np.maximum.reduce(cv2.split(cv2.subtract(cv2.absdiff(one, other), loose)))
    first, second = (cv2.cvtColor(each, cv2.COLOR_RGB2GRAY) for each in (one, other))
    gap = first.astype(np.float32) - second
    detail = cv2.convertScaleAbs(gap - cv2.blur(gap, (7, 7)), alpha=_DETAIL_WEIGHT)
    # Compression smears a bright edge into what lies near it.
    contrast = cv2.morphologyEx(np.maximum(first, second), cv2.MORPH_GRADIENT, _NEAR)
    return cv2.addWeighted(np.maximum(colour, detail), 1, contrast, -_SMEAR, 0)
