"""Deciding what each candidate is, and whether that is sure."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from paigow.rules import Tile
from paigow.rules.tiles import FACES
from paigow.vision.arrays import Floats, Pixels
from paigow.vision.detect.classes import BACK, NONE, PART
from paigow.vision.detect.finder import Candidate
from paigow.vision.detect.networks import Networks
from paigow.vision.detect.pips import BOLD_SCORE, PLAIN_SCORE, Pips, decode_pips, match_faces
from paigow.vision.geometry.boxes import cut_crop
from paigow.vision.sighting import Sighting

SURE_PROBABILITY, _CERTAIN_CHANCE = 0.9, 0.97
_TRUSTED_SCORE = 0.5  # below this the finder alone is not believed
_TRUSTED_BACK_SCORE = 0.8
_STUBBY_WIDTHS = 2.2
_COLOURLESS_SPREAD = 12
_CROPS_AT_ONCE = 64
# In shares of a box. Pips are looked for this far out, short of the crop's own edge.
_NEAR = (0.9, 0.65)


@dataclass(frozen=True, eq=False)
class TileHypothesis:
    """What the finder, the face classifier and the pip detector say of one box."""

    candidate: Candidate
    probabilities: Floats  # one for each of FACE_CLASSES
    pips: Pips
    coloured: bool
    disputed: bool = False  # another way of cutting it and its neighbour reads as well

    @cached_property
    def face(self) -> Tile | None:
        best = int(self.probabilities[: BACK + 1].argmax())
        return None if best == BACK else FACES[best]

    @cached_property
    def probability(self) -> float:
        return float(self.probabilities[: BACK + 1].max())

    @cached_property
    def readers_agree(self) -> bool:
        if self.probability < SURE_PROBABILITY or self.candidate.face_up != (self.face is not None):
            return False
        if self.face is None:
            return not len(self.own_pips.shares) and self.candidate.score >= _TRUSTED_BACK_SCORE
        if self.probability < _CERTAIN_CHANCE:
            return match_faces(self.own_pips, coloured=self.coloured) == [self.face]
        # Where the classifier is certain, dim or tinted pips are enough to bear it out.
        return any(
            match_faces(pips, coloured=self.coloured, warm=True) == [self.face]
            for pips in (self.own_pips, self.pips.within_box())
        )

    @cached_property
    def own_pips(self) -> Pips:
        return self.pips.within_box().at_least(PLAIN_SCORE)

    @cached_property
    def near_pips_px(self) -> Floats:
        """A rough surface gives faint false pips, so outside the box only bold ones count."""
        shares = np.vstack([self.own_pips.shares, self.pips.at_least(BOLD_SCORE).shares])
        return self.candidate.box.to_picture(shares[(np.abs(shares) < _NEAR).all(1)])

    @cached_property
    def is_tile(self) -> bool:
        """Any dark patch looks a little like a back, so a doubtful back is no tile at all."""
        if self.face is None and not self.candidate.face_up:
            return self.readers_agree
        if not len(self.own_pips.shares):
            return False
        if self.face and self.probability > 0.5:
            return True
        found = self.candidate.face_up and self.candidate.score >= _TRUSTED_SCORE
        return found and bool(self.probabilities[NONE] < 0.5)


def classify_crops(
    networks: Networks, image_rgb: Pixels, candidates: Sequence[Candidate]
) -> list[TileHypothesis]:
    testimonies = []
    for start in range(0, len(candidates), _CROPS_AT_ONCE):
        batch = candidates[start : start + _CROPS_AT_ONCE]
        crops = np.stack([cut_crop(image_rgb, candidate.box) for candidate in batch])
        testimonies += [
            TileHypothesis(candidate, chances, decode_pips(rows.T), _is_coloured(crop))
            for candidate, crop, chances, rows in zip(
                batch, crops, networks.faces(crops), networks.pips(crops), strict=True
            )
        ]
    return testimonies


def _is_coloured(crop_rgb: Pixels) -> bool:
    red, green, blue = crop_rgb[::3, ::3].transpose(2, 0, 1).astype(np.int16)
    return bool(np.abs([red - green, green - blue, blue - red]).max() > _COLOURLESS_SPREAD)


def to_sightings(testimonies: Sequence[TileHypothesis]) -> list[Sighting]:
    tiles = [testimony for testimony in testimonies if testimony.is_tile]
    sightings = []
    for tile in tiles:
        sure = (
            tile.readers_agree
            and not tile.disputed
            and _every_pip_has_one_tile(tile, tiles)
            and not _may_be_crosswise(tile, testimonies)
        )
        corners = tuple((x, y) for x, y in tile.candidate.box.corners().tolist())
        sightings.append(
            Sighting(tile.face, corners, tile.probability if sure else tile.probability / 2, sure)
        )
    return sightings


def _every_pip_has_one_tile(tile: TileHypothesis, tiles: Sequence[TileHypothesis]) -> bool:
    """The witnesses share a crop, so a misplaced box fools both, but it leaves pips over."""
    box = tile.candidate.box
    owners = np.zeros(len(tile.near_pips_px), int)
    for other in (other.candidate.box for other in tiles):
        if math.hypot(other.x - box.x, other.y - box.y) < 0.85 * (box.length + other.length):
            owners += (np.abs(other.to_shares(tile.near_pips_px)) < 0.5).all(1)
    return bool((owners == 1).all())


def _may_be_crosswise(tile: TileHypothesis, tiles: Sequence[TileHypothesis]) -> bool:
    """A pair cut the wrong way gives two stubby boxes. If one is no tile, trust neither."""
    box = tile.candidate.box
    if box.length > _STUBBY_WIDTHS * box.width:
        return False
    beside = (
        box.to_shares(np.array([other.candidate.box.x, other.candidate.box.y]))
        for other in tiles
        if other.probability < 0.5
        and other.probabilities[PART] > 0.5
        and len(other.own_pips.shares)
    )
    return any(0.6 < abs(across) < 1.3 and abs(along) < 0.2 for across, along in beside)
