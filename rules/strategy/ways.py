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

_PLACES = {face: place for place, face in enumerate(FACES)}
_hand = cache(Hand)


@dataclass(frozen=True, slots=True)
class Way:
    """One setting of a deal, the high hand first. Ways of equal ranks are the same play."""

    setting: Setting
    ranks: tuple[Rank, ...]


def as_deal(tiles: Iterable[Tile]) -> Deal:
    return tuple(sorted(tiles, key=_PLACES.__getitem__))


@cache
def all_deals(tiles_each: int) -> Counter[Deal]:
    """Each combination of faces, with how many draws from a set give it."""
    return Counter(combinations(as_deal(FULL_SET), tiles_each))


def ways_to_set(rules: RuleSet, deal: Deal) -> list[Way]:
    """Three for four tiles, even where two are alike, and one for two tiles."""
    if len(deal) == 2:
        return [_way(rules, _hand(*deal))]
    a, b, c, d = deal
    return [
        _way(rules, _hand(a, b), _hand(c, d)),
        _way(rules, _hand(a, c), _hand(b, d)),
        _way(rules, _hand(a, d), _hand(b, c)),
    ]


def _way(rules: RuleSet, *hands: Hand) -> Way:
    ranks = tuple(map(rules.rank, hands))
    return Way(hands, ranks) if ranks[0] >= ranks[-1] else Way(hands[::-1], ranks[::-1])


def best_high(ways: Iterable[Way]) -> Way | None:
    return max(ways, key=lambda way: way.ranks, default=None)


def best_low(ways: Iterable[Way]) -> Way | None:
    return max(ways, key=lambda way: way.ranks[::-1], default=None)
