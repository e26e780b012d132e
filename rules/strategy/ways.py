"""Every deal that a seat can get, and the ways to set one."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import combinations

from paigow.rules.hands import Hand, Setting
from paigow.rules.ranking import Rank
from paigow.rules.rulesets import RuleSet
from paigow.rules.tiles import FACES, FULL_SET, Tile

Deal = tuple[Tile, ...]  # in the order of FACES

_FACE_INDEXES = {face: index for index, face in enumerate(FACES)}
_make_hand = cache(Hand)  # the same few hands recur in every deal


@dataclass(frozen=True, slots=True)
class Way:
    """Holds one setting of a deal, the high hand first. Ways of equal ranks are the same play."""

    setting: Setting
    ranks: tuple[Rank, ...]


def as_deal(tiles: Iterable[Tile]) -> Deal:
    """Sort tiles into the one order by which a deal is looked up."""
    return tuple(sorted(tiles, key=_FACE_INDEXES.__getitem__))


@cache
def all_deals(tiles_each: int) -> Counter[Deal]:
    """Return each combination of faces, with how many draws from a set give it."""
    return Counter(combinations(as_deal(FULL_SET), tiles_each))


def ways_to_set(rules: RuleSet, deal: Deal) -> list[Way]:
    """Return the three ways to set four tiles, even where two are alike, or the one for two."""
    if len(deal) == 2:
        return [_make_way(rules, _make_hand(*deal))]
    a, b, c, d = deal
    return [
        _make_way(rules, _make_hand(a, b), _make_hand(c, d)),
        _make_way(rules, _make_hand(a, c), _make_hand(b, d)),
        _make_way(rules, _make_hand(a, d), _make_hand(b, c)),
    ]


def _make_way(rules: RuleSet, *hands: Hand) -> Way:
    ranks = tuple(map(rules.rank, hands))
    if ranks[0] >= ranks[-1]:
        return Way(hands, ranks)
    return Way(hands[::-1], ranks[::-1])


def best_high(ways: Iterable[Way]) -> Way | None:
    """Return the way with the best high hand, and then the best low."""
    return max(ways, key=lambda way: way.ranks, default=None)


def best_low(ways: Iterable[Way]) -> Way | None:
    """Return the way with the best low hand, and then the best high."""
    return max(ways, key=lambda way: way.ranks[::-1], default=None)
