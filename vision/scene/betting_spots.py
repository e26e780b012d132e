"""Watching a betting spot. Chips are not read: only whether they lie as they did."""

import math
from collections import deque
from itertools import count

import cv2
import numpy as np

from paigow.vision.arrays import Floats, Pixels
from paigow.vision.geometry.resize import downscale
from paigow.vision.scene.motion import crop_around
from paigow.vision.scene.spot_similarity import compare_spot, differs_coarsely, has_moved
from paigow.vision.sighting import SpotSighting
from paigow.vision.sources.frames import Frame

_MARGIN = 0.4  # of the spot's size. Chips stay within it, and an arm must cross it.
_THUMBNAIL_PX = 96
_REST_S, _LOOK_AGAIN_S = 0.3, 1.0
_LONGEST_COVER_S = 6.0  # after this, what covers the spot is taken to belong there
_LIES_REMEMBERED = 4

_numbers = count(1)  # shared, so that no lie or picture passes for another spot's


class BettingSpot:
    def __init__(self, area_px: Floats) -> None:
        self.picture_rgb: Pixels | None = None  # of the latest look
        self._area_px = area_px
        self._resting: Pixels | None = None
        self._rested_s = 0.0
        self._was_touched = False  # since the last look
        self._lies: deque[tuple[int, Pixels]] = deque(maxlen=_LIES_REMEMBERED)  # the latest first
        self._look: SpotSighting | None = None
        self._looked_s = -math.inf

    def update(self, frame: Frame) -> SpotSighting | None:
        """None while the spot is covered or stirring."""
        window, corner = crop_around(frame.image_rgb, self._area_px, _MARGIN)
        scale = _THUMBNAIL_PX / max(window.shape[:2])
        size_wh = [max(8, round(side * scale)) for side in window.shape[1::-1]]
        small = downscale(window, size_wh)
        thumbnail = cv2.GaussianBlur(small, (0, 0), 0.8)
        if self._resting is None or has_moved(self._resting, thumbnail):
            self._resting, self._rested_s = thumbnail, frame.time_s
            self._look, self._looked_s = None, -math.inf
            if self._lies and not self._was_touched:
                self._was_touched = differs_coarsely(self._lies[0][1], thumbnail)
        still_s = frame.time_s - self._rested_s
        if still_s < _REST_S or frame.time_s - self._looked_s < _LOOK_AGAIN_S:
            return self._look
        inside: Pixels = np.zeros(thumbnail.shape[:2], np.uint8)
        cv2.fillPoly(inside, [((self._area_px - corner) * scale).astype(np.int32)], [1])
        self._look, self._looked_s = None, frame.time_s
        if (lie := self._recognise(thumbnail, inside, still_s)) is not None:
            self._look = SpotSighting(lie, next(_numbers), self._rested_s)
            self.picture_rgb = window.copy()
        return self._look

    def _recognise(self, thumbnail: Pixels, inside: Pixels, still_s: float) -> int | None:
        changed = not self._lies
        for place, (lie, before) in enumerate(self._lies):
            found = compare_spot(before, thumbnail, inside)
            if found == "same":
                del self._lies[place]  # the new picture replaces it, so daylight may drift
                break
            changed |= found == "changed" and lie == self._lies[0][0]
        else:
            # Chips do not change by themselves, as focus does.
            changed &= self._was_touched or not self._lies
            if not changed and still_s < _LONGEST_COVER_S:
                return None
            lie = next(_numbers) if changed else self._lies[0][0]
        self._lies.appendleft((lie, thumbnail))
        self._was_touched = False
        return lie
