"""The ways to set one deal, and what each is worth."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from paigow.common.errors import InputError
from paigow.common.json_types import JsonObject
from paigow.common.text import format_columns, normalize_text, parse_choice
from paigow.rules.amounts import parse_optional_amount
from paigow.rules.hands import check_fits_one_set, format_setting, setting_to_json
from paigow.rules.strategy.probabilities import ROLES, Chances, Opponent, Role, payoff_of
from paigow.rules.strategy.ways import Way, as_deal, ways_to_set
from paigow.rules.tiles import FULL_SET, Tile, parse_tiles


@dataclass(frozen=True, slots=True)
class AdvisedWay:
    way: Way
    chances: Chances
    value: Fraction
    is_best: bool
    is_house_way: bool

    def to_json(self) -> JsonObject:
        return {
            "groups": setting_to_json(self.way.setting),
            "hands": [rank.name for rank in self.way.ranks],
            **self.chances.to_json(),
            "value": float(self.value),
            "exact_value": str(self.value),
            "best": self.is_best,
            "house_way": self.is_house_way,
        }

    def row(self) -> list[str]:
        marks = ["best"] * self.is_best + ["house way"] * self.is_house_way
        return [
            format_setting(self.way.setting),
            " / ".join(rank.name for rank in self.way.ranks),
            *self.chances.shares(),
            f"{float(self.value):+.4f}",
            ", ".join(marks),
        ]


@dataclass(frozen=True, slots=True)
class Advice:
    role: Role
    ways: list[AdvisedWay]  # the best first
    house_rule: str

    def to_json(self) -> JsonObject:
        return {
            "as": self.role,
            "cases": self.ways[0].chances.cases,
            "ways": [way.to_json() for way in self.ways],
            "house_rule": self.house_rule,
        }

    def describe(self) -> str:
        heading = ["Tiles", "Hands", "Win", "Push", "Lose", "Value", ""]
        return (
            f"As {self.role}, against {self.ways[0].chances.cases:,} deals set the house way:\n"
            f"{format_columns([heading, *(way.row() for way in self.ways)])}\n"
            f"House way: {self.house_rule}"
        )


def advise(
    opponent: Opponent,
    tiles: Sequence[Tile],
    role: Role,
    seen: Sequence[Tile] = (),
    stake: Fraction | None = None,
) -> Advice:
    rules = opponent.rules
    if len(tiles) != rules.tiles_each:
        raise InputError(f"{rules.name} deals {rules.tiles_each} tiles to a seat, not {len(tiles)}")
    check_fits_one_set({"the deal": tuple(tiles), "what was seen": tuple(seen)})
    if len(seen) > (most := len(FULL_SET) - 2 * len(tiles)):
        raise InputError(f"{len(seen)} tiles seen leave no opponent a deal: the most is {most}")
    deal, payoff = as_deal(tiles), payoff_of(rules, stake)
    plays = opponent.plays_without([*tiles, *seen])
    house = opponent.house_way[deal]
    counted = [(way, opponent.chances(way, role, plays)) for way in ways_to_set(rules, deal)]
    best = max(payoff.value(chances) for _, chances in counted)
    ways = [
        AdvisedWay(way, chances, value, value == best, way.ranks == house.way.ranks)
        for way, chances in counted
        for value in [payoff.value(chances)]
    ]
    ways.sort(key=lambda way: (way.value, way.is_house_way), reverse=True)
    return Advice(role, ways, house.rule)


def advise_from_text(opponent: Opponent, tiles: str, role: str, seen: str, stake: object) -> Advice:
    """Slashes are passed over, so that settings can be pasted in."""
    dealt, gone = (parse_tiles(normalize_text(text).replace("/", " ")) for text in (tiles, seen))
    side = parse_choice(role, ROLES, "advice is not given as")
    return advise(opponent, dealt, side, gone, parse_optional_amount(stake, "the stake"))
