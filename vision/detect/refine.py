"""Looking again at doubtful tiles, as a person would: closer, and from another angle."""

import math
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from paigow.vision.arrays import Pixels
from paigow.vision.detect.classify import TileHypothesis, classify_crops, to_sightings
from paigow.vision.detect.finder import Candidate, find_tiles
from paigow.vision.detect.networks import Networks
from paigow.vision.detect.pips import BOLD_SCORE
from paigow.vision.geometry.boxes import OUTSIDE_GREY, Box, brighten

_MOST_LOOKS = 12  # bounds the time spent on a hopeless picture
_VIEW_WIDTHS = 6
_CLOSER = 0.85  # the finder is told that tiles are this much narrower than they are
_NEIGHBOUR_WIDTHS = 1.6
_RIVAL_OVERLAP, _TAKEN_OVERLAP = 0.3, 0.7
_LENGTH_WIDTHS = (1.8, 3.3)  # of a tile, foreshortened either way


def refine_hypotheses(
    networks: Networks, image_rgb: Pixels, testimonies: Sequence[TileHypothesis]
) -> list[TileHypothesis]:
    """Fresh boxes replace those around a doubtful tile, but only if more tiles are then sure."""
    tiles = [testimony for testimony in testimonies if testimony.is_tile]
    verdicts = zip(tiles, to_sightings(tiles), strict=True)
    doubts = [tile for tile, seen in verdicts if not seen.sure]
    miscut = list(filter(may_be_miscut, testimonies))
    for doubtful in [*doubts, *miscut][:_MOST_LOOKS]:
        if doubtful not in tiles and _is_taken(doubtful.candidate.box, tiles):
            continue
        fresh = classify_crops(
            networks, image_rgb, _find_near(networks, image_rgb, doubtful.candidate.box)
        )
        merged = _merged(tiles, [testimony for testimony in fresh if testimony.readers_agree])
        # One tile alone out of a rejected pair may itself be cut the wrong way.
        explains = doubtful in tiles or _is_taken(doubtful.candidate.box, merged)
        if merged != tiles and explains and _count_sure(merged) > _count_sure(tiles):
            tiles = merged
        elif (evened := _split_evenly(networks, image_rgb, doubtful, tiles)) != tiles:
            tiles = max(tiles, evened, key=_count_sure)
    return tiles + [each for each in miscut if not _is_taken(each.candidate.box, tiles)]


def may_be_miscut(testimony: TileHypothesis) -> bool:
    """A pair cut the wrong way gives boxes that are no tiles, but are full of pips."""
    is_rejected = testimony.candidate.face_up and not testimony.is_tile
    return is_rejected and len(testimony.own_pips.at_least(BOLD_SCORE).shares) >= 2


def _is_taken(box: Box, tiles: Sequence[TileHypothesis]) -> bool:
    return sum(box.overlap(tile.candidate.box) for tile in tiles) > _TAKEN_OVERLAP


def _split_evenly(
    networks: Networks, image_rgb: Pixels, doubtful: TileHypothesis, tiles: list[TileHypothesis]
) -> list[TileHypothesis]:
    """Two tiles end to end may show no seam, but they are equally long."""
    box = doubtful.candidate.box
    shares = {tile: box.to_shares(tile.candidate.box.corners()) for tile in tiles}
    chain = [
        tile
        for tile, corners in shares.items()
        if np.abs(corners[:, 0]).max() < 0.85 and abs(corners[:, 1].mean()) < 1.35
    ]
    if len(chain) < 2:
        return tiles
    along = np.concatenate([shares[tile][:, 1] for tile in chain])
    length = np.ptp(along) * box.length / 2
    if not _LENGTH_WIDTHS[0] < length / box.width < _LENGTH_WIDTHS[1]:
        return tiles
    centres = box.to_picture(
        np.array([(0, along.min() + np.ptp(along) * at) for at in (0.25, 0.75)])
    )
    halves = [
        Candidate(replace(box, x=x, y=y, length=length), True, 1) for x, y in centres.tolist()
    ]
    fresh = classify_crops(networks, image_rgb, halves)
    faces = [testimony.face for testimony in fresh if testimony.readers_agree]
    if len(faces) < 2 or any(tile.readers_agree and tile.face not in faces for tile in chain):
        return tiles
    return [tile for tile in tiles if tile not in chain] + fresh


def _count_sure(tiles: Sequence[TileHypothesis]) -> int:
    return sum(sighting.sure and sighting.face is not None for sighting in to_sightings(tiles))


def _merged(old: Sequence[TileHypothesis], fresh: Sequence[TileHypothesis]) -> list[TileHypothesis]:
    """A fresh reading settles doubt. It never overrules a confident reading of another face."""
    tiles = list(old)
    for new in (testimony for testimony in fresh if testimony.face):
        rivals = [t for t in tiles if t.candidate.box.overlap(new.candidate.box) > _RIVAL_OVERLAP]
        if not any(rival.probability > 0.5 and rival.face != new.face for rival in rivals):
            tiles = [tile for tile in tiles if tile not in rivals] + [new]
    return tiles


def _find_near(networks: Networks, image_rgb: Pixels, box: Box) -> list[Candidate]:
    """Find tiles afresh in a square about the box, turned so that the box stands upright."""
    side = round(box.width * _VIEW_WIDTHS)
    view = Box(box.x, box.y, side, side, box.angle)
    origin = view.to_picture(np.full(2, 0.5 / side - 0.5)) - 0.5
    turned_rgb = cv2.warpAffine(
        image_rgb,
        np.column_stack([*view.axes(), origin]),
        (side, side),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderValue=(OUTSIDE_GREY,) * 3,
    )
    candidates = []
    for found in find_tiles(networks.finder, brighten(turned_rgb), box.width * _CLOSER):
        x, y = view.to_picture(np.array([found.box.x, found.box.y]) / side - 0.5).tolist()
        if math.hypot(x - box.x, y - box.y) < _NEIGHBOUR_WIDTHS * box.width:
            angle = found.box.angle + box.angle - math.pi / 2
            candidates.append(replace(found, box=replace(found.box, x=x, y=y, angle=angle)))
    return candidates
