"""Computing a rule set's exact edge, over every deal against every other."""

from dataclasses import dataclass
from fractions import Fraction

from paigow.common.json_types import JsonObject
from paigow.common.text import format_columns
from paigow.rules.strategy.probabilities import (
    ROLES,
    Chances,
    Opponent,
    Payoff,
    Role,
    compute_payoff,
)
from paigow.rules.strategy.ways import all_deals, ways_to_set


@dataclass(frozen=True, slots=True)
class Odds:
    """Holds what `paigow odds` prints: each role's chances, set the house way and the best way."""

    rules_name: str
    payoff: Payoff
    house_way: dict[Role, Chances]
    best: dict[Role, Chances]

    def to_json(self) -> JsonObject:
        fields: dict[str, object] = {"rules": self.rules_name, "cases": self.best["player"].cases}
        for role in ROLES:
            fields[role] = {
                "house_way": self._chances_to_json(self.house_way[role]),
                "best": self._chances_to_json(self.best[role]),
            }
        return fields

    def describe(self) -> str:
        rows = [["", "Win", "Push", "Lose", "Edge"]]
        for role in ROLES:
            rows.append(self._to_cells(f"{role}, house way", self.house_way[role]))
            rows.append(self._to_cells(f"{role}, best way", self.best[role]))
        return (
            f"{self.rules_name}: {self.best['player'].cases:,} cases against the house way\n"
            f"{format_columns(rows)}\n"
            "The edge is the expected loss for each unit staked."
        )

    def _edge(self, chances: Chances) -> Fraction:
        return -self.payoff.value(chances)

    def _chances_to_json(self, chances: Chances) -> JsonObject:
        edge = self._edge(chances)
        return {**chances.to_json(), "edge": float(edge), "exact_edge": str(edge)}

    def _to_cells(self, title: str, chances: Chances) -> list[str]:
        return [title, *chances.format_shares(), f"{float(self._edge(chances)):+.4%}"]


def exact_odds(opponent: Opponent, stake: Fraction | None = None) -> Odds:
    """Count every deal, in each role, against every deal that the opponent could then hold."""
    rules = opponent.rules
    payoff = compute_payoff(rules, stake)
    house_way_totals = dict.fromkeys(ROLES, Chances())
    best_totals = dict.fromkeys(ROLES, Chances())
    for deal, draw_count in all_deals(rules.tiles_each).items():
        play_counts = opponent.count_plays_without(deal)
        house_ranks = opponent.house_way[deal].way.ranks
        way_by_ranks = {way.ranks: way for way in ways_to_set(rules, deal)}
        for role in ROLES:
            chances_by_ranks = {
                ranks: opponent.count_chances(way, role, play_counts)
                for ranks, way in way_by_ranks.items()
            }
            house_way = chances_by_ranks[house_ranks]
            # The house way comes first, so that it is kept where another is worth only as much.
            best = max([house_way, *chances_by_ranks.values()], key=payoff.value)
            house_way_totals[role] = house_way_totals[role].plus(house_way, draw_count)
            best_totals[role] = best_totals[role].plus(best, draw_count)
    return Odds(rules.name, payoff, house_way_totals, best_totals)
