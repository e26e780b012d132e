"""Watching the place where the dice are thrown. They are read only once they lie still."""

from collections.abc import Sequence
from statistics import median

import cv2
import numpy as np

from paigow.vision.arrays import Floats
from paigow.vision.detect.dice import SCALES, is_same_die, vote_on_dice
from paigow.vision.detect.reader import Reader
from paigow.vision.scene.motion import MotionGate, crop_around, make_thumbnail
from paigow.vision.sighting import DieSighting, Throw
from paigow.vision.sources.frames import Frame

_DIE_WIDTHS = 0.66  # of a tile: 16 mm against 25
_SCALES_TO_SEARCH = (1.0, 1.5, 0.7)
_MOST_READS = 14
_REST_S = 0.12


class DiceArea:
    def __init__(self, reader: Reader, area_px: Floats) -> None:
        self._reader, self._area_px = reader, area_px.astype(np.float32)
        self._rest = MotionGate()
        self._die_px = 0.0
        self._reads: list[list[DieSighting]] = []  # since the last change
        self._throw: Throw | None = None
        self._last: Sequence[DieSighting] = ()
        self._number = 0

    def update(self, frame: Frame, tile_px: float, *, may_read: bool) -> Throw | None:
        """None while no dice lie still and in sight."""
        window, corner = crop_around(frame.image_rgb, self._area_px, 0.1)
        if self._rest.has_changed(
            make_thumbnail(window, 1.4 * tile_px * _DIE_WIDTHS), frame.time_s
        ):
            self._reads, self._throw = [], None
        if not may_read or frame.time_s - self._rest.since_s < _REST_S or self._is_decided:
            return self._throw
        found = [die.width_px for read in self._reads for die in read]
        scales = SCALES if self._die_px or found else _SCALES_TO_SEARCH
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
        dice = vote_on_dice(self._reads)
        sure = all(die.sure for die in dice)
        # One alone is a stray, or a chip that looks like a one.
        if len(dice) < 2 or (not sure and len(self._reads) < _MOST_READS):
            return None
        if len(dice) != len(self._last) or not all(map(self._lay_there, dice)):
            self._number, self._last = self._number + 1, dice
        if sure:
            self._die_px = median(die.width_px for die in dice)
        values = tuple(sorted(die.value for die in dice))
        return Throw(self._number, values, sure, self._rest.since_s)

    def _lay_there(self, die: DieSighting) -> bool:
        return any(is_same_die(die, last) and die.value == last.value for last in self._last)
