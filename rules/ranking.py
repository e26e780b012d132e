"""Rule sets, and how they rank a hand."""

from dataclasses import dataclass, field
from enum import IntEnum

from paigow.rules.errors import InputError
from paigow.rules.hands import Hand
from paigow.rules.text import folded, quoted, suggestion
from paigow.rules.tiles import CIVIL, Tile

_GEES = (Tile(4, 2), Tile(2, 1))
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
    top_tile: int
    name: str = field(compare=False)


@dataclass(frozen=True, slots=True)
class RuleSet:
    name: str
    rounds_per_bank: int

    def rank(self, hand: Hand) -> Rank:
        top, other = hand.tiles
        strength = _strength(top)
        if hand.tiles == _GEES:
            return Rank(Tier.SUPREME, 0, strength, "Supreme")
        if strength == _strength(other):
            kind = str(top) if top in CIVIL else _MILITARY_PAIRS[top.pips]
            return Rank(Tier.PAIR, 0, strength, f"pair of {kind}")
        if top in _HEAVEN_AND_EARTH and other.pips == 9:
            return Rank(Tier.WONG, 0, strength, "Wong")
        if top in _HEAVEN_AND_EARTH and other.pips == 8:
            return Rank(Tier.KONG, 0, strength, "Kong")
        points = max((first + second) % 10 for first in _counts(top) for second in _counts(other))
        return Rank(Tier.POINTS, points, strength, str(points))


def _strength(tile: Tile) -> int:
    """Civil tiles in their order, then military tiles by their pips."""
    return 100 - CIVIL.index(tile) if tile in CIVIL else tile.pips


def _counts(tile: Tile) -> tuple[int, ...]:
    return (3, 6) if tile in _GEES else (tile.pips,)


_PRESETS = {"traditional": RuleSet("traditional", rounds_per_bank=2)}


def ruleset(name: str) -> RuleSet:
    try:
        return _PRESETS[folded(name)]
    except KeyError:
        raise InputError(f"no rule set {quoted(name)}. {suggestion(name, _PRESETS)}") from None
