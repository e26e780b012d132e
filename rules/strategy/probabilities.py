"""Counting how a setting fares against every deal that an opponent could hold."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from fractions import Fraction
from itertools import combinations
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray

from paigow.common.json_types import JsonObject
from paigow.rules.hands import all_hands
from paigow.rules.rulesets import RuleSet
from paigow.rules.strategy.house_way import load_house_way
from paigow.rules.strategy.ways import Way, as_deal
from paigow.rules.tiles import FULL_SET, Tile
from paigow.rules.verdicts import winner_of

Role = Literal["player", "banker"]
ROLES: tuple[Role, ...] = ("player", "banker")

_SET = as_deal(FULL_SET)
_FOR_PLAYER = {"player": 1, "tie": 0, "banker": -1}


@dataclass(frozen=True, slots=True)
class Chances:
    """Numbers of equally likely cases."""

    win: int = 0
    push: int = 0
    lose: int = 0

    @property
    def cases(self) -> int:
        return self.win + self.push + self.lose

    def plus(self, other: Self, times: int) -> "Chances":
        return Chances(
            self.win + other.win * times,
            self.push + other.push * times,
            self.lose + other.lose * times,
        )

    def shares(self) -> list[str]:
        return [f"{count / self.cases:.2%}" for count in (self.win, self.push, self.lose)]

    def to_json(self) -> JsonObject:
        return asdict(self)


@dataclass(frozen=True, slots=True)
class Payoff:
    """Per unit staked."""

    win: Fraction  # after commission
    fee: Fraction

    def value(self, chances: Chances) -> Fraction:
        return (chances.win * self.win - chances.lose) / chances.cases - self.fee


def payoff_of(rules: RuleSet, stake: Fraction | None) -> Payoff:
    """Rounding and a flat fee depend on the stake, so without one they are left out."""
    if not stake:
        return Payoff(1 - rules.commission / 100, Fraction())
    return Payoff(1 - rules.commission_on(stake) / stake, rules.fee / stake)


class Opponent:
    """One who sets the house way. Slow to build and quick to ask."""

    def __init__(self, rules: RuleSet) -> None:
        self.rules = rules
        self.house_way = load_house_way(rules)
        ranks = sorted({rules.rank(hand) for hand in all_hands()})
        self._places = {rank: place for place, rank in enumerate(ranks)}
        as_player = np.array(
            [[_FOR_PLAYER[winner_of(rules, mine, theirs)] for theirs in ranks] for mine in ranks],
            np.int8,
        )
        # A draw is a mask with a bit for each tile. Draws that are set alike share a play.
        plays: dict[tuple[int, ...], int] = {}
        play_of_deal = {
            deal: plays.setdefault(self._placed(decision.way), len(plays))
            for deal, decision in self.house_way.items()
        }
        bits = [1 << place for place in range(len(_SET))]
        self._masks = np.array([*map(sum, combinations(bits, rules.tiles_each))], np.uint32)
        self._plays = np.array([*map(play_of_deal.get, combinations(_SET, rules.tiles_each))])
        self._play_count = len(plays)
        # By role, then hand: 1, 0 or -1 for each of my ranks against each of their plays.
        self._results = {
            role: [np.ascontiguousarray(table[:, list(hand)]) for hand in zip(*plays, strict=True)]
            for role, table in zip(ROLES, (as_player, -as_player.T), strict=True)
        }

    def plays_without(self, tiles: Iterable[Tile]) -> NDArray[np.intp]:
        """How many of the draws from the remaining tiles are set as each play."""
        gone = sum((2**count - 1) << _SET.index(face) for face, count in Counter(tiles).items())
        return np.bincount(self._plays[self._masks & gone == 0], minlength=self._play_count)

    def chances(self, way: Way, role: Role, plays: NDArray[np.intp]) -> Chances:
        rows = [hand[at] for hand, at in zip(self._results[role], self._placed(way), strict=True)]
        margin = rows[0] + rows[-1]
        win, lose = int(plays @ (margin == 2)), int(plays @ (margin == -2))
        return Chances(win, int(plays.sum()) - win - lose, lose)

    def _placed(self, way: Way) -> tuple[int, ...]:
        return tuple(self._places[rank] for rank in way.ranks)
