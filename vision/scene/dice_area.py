"""Watching the area where the dice are thrown. They are read only once they lie still."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from statistics import median

import cv2
import numpy as np

from paigow.vision.arrays import Floats, Pixels
from paigow.vision.detect.detections import Detections
from paigow.vision.detect.dice import is_same_die, vote_on_dice
from paigow.vision.detect.reader import Reader
from paigow.vision.detect.thresholds import DIE_VOTE_SCALES
from paigow.vision.scene import thresholds
from paigow.vision.scene.motion import MotionGate, crop_around, make_thumbnail
from paigow.vision.sighting import DieSighting, Throw
from paigow.vision.sources.frames import Frame

_LONE_DIE = "one die alone is a stray, or a chip that looks like a one"


class DiceArea:
    """Reads resting dice once a frame until the reads settle a throw, and numbers the throws."""

    def __init__(self, reader: Reader, area_px: Floats) -> None:
        self._reader = reader
        self._area_px = area_px.astype(np.float32)
        self._motion = MotionGate()
        self._die_px = 0.0  # learned from the last sure throw
        self._reads: list[list[DieSighting]] = []  # since the last change, in the window's pixels
        self._throw: Throw | None = None
        self._throw_number = 0
        self._numbered_dice: Sequence[DieSighting] = ()  # those that the number stands for

    def update(self, frame: Frame, tile_px: float, *, may_read: bool) -> Throw | None:
        """Return the throw, or None while no dice lie still and in sight."""
        window_rgb, top_left = crop_around(
            frame.image_rgb, self._area_px, thresholds.DICE_MARGIN_RATIO
        )
        detail_px = thresholds.DICE_THUMBNAIL_DIE_RATIO * tile_px * thresholds.DIE_WIDTHS
        if self._motion.update(make_thumbnail(window_rgb, detail_px), frame.time_s):
            self._reads = []
            self._throw = None
        is_moving = frame.time_s - self._motion.since_s < thresholds.DICE_REST_S
        if not may_read or is_moving or self._is_decided:
            return self._throw

        self._reads.append(self._read(window_rgb, top_left, tile_px))
        dice = _drop_lone_die(vote_on_dice(self._reads))
        self._throw = self._decide(dice.kept)
        if self._is_decided:
            dice.map(partial(_shift, top_left)).log_doubts()
        return self._throw

    @property
    def _is_decided(self) -> bool:
        if self._throw is not None:
            return True
        if any(self._reads):
            return len(self._reads) >= thresholds.MAX_DICE_READS
        return len(self._reads) >= len(thresholds.DIE_SEARCH_SCALES)

    def _read(self, window_rgb: Pixels, top_left: Floats, tile_px: float) -> list[DieSighting]:
        """Read the window once, at the next scale, and return the dice within the area."""
        widths_px = [die.width_px for read in self._reads for die in read]
        scales: Sequence[float] = DIE_VOTE_SCALES
        if self._die_px:
            die_px = self._die_px
        elif widths_px:
            die_px = median(widths_px)
        else:
            die_px = tile_px * thresholds.DIE_WIDTHS
            scales = thresholds.DIE_SEARCH_SCALES
        scale = scales[len(self._reads) % len(scales)]
        dice = self._reader.read_dice_at(window_rgb, die_px * scale)
        return [die for die in dice if self._contains(die.centre_px + top_left)]

    def _contains(self, point_px: Floats) -> bool:
        return cv2.pointPolygonTest(self._area_px, point_px.tolist(), False) >= 0

    def _decide(self, dice: Sequence[DieSighting]) -> Throw | None:
        """Return the throw once every die is sure, or once there have been enough reads."""
        sure = all(die.sure for die in dice)
        if not dice or (not sure and len(self._reads) < thresholds.MAX_DICE_READS):
            return None
        if len(dice) != len(self._numbered_dice) or not all(map(self._lies_as_before, dice)):
            self._throw_number += 1
            self._numbered_dice = dice
        if sure:
            self._die_px = median(die.width_px for die in dice)
        values = tuple(sorted(die.value for die in dice))
        return Throw(self._throw_number, values, sure, self._motion.since_s)

    def _lies_as_before(self, die: DieSighting) -> bool:
        return any(is_same_die(die, old) and die.value == old.value for old in self._numbered_dice)


def _drop_lone_die(dice: Detections[DieSighting]) -> Detections[DieSighting]:
    if len(dice.kept) >= thresholds.MIN_DICE:
        return dice
    strays = [replace(die, sure=False, doubt=_LONE_DIE) for die in dice.kept]
    return Detections([], dice.dropped + strays)


def _shift(offset_px: Floats, die: DieSighting) -> DieSighting:
    x, y = (die.centre_px + offset_px).tolist()
    return replace(die, centre_px=(x, y))
