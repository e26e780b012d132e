"""Watching the place where the dice are thrown. They are read only once they lie still."""

import math
from collections import Counter
from collections.abc import Sequence
from statistics import median

import cv2
import numpy as np

from paigow.vision.arrays import Floats
from paigow.vision.change import Rest, thumbnail_of, window_around
from paigow.vision.frames import Frame
from paigow.vision.reader import Reader
from paigow.vision.sighting import DieSighting, Throw

_DIE_WIDTHS = 0.66  # of a tile: 16 mm against 25
_SCALES = (1.0, 0.88, 1.14, 0.78, 1.3, 0.94, 1.07)
_SCALES_TO_SEARCH = (1.0, 1.5, 0.7)
_AGREEING_READS, _MOST_READS = 3, 14
_REST_S = 0.12


class DiceCup:
    def __init__(self, reader: Reader, area_px: Floats) -> None:
        self._reader, self._area_px = reader, area_px.astype(np.float32)
        self._rest = Rest()
        self._die_px = 0.0
        self._reads: list[list[DieSighting]] = []  # since the last change
        self._throw: Throw | None = None
        self._last: Sequence[DieSighting] = ()
        self._number = 0

    def look(self, frame: Frame, tile_px: float, *, may_read: bool) -> Throw | None:
        """None while no dice lie still and in sight."""
        window, corner = window_around(frame.image_rgb, self._area_px, 0.1)
        if self._rest.has_changed(thumbnail_of(window, 1.4 * tile_px * _DIE_WIDTHS), frame.time_s):
            self._reads, self._throw = [], None
        if not may_read or frame.time_s - self._rest.since_s < _REST_S or self._is_decided:
            return self._throw
        found = [die.width_px for read in self._reads for die in read]
        scales = _SCALES if self._die_px or found else _SCALES_TO_SEARCH
        die_px = self._die_px or (median(found) if found else tile_px * _DIE_WIDTHS)
        dice = self._reader.read_dice(window, die_px * scales[len(self._reads) % len(scales)])
        self._reads.append([die for die in dice if self._holds(die.centre_px + corner)])
        self._throw = self._decide()
        return self._throw

    @property
    def _is_decided(self) -> bool:
        most = _MOST_READS if any(self._reads) else len(_SCALES_TO_SEARCH)
        return self._throw is not None or len(self._reads) >= most

    def _holds(self, point_px: Floats) -> bool:
        return cv2.pointPolygonTest(self._area_px, point_px.tolist(), False) >= 0

    def _decide(self) -> Throw | None:
        """Each die must be surely read several times, and never surely as anything else."""
        places: list[list[DieSighting]] = []
        for die in (die for read in self._reads for die in read):
            if place := next((place for place in places if _is_at(die, place[0])), None):
                place.append(die)
            else:
                places.append([die])
        # A shape that one read in many took for a die, and not surely, is none.
        places = [p for p in places if 2 * len(p) >= len(self._reads) or any(d.sure for d in p)]
        votes = [Counter(die.value for die in place if die.sure) for place in places]
        sure = all(len(each) == 1 and each.total() >= _AGREEING_READS for each in votes)
        if not places or (not sure and len(self._reads) < _MOST_READS):
            return None
        dice = [max(place, key=lambda die: die.sure) for place in places]
        if len(dice) != len(self._last) or not all(map(self._lay_there, dice)):
            self._number, self._last = self._number + 1, dice
        if sure and len(dice) > 1:
            self._die_px = median(die.width_px for die in dice)
        values = tuple(sorted(die.value for die in dice))
        return Throw(self._number, values, sure, self._rest.since_s)

    def _lay_there(self, die: DieSighting) -> bool:
        return any(_is_at(die, last) and die.value == last.value for last in self._last)


def _is_at(die: DieSighting, other: DieSighting) -> bool:
    return math.dist(die.centre_px, other.centre_px) < 0.3 * die.width_px
