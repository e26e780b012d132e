"""Guessing the seats of a table that was never set up, from how its tiles lie."""

import math
from collections.abc import Sequence
from itertools import combinations
from statistics import fmean

from paigow.table.groups import apart
from paigow.vision.sighting import Point, Sighting

_WIDEST_GAP_AT_A_SEAT = 4.0  # in tile widths


def propose_seats(tiles: Sequence[Sighting], tiles_each: int) -> list[list[int]]:
    """The places in `tiles` of each seat's, counterclockwise from the bottom of the picture."""
    up = [place for place, tile in enumerate(tiles) if tile.face]
    near = (pair for pair in combinations(up, 2) if _is_near(tiles[pair[0]], tiles[pair[1]]))
    gaps = sorted((apart(tiles[a], tiles[b]), a, b) for a, b in near)
    seat_of = {place: [place] for place in up}
    for gap, a, b in gaps:
        joined = [*seat_of[a], *seat_of[b]]
        if gap <= _WIDEST_GAP_AT_A_SEAT and b not in seat_of[a] and len(joined) <= tiles_each:
            seat_of |= dict.fromkeys(joined, joined)
    seats = [seat for place, seat in seat_of.items() if place == seat[0] and len(seat) > 1]
    if not seats:
        return []
    middle_x, middle_y = _centre([tiles[place] for seat in seats for place in seat])

    def bearing(seat: list[int]) -> float:
        x, y = _centre([tiles[place] for place in seat])
        return (math.atan2(x - middle_x, y - middle_y) + math.pi / 8) % math.tau

    return sorted(
        (sorted(seat, key=lambda at: sum(tiles[at].centre_px)) for seat in seats), key=bearing
    )


def _is_near(tile: Sighting, other: Sighting) -> bool:
    return math.dist(tile.centre_px, other.centre_px) < (_WIDEST_GAP_AT_A_SEAT + 3) * tile.width_px


def _centre(tiles: Sequence[Sighting]) -> Point:
    return fmean(tile.centre_px[0] for tile in tiles), fmean(tile.centre_px[1] for tile in tiles)
