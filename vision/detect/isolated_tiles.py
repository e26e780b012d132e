"""Checks on a picture in which so little was read that nothing bears out the tiles' size."""

import math
from collections.abc import Callable, Sequence

import cv2

from paigow.vision.arrays import Pixels
from paigow.vision.detect import thresholds
from paigow.vision.detect.classify import TileHypothesis
from paigow.vision.detect.detections import Detections
from paigow.vision.sighting import Sighting

_STRAY_BACK = "it may be a shadow: no face is sure, and the mirrored picture shows no back there"


def check_lone_ones(image_rgb: Pixels, ones: Sequence[TileHypothesis]) -> str | None:
    """Return why a picture's only sure faces, all 1-1, may be parts of red fours, or else None.

    At half the size, each column of a red four looks like a 1-1.
    """
    if len(ones) > thresholds.MAX_LONE_ONES:
        return f"the only clear faces are {len(ones)} of 1-1, which may be halves of red fours"
    close_up_px = thresholds.CLOSE_UP_LENGTH_RATIO * max(image_rgb.shape)
    for one in ones:
        radius = one.own_pips.radii.max(initial=0)
        if radius > thresholds.MIN_FOUR_PIP_RADIUS_WIDTHS and one.box.length < close_up_px:
            return (
                "the only clear face is 1-1, which may be half of a red four: a pip spans "
                f"{2 * radius:.0%} of its width, and the limit is "
                f"{2 * thresholds.MIN_FOUR_PIP_RADIUS_WIDTHS:.0%}"
            )
    return None


def drop_stray_backs(
    image_rgb: Pixels, tiles: Detections[Sighting], read: Callable[[Pixels], list[Sighting]]
) -> Detections[Sighting]:
    """Where there are only a few backs, drop those that `read` misses in the mirror image.

    A search through every size finds a back in some shadow, but seldom in its mirror too.
    """
    backs = sum(tile.face is None for tile in tiles.kept)
    if not 0 < backs <= thresholds.MAX_STRAY_BACKS:
        return tiles
    mirrored = read(cv2.transpose(image_rgb))
    mirrored_backs_px = [tile.centre_px[::-1] for tile in mirrored if tile.face is None]

    kept = []
    dropped = list(tiles.dropped)
    for tile in tiles.kept:
        reach_px = thresholds.SAME_BACK_WIDTHS * tile.width_px
        if tile.face or any(math.dist(tile.centre_px, at) < reach_px for at in mirrored_backs_px):
            kept.append(tile)
        else:
            dropped.append(tile.as_unsure(_STRAY_BACK))
    return Detections(kept, dropped)
