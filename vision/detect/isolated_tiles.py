"""Checks on a picture in which so little was read that nothing bears out the tiles' size."""

import math
from collections.abc import Callable, Sequence

import cv2

from paigow.vision.arrays import Pixels
from paigow.vision.detect.classify import TileHypothesis
from paigow.vision.sighting import Sighting

_FOURS_RADIUS = 0.22  # the least that a pip has, in the widths of half a tile
_CLOSE_UP_SHARE = 0.45  # of the picture's longer side
_FEW_BACKS = 3


def may_be_a_four(image_rgb: Pixels, ones: Sequence[TileHypothesis]) -> bool:
    """At half the size, each column of a red four looks like a 1-1."""
    return len(ones) > 2 or any(
        each.own_pips.radii.max(initial=0) > _FOURS_RADIUS
        and each.candidate.box.length < _CLOSE_UP_SHARE * max(image_rgb.shape)
        for each in ones
    )


def drop_stray_backs(
    image_rgb: Pixels, tiles: list[Sighting], read: Callable[[Pixels], list[Sighting]]
) -> list[Sighting]:
    """A search through every size finds a back in some shadow, but seldom in its mirror too."""
    if not 0 < sum(tile.face is None for tile in tiles) <= _FEW_BACKS:
        return tiles
    again = [each.centre_px[::-1] for each in read(cv2.transpose(image_rgb)) if each.face is None]
    return [
        tile
        for tile in tiles
        if tile.face or any(math.dist(tile.centre_px, at) < tile.width_px / 4 for at in again)
    ]
