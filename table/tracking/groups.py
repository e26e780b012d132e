"""Telling a seat's two groups by the gaps between its tiles."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from paigow.table.tracking import thresholds
from paigow.vision.sighting import Sighting

Pairing = tuple[tuple[int, int], tuple[int, int]]

PAIRINGS: tuple[Pairing, ...] = (((0, 1), (2, 3)), ((0, 2), (1, 3)), ((0, 3), (1, 2)))
_TILE_SIZE = np.array([1, thresholds.TILE_LENGTH_WIDTHS])


def find_pairing(tiles: Sequence[Sighting]) -> Pairing | None:
    """Pair four tiles, if the groups are plainly farther apart than their own tiles are."""
    gaps = {(a, b): gap_widths(tiles[a], tiles[b]) for a, b in combinations(range(4), 2)}
    for pairing in PAIRINGS:
        within = max(gaps[pair] for pair in pairing)
        between = min(gap for pair, gap in gaps.items() if pair not in pairing)
        needed = within * thresholds.MIN_GAP_RATIO + thresholds.MIN_GAP_MARGIN_WIDTHS
        if within <= thresholds.MAX_GAP_IN_GROUP_WIDTHS and between >= needed:
            return pairing
    return None


def lie_together(tile: Sighting, other: Sighting) -> bool:
    return gap_widths(tile, other) <= thresholds.MAX_GAP_IN_GROUP_WIDTHS


def possible_pairings(tiles: Sequence[Sighting]) -> list[Pairing]:
    """Return every pairing of neighbours: one for an even row, and two for a block."""
    return [
        pairing
        for pairing in PAIRINGS
        if all(
            gap_widths(tiles[a], tiles[b]) < thresholds.NO_TILE_BETWEEN_WIDTHS for a, b in pairing
        )
    ]


def gap_widths(tile: Sighting, other: Sighting) -> float:
    """Return the gap between two tiles, in tile widths."""
    return min(_separation(tile, other), _separation(other, tile))


def _separation(tile: Sighting, other: Sighting) -> float:
    """Measure the gap along the first tile's own sides, which undoes a camera's tilt."""
    start, across, _, along = np.array(tile.corners_px)
    to_own_frame = np.linalg.inv([across - start, along - start]) * _TILE_SIZE
    corners = (np.array(other.corners_px) - tile.centre_px) @ to_own_frame
    outline = np.linspace(corners, np.roll(corners, 1, axis=0), 12).reshape(-1, 2)
    gap = np.linalg.norm(np.maximum(np.abs(outline) - _TILE_SIZE / 2, 0), axis=1).min()
    length = corners[3] - corners[0]
    crosswise = length[0] ** 2 / (length @ length)
    return float(gap + thresholds.RIGHT_ANGLE_GAP_WIDTHS * crosswise)
