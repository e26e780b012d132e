"""A rule set's exact edge, over every deal against every other."""

from dataclasses import dataclass
from fractions import Fraction

from paigow.common.json_types import JsonObject
from paigow.common.text import format_columns
from paigow.rules.strategy.probabilities import ROLES, Chances, Opponent, Payoff, Role, payoff_of
from paigow.rules.strategy.ways import all_deals, ways_to_set


@dataclass(frozen=True, slots=True)
class Odds:
    rules_name: str
    payoff: Payoff
    house_way: dict[Role, Chances]
    best: dict[Role, Chances]

    def to_json(self) -> JsonObject:
        def figures(chances: Chances) -> dict[str, object]:
            edge = -self.payoff.value(chances)
            return {**chances.to_json(), "edge": float(edge), "exact_edge": str(edge)}

        by_role: dict[str, object] = {
            role: {"house_way": figures(self.house_way[role]), "best": figures(self.best[role])}
            for role in ROLES
        }
        return {"rules": self.rules_name, "cases": self.best["player"].cases, **by_role}

    def describe(self) -> str:
        rows = [
            [f"{role}, {name}", *chances.shares(), f"{float(-self.payoff.value(chances)):+.4%}"]
            for role in ROLES
            for name, chances in (
                ("house way", self.house_way[role]),
                ("best way", self.best[role]),
            )
        ]
        return (
            f"{self.rules_name}: {self.best['player'].cases:,} cases against the house way\n"
            f"{format_columns([['', 'Win', 'Push', 'Lose', 'Edge'], *rows])}\n"
            "The edge is the expected loss for each unit staked."
        )


def exact_odds(opponent: Opponent, stake: Fraction | None = None) -> Odds:
    rules, payoff = opponent.rules, payoff_of(opponent.rules, stake)
    house_way, best = dict.fromkeys(ROLES, Chances()), dict.fromkeys(ROLES, Chances())
    for deal, draws in all_deals(rules.tiles_each).items():
        plays = opponent.plays_without(deal)
        ways = {way.ranks: way for way in ways_to_set(rules, deal)}
        for role in ROLES:
            counted = {ranks: opponent.chances(way, role, plays) for ranks, way in ways.items()}
            house = counted[opponent.house_way[deal].way.ranks]
            house_way[role] = house_way[role].plus(house, draws)
            best[role] = best[role].plus(max(house, *counted.values(), key=payoff.value), draws)
    return Odds(rules.name, payoff, house_way, best)
