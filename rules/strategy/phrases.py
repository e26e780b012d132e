"""The phrases in which a house way is written: kinds of tile, conditions and plays."""

import operator
import re
from collections.abc import Callable

from paigow.common.errors import InputError
from paigow.common.text import normalize_text, parse_choice, parse_int, quote_text
from paigow.rules.ranking import GeeRank, Rank, Tier, tile_strength
from paigow.rules.strategy.ways import Way, best_high, best_low
from paigow.rules.tiles import FACES, Tile

Kind = frozenset[Tile]
Play = Callable[[list[Way]], Way | None]  # None if the deal does not allow it
Condition = Callable[[list[Way]], bool]

_SCORES = {"kong": 10, "wong": 11, "pair": 12}
_SIGNS = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    ">=": operator.ge,
    ">": operator.gt,
}
_COMPARISON = re.compile(r"(.+) (high|low) ?([<>]=?|=) ?(\w+)(?: led by (.+))?")
_LONGEST_PHRASE = 200


def is_pair(rank: Rank) -> bool:
    return rank.tier >= Tier.PAIR


def _has_pair(way: Way) -> bool:
    return is_pair(way.ranks[0])


def _score(rank: Rank) -> int:
    return rank.points if rank.tier == Tier.POINTS else 9 + min(rank.tier, Tier.PAIR)


def _split(ways: list[Way]) -> Way | None:
    return (
        best_low(way for way in ways if not _has_pair(way)) if any(map(_has_pair, ways)) else None
    )


def _best_high_at_best_lows_points(ways: list[Way]) -> Way | None:
    points = list(map(_score, balanced.ranks)) if (balanced := best_low(ways)) else None
    return best_high(way for way in ways if list(map(_score, way.ranks)) == points)


_PLAYS: dict[str, Play] = {
    "best-high": best_high,
    "best-low": best_low,
    "pair": lambda ways: best_high(filter(_has_pair, ways)),
    "split": _split,
    "best-high at best-low's points": _best_high_at_best_lows_points,
}


def _words(phrase: object) -> str:
    if len(str(phrase)) > _LONGEST_PHRASE:
        raise InputError(f"{quote_text(phrase)} is over {_LONGEST_PHRASE} characters")
    return " ".join(normalize_text(str(phrase)).replace("\u2019", "'").split())


def parse_kind(phrase: object) -> Kind:
    """Faces, names or numbers of pips, such as "6-6 or 1-1 or 8"."""
    faces: set[Tile] = set()
    for word in _words(phrase).split(" or "):
        if word.isdecimal():
            pips = parse_int(word, 2, 12, "a tile's number of pips")
            faces |= {face for face in FACES if face.pips == pips}
        else:
            faces.add(Tile.parse(word))
    return frozenset(faces)


def parse_play(phrase: object) -> Play:
    text = _words(phrase)
    if not (join := re.fullmatch("join (.+) to (.+)", text)):
        return _PLAYS[parse_choice(text, _PLAYS, 'a play is "join A to B" or a named one, but not')]
    first, second = map(parse_kind, join.groups())

    def joins(way: Way) -> bool:
        orders = (hand.tiles[::step] for hand in way.setting for step in (1, -1))
        return any(a in first and b in second for a, b in orders)

    return lambda ways: best_low(filter(joins, ways))


def parse_condition(phrase: object, gee_rank: GeeRank) -> Condition:
    text = _words(phrase)
    if same := re.fullmatch("(.+) is (.+)", text):
        first, second = map(parse_play, same.groups())
        return lambda ways: _same_play(first(ways), second(ways))
    if not (parts := _COMPARISON.fullmatch(text)):
        raise InputError(
            f'{quote_text(phrase)} is not a condition: write "best-low low < 3 led by 3-3"'
            ' or "best-high is best-low"'
        )
    play, hand, holds = parse_play(parts[1]), parts[2] == "low", _SIGNS[parts[3]]
    points = _SCORES.get(parts[4]) or parse_int(parts[4], 0, 12, "a hand's score")
    mark = (points, tile_strength(Tile.parse(parts[5]), gee_rank)) if parts[5] else (points,)

    def condition(ways: list[Way]) -> bool:
        if (way := play(ways)) is None:
            return False
        rank = way.ranks[hand]
        return bool(
            holds((_score(rank), tile_strength(rank.top_tile, gee_rank))[: len(mark)], mark)
        )

    return condition


def _same_play(first: Way | None, second: Way | None) -> bool:
    return first is not None and second is not None and first.ranks == second.ranks
