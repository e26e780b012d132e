"""Which of a seat's four tiles lie together?"""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from paigow.vision.sighting import Sighting

Pairing = tuple[tuple[int, int], tuple[int, int]]

PAIRINGS: tuple[Pairing, ...] = (((0, 1), (2, 3)), ((0, 2), (1, 3)), ((0, 3), (1, 2)))
# All in tile widths.
_TILE_SIZE = np.array([1, 2.5])
_RIGHT_ANGLE_GAP = 0.7  # lying crosswise parts two tiles as much as this gap would
_WIDEST_GAP_IN_GROUP = 1.3
_NO_TILE_BETWEEN = 0.8
_LEAST_MARGIN = 0.2  # well over the error of a box's edge
_LEAST_RATIO = 1.5


def find_pairing(tiles: Sequence[Sighting]) -> Pairing | None:
    """None unless the groups are plainly farther from each other than their own tiles are."""
    gaps = {(a, b): gap_widths(tiles[a], tiles[b]) for a, b in combinations(range(4), 2)}
    for pairing in PAIRINGS:
        within = max(gaps[pair] for pair in pairing)
        between = min(gap for pair, gap in gaps.items() if pair not in pairing)
        if within <= _WIDEST_GAP_IN_GROUP and between >= within * _LEAST_RATIO + _LEAST_MARGIN:
            return pairing
    return None


def lie_together(tile: Sighting, other: Sighting) -> bool:
    return gap_widths(tile, other) <= _WIDEST_GAP_IN_GROUP


def possible_pairings(tiles: Sequence[Sighting]) -> list[Pairing]:
    """One for an even row, whose ends are far apart, and two for a block."""
    return [
        pairing
        for pairing in PAIRINGS
        if all(gap_widths(tiles[a], tiles[b]) < _NO_TILE_BETWEEN for a, b in pairing)
    ]


def gap_widths(tile: Sighting, other: Sighting) -> float:
    """The gap between two tiles, in widths."""
    return min(_separation(tile, other), _separation(other, tile))


def _separation(tile: Sighting, other: Sighting) -> float:
    """Measured along the first tile's own sides, which undoes a tilted camera's foreshortening."""
    start, across, _, along = np.array(tile.corners_px)
    to_own_frame = np.linalg.inv([across - start, along - start]) * _TILE_SIZE
    corners = (np.array(other.corners_px) - tile.centre_px) @ to_own_frame
    outline = np.linspace(corners, np.roll(corners, 1, axis=0), 12).reshape(-1, 2)
    gap = np.linalg.norm(np.maximum(np.abs(outline) - _TILE_SIZE / 2, 0), axis=1).min()
    length = corners[3] - corners[0]
    crosswise = length[0] ** 2 / (length @ length)
    return float(gap + _RIGHT_ANGLE_GAP * crosswise)
