"""The pip witness: which face, if any, do the detected pips spell?"""

from dataclasses import dataclass

import numpy as np

from paigow.rules import Tile
from paigow.rules.tiles import FACES
from paigow.vision.arrays import Floats
from paigow.vision.boxes import TILE_IN_CROP_WH, crop_to_shares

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
    rows = rows[rows[:, 4:].sum(1) >= FAINT_SCORE]
    rows = rows[np.argsort(-rows[:, 4:].sum(1))]
    reach = np.maximum(rows[:, 2:4].min(1) * _SAME_PIP_DIAMETERS, _SAME_PIP_PX)
    same = np.linalg.norm(rows[:, None, :2] - rows[:, :2], axis=2) < reach
    rows = rows[~np.tril(same, -1).any(1)]
    radii = rows[:, 2] / (2 * TILE_IN_CROP_WH[0])
    return Pips(crop_to_shares(rows[:, :2]), rows[:, 5] > rows[:, 4], rows[:, 4:].sum(1), radii)


def faces_spelled(pips: Pips, *, coloured: bool, warm: bool = False) -> list[Tile]:
    """The faces whose pips lie as those within a box do, whichever end is up.

    In `warm` light any white pip may pass for red, unless only colour tells two faces apart.
    """
    order = np.argsort(pips.shares[:, 1])
    shares, red = pips.shares[order], pips.red[order]
    if not len(shares) or min(-shares[0, 1], shares[-1, 1]) < _END_ROW_LEAST_ALONG:
        return []
    fits = [
        (face, red[::way])
        for face in FACES
        for way in (1, -1)
        if face.pips == len(shares) and _laid_out_as(shares[::way], face)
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
    expected = np.isin([face.high] * face.high + [face.low] * face.low, (1, 4))
    lost_reds, false_reds = int((expected & ~red).sum()), int((red & ~expected).sum())
    return lost_reds <= expected.sum() // 4 and (warm or false_reds <= (~expected).sum() // 4)


def _laid_out_as(shares: Floats, face: Tile) -> bool:
    if face == Tile(3, 3) and _in_rows(shares, _CROSS_ROWS):
        return True
    return _is_half(shares[: face.high]) and _is_half(shares[face.high :])


def _is_half(shares: Floats) -> bool:
    if len(shares) != 3:
        return _in_rows(shares, _ROWS[len(shares)])
    steps = np.diff(shares[:, 0])
    slants = abs(steps.sum()) > _PAIR_LEAST_ACROSS and steps.prod() > 0
    return bool(slants and abs(shares[1, 0]) < _CENTRED_ACROSS)


def _in_rows(shares: Floats, counts: tuple[int, ...]) -> bool:
    return all(map(_is_row, np.split(shares, np.cumsum(counts)[:-1])))


def _is_row(shares: Floats) -> bool:
    if len(shares) == 1:
        return bool(abs(shares[0, 0]) < _CENTRED_ACROSS)
    across, along = np.abs(shares[0] - shares[1])
    return bool(across > _PAIR_LEAST_ACROSS and along < _PAIR_MOST_ALONG)
