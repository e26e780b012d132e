"""The pip witness: which face, if any, do the detected pips spell?"""

from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from paigow.rules import Tile
from paigow.rules.tiles import FACES
from paigow.vision.arrays import Floats
from paigow.vision.geometry.boxes import TILE_IN_CROP_WH, crop_to_shares

FAINT_SCORE, PLAIN_SCORE, BOLD_SCORE = 0.12, 0.4, 0.7
_SAME_PIP_PX, _SAME_PIP_DIAMETERS = 4, 0.55
# In shares of the tile's width (across) or length (along).
_PAIR_LEAST_ACROSS = 0.22
_PAIR_MOST_ALONG = 0.11
_CENTRED_ACROSS = 0.2
_END_ROW_LEAST_ALONG = 0.2

# Pips in each row of a half, from the tile's end inward. A three is a diagonal.
_ROWS = {1: (1,), 2: (2,), 4: (2, 2), 5: (2, 1, 2), 6: (2, 2, 2)}
_CROSS_ROWS = (1, 1, 2, 1, 1)

Places = list[list[float]]  # shares, in plain lists: numpy is slower on so few


@dataclass(frozen=True, slots=True)
class Pips:
    shares: Floats  # (across, along) from the box's centre; its edges are at 0.5
    red: Floats
    scores: Floats
    radii: Floats  # in shares of the box's width

    def at_least(self, score: float) -> "Pips":
        return self._only(self.scores >= score)

    def within_box(self) -> "Pips":
        return self._only(np.abs(self.shares).max(axis=1) < 0.5)

    def _only(self, kept: Floats) -> "Pips":
        return Pips(self.shares[kept], self.red[kept], self.scores[kept], self.radii[kept])


def decode_pips(rows: Floats) -> Pips:
    """One entry a pip, from a crop's rows of x, y, two sides, white score and red score."""
    rows = rows[rows[:, 4] + rows[:, 5] >= FAINT_SCORE]
    rows = rows[np.argsort(-rows[:, 4:].sum(1))]
    reach = np.maximum(rows[:, 2:4].min(1) * _SAME_PIP_DIAMETERS, _SAME_PIP_PX)
    same = np.hypot(rows[:, :1] - rows[:, 0], rows[:, 1:2] - rows[:, 1]) < reach
    rows = rows[~np.tril(same, -1).any(1)]
    radii = rows[:, 2] / (2 * TILE_IN_CROP_WH[0])
    return Pips(crop_to_shares(rows[:, :2]), rows[:, 5] > rows[:, 4], rows[:, 4:].sum(1), radii)


def match_faces(pips: Pips, *, coloured: bool, warm: bool = False) -> list[Tile]:
    """The faces whose pips lie as those within a box do, whichever end is up.

    In `warm` light any white pip may pass for red, unless only colour tells two faces apart.
    """
    order = np.argsort(pips.shares[:, 1])
    places, red = pips.shares[order].tolist(), pips.red[order]
    if not places or min(-places[0][1], places[-1][1]) < _END_ROW_LEAST_ALONG:
        return []
    fits = [
        (face, red[::way])
        for face in FACES
        for way in (1, -1)
        if face.pips == len(places) and _laid_out_as(places[::way], face)
    ]
    # In a grey picture red is only a guess from brightness, but 4-4 and 6-2 differ in nothing else.
    alone = len({face for face, _ in fits}) == 1
    return list(
        dict.fromkeys(
            face
            for face, reds in fits
            if (alone and not coloured) or _coloured_as(reds, face, warm=alone and warm)
        )
    )


def _coloured_as(red: Floats, face: Tile, *, warm: bool) -> bool:
    """Glare or a warm lamp may turn a pip or two, but a lone red one must be seen as red."""
    if face == Tile(6, 6):
        return red.sum() >= 4 and (warm or red.sum() <= 8)
    expected = np.array([half in (1, 4) for half in (face.high, face.low) for _ in range(half)])
    lost_reds, false_reds = int((expected & ~red).sum()), int((red & ~expected).sum())
    return lost_reds <= expected.sum() // 4 and (warm or false_reds <= (~expected).sum() // 4)


def _laid_out_as(places: Places, face: Tile) -> bool:
    if face == Tile(3, 3) and _in_rows(places, _CROSS_ROWS):
        return True
    return _is_half(places[: face.high]) and _is_half(places[face.high :])


def _is_half(places: Places) -> bool:
    if len(places) != 3:
        return _in_rows(places, _ROWS[len(places)])
    first, middle, last = (across for across, _ in places)
    slants = abs(last - first) > _PAIR_LEAST_ACROSS and (middle - first) * (last - middle) > 0
    return slants and abs(middle) < _CENTRED_ACROSS


def _in_rows(places: Places, counts: tuple[int, ...]) -> bool:
    return all(_is_row(places[start:end]) for start, end in pairwise(accumulate(counts, initial=0)))


def _is_row(places: Places) -> bool:
    if len(places) == 1:
        return abs(places[0][0]) < _CENTRED_ACROSS
    (across, along), (other_across, other_along) = places
    is_level = abs(along - other_along) < _PAIR_MOST_ALONG
    return is_level and abs(across - other_across) > _PAIR_LEAST_ACROSS
