"""Guessing the seats of a table that was never set up, from how its tiles lie."""

import math
from collections.abc import Mapping, Sequence
from itertools import permutations, product
from statistics import fmean

from paigow.table.tracking.groups import gap_widths
from paigow.vision.sighting import Point, Sighting

_WIDEST_GAP_AT_A_SEAT = 4.0  # in tile widths
_MOST_TILES = 64


def propose_seats(tiles: Sequence[Sighting], tiles_each: int) -> list[list[int]]:
    """The places in `tiles` of each seat's, counterclockwise from the bottom of the picture."""
    up = [place for place, tile in enumerate(tiles) if tile.face][:_MOST_TILES]
    near = (pair for pair in permutations(up, 2) if _is_near(tiles[pair[0]], tiles[pair[1]]))
    gaps = {(a, b): gap_widths(tiles[a], tiles[b]) for a, b in near}
    seats = _paired([[place] for place in up], gaps)
    seats = [seat for seat in (_paired(seats, gaps) if tiles_each == 4 else seats) if len(seat) > 1]
    if not seats:
        return []
    middle_x, middle_y = _centre([tiles[place] for seat in seats for place in seat])

    def bearing(seat: list[int]) -> float:
        x, y = _centre([tiles[place] for place in seat])
        return (math.atan2(x - middle_x, y - middle_y) + math.pi / 8) % math.tau

    return sorted(
        (sorted(seat, key=lambda at: sum(tiles[at].centre_px)) for seat in seats), key=bearing
    )


def _paired(parts: list[list[int]], gaps: Mapping[tuple[int, int], float]) -> list[list[int]]:
    """The part with most to lose chooses first, so that the ends of a row are not left over."""

    def choices(part: list[int]) -> list[tuple[float, list[int]]]:
        others = (other for other in parts if other is not part)
        away = ((min(gaps.get(two, math.inf) for two in product(part, e)), e) for e in others)
        return sorted(each for each in away if each[0] <= _WIDEST_GAP_AT_A_SEAT)

    def loss(part: list[int]) -> float:
        nearest, next_nearest = [*(gap for gap, _ in choices(part)), _WIDEST_GAP_AT_A_SEAT][:2]
        # As a ratio, or a stray tile would take one that lies against its own partner.
        return (next_nearest + 0.1) / (nearest + 0.1)

    joined = []
    while open_parts := [part for part in parts if choices(part)]:
        part = max(open_parts, key=loss)
        partner = choices(part)[0][1]
        joined.append(part + partner)
        parts = [each for each in parts if each is not part and each is not partner]
    return joined + parts


def _is_near(tile: Sighting, other: Sighting) -> bool:
    return math.dist(tile.centre_px, other.centre_px) < (_WIDEST_GAP_AT_A_SEAT + 3) * tile.width_px


def _centre(tiles: Sequence[Sighting]) -> Point:
    return fmean(tile.centre_px[0] for tile in tiles), fmean(tile.centre_px[1] for tile in tiles)
