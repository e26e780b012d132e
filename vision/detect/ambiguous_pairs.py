"""Two short tiles side by side make a near square, which may read as two others if cut across.

4-4 beside 3-3 can pass for 4-3 twice. With no seam in sight, every witness can be fooled alike.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from paigow.vision.arrays import Pixels
from paigow.vision.detect.classify import TileHypothesis, classify_crops
from paigow.vision.detect.finder import Candidate
from paigow.vision.detect.networks import Networks
from paigow.vision.detect.pips import BOLD_SCORE
from paigow.vision.geometry.boxes import Box

_PLAINLY_LONGER = 1.15  # the pair's pips reach this much farther along than across
_ALONGSIDE = (1.5, 0.5)  # a neighbour's centre, in shares of a box


def flag_ambiguous_pairs(
    networks: Networks, image_rgb: Pixels, tiles: Sequence[TileHypothesis]
) -> list[TileHypothesis]:
    """A pair is disputed if the other way of cutting it also gives two faces."""
    faces = [tile for tile in tiles if tile.is_tile and len(tile.own_pips.shares)]
    pairs = [pair for pair in combinations(faces, 2) if _is_near_square(*pair)]
    others = classify_crops(
        networks, image_rgb, [cut for pair in pairs for cut in _cut_across(*pair)]
    )
    disputed: set[TileHypothesis] = set()
    for pair, *other in zip(pairs, others[::2], others[1::2], strict=True):
        likely = all(tile.face and tile.probability > 0.5 for tile in other)
        differs = {tile.face for tile in other} != {tile.face for tile in pair}
        if likely and differs and any(tile.readers_agree for tile in other):
            disputed.update(pair)
    disputed.update(_beside_unclaimed_pips(networks, image_rgb, faces, tiles))
    return [replace(tile, disputed=True) if tile in disputed else tile for tile in tiles]


def _beside_unclaimed_pips(
    networks: Networks,
    image_rgb: Pixels,
    faces: Sequence[TileHypothesis],
    heard: Sequence[TileHypothesis],
) -> Iterator[TileHypothesis]:
    """Of a pair cut across, only one half may pass for a tile. The other's pips give it away."""
    boxes = [tile.candidate.box for tile in heard if tile.is_tile]
    centres = np.array([(box.x, box.y) for box in boxes])
    for tile in (tile for tile in faces if tile.readers_agree):
        box = tile.candidate.box
        if (np.abs(box.to_shares(centres)) < _ALONGSIDE).all(1).sum() > 1:
            continue
        sides = box.to_picture(np.array([[-1.0, 0], [1.0, 0]])).tolist()
        places = [Candidate(replace(box, x=x, y=y), True, 1) for x, y in sides]
        for side in classify_crops(networks, image_rgb, places):
            pips_px = side.candidate.box.to_picture(side.own_pips.at_least(BOLD_SCORE).shares)
            claims = [(np.abs(each.to_shares(pips_px)) < 0.55).all(1) for each in boxes]
            if (~np.any(claims, axis=0)).sum() >= 2:
                yield tile


def _is_near_square(first: TileHypothesis, second: TileHypothesis) -> bool:
    box, other = first.candidate.box, second.candidate.box
    if math.hypot(box.x - other.x, box.y - other.y) > 1.5 * box.width:
        return False
    pips_px = np.vstack([t.candidate.box.to_picture(t.own_pips.shares) for t in (first, second)])
    across, along = np.ptp(pips_px @ box.axes().T, axis=0)
    return bool(along < _PLAINLY_LONGER * across)


def _cut_across(first: TileHypothesis, second: TileHypothesis) -> list[Candidate]:
    a, b = first.candidate.box, second.candidate.box
    length, width = (a.length + b.length) / 2, (a.width + b.width) / 2
    middle = Box((a.x + b.x) / 2, (a.y + b.y) / 2, length, width, a.angle + math.pi / 2)
    centres = middle.to_picture(np.array([[-0.5, 0], [0.5, 0]])).tolist()
    return [Candidate(replace(middle, x=x, y=y), True, 1) for x, y in centres]
