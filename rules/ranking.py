"""How a hand ranks."""

from dataclasses import dataclass, field
from enum import IntEnum
from functools import cache
from typing import Literal

from paigow.rules.hands import Hand
from paigow.rules.tiles import CIVIL, Tile

GeeRank = Literal["by_pips", "lowest"]
ZeroZero = Literal["top_tile", "banker"]

GEES = (Tile(4, 2), Tile(2, 1))
_HEAVEN_AND_EARTH = CIVIL[:2]
_MILITARY_PAIRS = {9: "nines", 8: "eights", 7: "sevens", 5: "fives"}


class Tier(IntEnum):
    POINTS = 0
    KONG = 1
    WONG = 2
    PAIR = 3
    SUPREME = 4


@dataclass(frozen=True, slots=True, order=True)
class Rank:
    """Greater is better, and equal is a tie. Only the order is public."""

    tier: Tier
    points: int
    strength: int  # of the top tile, where that counts
    name: str = field(compare=False)
    top_tile: Tile = field(compare=False)

    @property
    def is_zero(self) -> bool:
        return (self.tier, self.points) == (Tier.POINTS, 0)


@cache
def rank_hand(hand: Hand, gee_rank: GeeRank, zero_zero: ZeroZero) -> Rank:
    top, other = sorted(hand.tiles, key=lambda tile: -tile_strength(tile, gee_rank))
    strength = tile_strength(top, gee_rank)
    if hand.tiles == GEES:
        return Rank(Tier.SUPREME, 0, 0, "Supreme", top)
    if strength == tile_strength(other, gee_rank):
        kind = str(top) if top in CIVIL else _MILITARY_PAIRS[top.pips]
        return Rank(Tier.PAIR, 0, strength, f"pair of {kind}", top)
    if top in _HEAVEN_AND_EARTH and other.pips == 9:
        return Rank(Tier.WONG, 0, strength, "Wong", top)
    if top in _HEAVEN_AND_EARTH and other.pips == 8:
        return Rank(Tier.KONG, 0, strength, "Kong", top)
    points = max((first + second) % 10 for first in _counts(top) for second in _counts(other))
    if points == 0 and zero_zero == "banker":
        strength = 0
    return Rank(Tier.POINTS, points, strength, str(points), top)


def tile_strength(tile: Tile, gee_rank: GeeRank) -> int:
    """Civil tiles in their order, then military tiles by their pips."""
    if tile in CIVIL:
        return 100 - CIVIL.index(tile)
    return 1 if tile in GEES and gee_rank == "lowest" else tile.pips


def _counts(tile: Tile) -> tuple[int, ...]:
    return (3, 6) if tile in GEES else (tile.pips,)
