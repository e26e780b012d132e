"""Where the dice send the first tiles, and the order of a round."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from paigow.common.errors import InputError
from paigow.common.json_types import JsonObject
from paigow.common.text import normalize_text, parse_int
from paigow.rules.rulesets import RuleSet

BANKER = "banker"


def split_dice(rules: RuleSet, text: str) -> list[str]:
    """From "3 4 6", "3,4,6" or "346"."""
    dice = re.findall(r"[^\s,+、]+", normalize_text(text))
    run_together = rules.dice != "random_number" and len(dice) == 1
    return list(dice[0]) if run_together and len(dice[0]) == int(rules.dice) else dice


def dealing_order(rules: RuleSet, seats: Sequence[str], dice: Sequence[object]) -> list[str]:
    """`seats` run counterclockwise from the banker, who counts as 1.

    >>> from paigow.rules import ruleset
    >>> dealing_order(ruleset("traditional"), ["south", "east", "north", "west"], [1, 2, 3])
    ['east', 'north', 'west', 'south']
    """
    first = (_total(rules, dice, len(seats)) + rules.dice_offset - 1) % len(seats)
    return [*seats[first:], *seats[:first]]


def _total(rules: RuleSet, dice: Sequence[object], seats: int) -> int:
    if rules.dice == "random_number":
        if len(dice) != 1:
            raise InputError(f"these rules draw one number in place of dice, not {len(dice)}")
        return parse_int(dice[0], 1, seats, "the number drawn")
    if len(dice) != int(rules.dice):
        raise InputError(f"these rules throw {rules.dice} dice, not {len(dice)}")
    return sum(parse_int(die, 1, 6, "a die") for die in dice)


def showing_order(rules: RuleSet, seats: Sequence[str]) -> list[tuple[str, str]]:
    """Each (seat, hand) in turn. `seats` run counterclockwise from the banker."""
    hands = ("high", "low")[: rules.hands_each]
    if rules.showing == "banker_first":
        return [(seat, hand) for seat in seats for hand in hands]
    return [(seat, hand) for hand in hands for seat in (*seats[1:], seats[0])]


@dataclass(frozen=True, slots=True)
class DealPlan:
    rules: RuleSet
    order: list[str]
    showing: list[tuple[str, str]]

    def steps(self) -> list[str]:
        first = "the banker" if self.order[0] == BANKER else f"seat {self.order[0]}"
        by_hand = self.rules.showing == "by_hand" and self.rules.hands_each == 2
        shown = dict.fromkeys(f"{seat} {hand}" if by_hand else seat for seat, hand in self.showing)
        steps = [
            f"Deal {self.rules.tiles_each} tiles each, from {first}: {', '.join(self.order)}.",
            "All lay their tiles face down.",
            f"Show in order: {', '.join(shown)}.",
        ]
        if self.rules.stake_time == "before_dice":
            return ["Stakes closed before the dice.", *steps]
        return [*steps[:2], "Players stake now, and onlookers beside them.", steps[2]]

    def to_json(self) -> JsonObject:
        showing = [{"seat": seat, "hand": hand} for seat, hand in self.showing]
        return {"order": self.order, "showing": showing, "steps": self.steps()}

    def describe(self) -> str:
        return "\n".join(["Seats are numbered counterclockwise from the banker.", *self.steps()])


def plan_deal(rules: RuleSet, dice: Sequence[object], players: int | None) -> DealPlan:
    """The number of players matters only where empty seats are skipped."""
    if players is not None:
        parse_int(players, 1, rules.seats - 1, f"the number of players in {rules.name}")
    if rules.empty_seats == "dealt":
        players = rules.seats - 1
    elif players is None:
        raise InputError(f"{rules.name} skips empty seats: say how many players face the banker")
    seats = [BANKER, *map(str, range(1, players + 1))]
    return DealPlan(rules, dealing_order(rules, seats, dice), showing_order(rules, seats))
