"""Labelling a picture of a whole set: each face is there once or twice, so one assignment does."""

from collections.abc import Iterator

import numpy as np

from paigow.common.errors import InputError
from paigow.datasets.store.annotations import TileMark
from paigow.datasets.store.prelabel import make_tile_mark, read_with_recolouring
from paigow.datasets.store.validation import pips_match_face
from paigow.rules.tiles import FACES, FULL_SET
from paigow.vision.arrays import Pixels
from paigow.vision.detect.classify import TileHypothesis
from paigow.vision.detect.reader import Reader, sure_faces, typical_width
from paigow.vision.geometry.assignment import assign
from paigow.vision.geometry.boxes import Box

_OTHER_SCALES = (0.8, 0.9, 1.12, 1.25)
_SAME_TILE_OVERLAP = 0.35
_LEAST_CHANCE = 0.02  # of the face that a tile is given
_LEAST_AGREEING = 16


def label_full_set(reader: Reader, image_rgb: Pixels) -> list[TileMark]:
    read_rgb, sightings = read_with_recolouring(reader, image_rgb, min_sure_faces=len(FULL_SET) - 2)
    boxes = [Box.from_corners(each.corners_px) for each in sightings]
    if 0 < len(sure_faces(sightings)) != len(FULL_SET):
        again = (reader.read_at(read_rgb, typical_width(sightings) * by) for by in _OTHER_SCALES)
        boxes += [Box.from_corners(each.corners_px) for found in again for each in found]
    tiles = list(_one_a_tile(reader.classify_boxes(read_rgb, boxes)))
    agreeing = sum(tile.readers_agree for tile in tiles)
    if len(tiles) < len(FULL_SET) or not _LEAST_AGREEING <= agreeing <= len(FULL_SET):
        raise InputError(
            f"{len(tiles)} face-up tiles were found and {agreeing} plainly read, of a set's 32."
            " Lay one whole set face up, a little apart, on a contrasting cloth, in even light"
        )
    chances = np.array([tile.probabilities for tile in tiles])[
        :, [FACES.index(f) for f in FULL_SET]
    ]
    given = dict(assign(-np.log(chances + 1e-9)))
    for row, tile in enumerate(tiles):
        if tile.readers_agree and (row not in given or FULL_SET[given[row]] != tile.face):
            raise InputError(
                f"it seems to have a {tile.face} too many. If this is one whole set,"
                " lay the tiles farther apart, and focus"
            )
    for row, column in given.items():
        if chances[row, column] < _LEAST_CHANCE:
            raise InputError(f"no tile looks like the set's {FULL_SET[column]}: look for glare")
    marks = (
        make_tile_mark(tiles[row], FULL_SET[column], float(chances[row, column]))
        for row, column in given.items()
    )
    # The set bears out each face, but not its pips.
    return [m if pips_match_face(m) else m.model_copy(update={"pips": ()}) for m in marks]


def _one_a_tile(heard: list[TileHypothesis]) -> Iterator[TileHypothesis]:
    kept: list[Box] = []
    for each in sorted(
        heard, key=lambda each: (each.readers_agree, each.probability), reverse=True
    ):
        box = each.candidate.box
        if each.face and each.is_tile and all(box.overlap(k) < _SAME_TILE_OVERLAP for k in kept):
            kept.append(box)
            yield each
