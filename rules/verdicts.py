"""A seat against the banker, decided and put in a dealer's words."""

from dataclasses import dataclass
from typing import Literal

from paigow.rules.hands import Hand, Setting
from paigow.rules.ranking import RuleSet

Winner = Literal["player", "banker"]
Outcome = Literal["win", "push", "lose"]


@dataclass(frozen=True, slots=True)
class Comparison:
    winner: Winner
    why: str


@dataclass(frozen=True, slots=True)
class Verdict:
    high: Comparison
    low: Comparison

    @property
    def outcome(self) -> Outcome:
        if self.high.winner != self.low.winner:
            return "push"
        return "win" if self.high.winner == "player" else "lose"

    def to_json(self) -> dict[str, object]:
        return {
            "high": self.high.winner,
            "low": self.low.winner,
            "outcome": self.outcome,
            "why": {"high": self.high.why, "low": self.low.why},
        }

    def describe(self, seat: str) -> str:
        return f"{seat}: {self.outcome}\n  high: {self.high.why}\n  low:  {self.low.why}"


def high_first(rules: RuleSet, setting: Setting) -> Setting:
    high, low = sorted(setting, key=lambda hand: (rules.rank(hand), str(hand)), reverse=True)
    return high, low


def compare(rules: RuleSet, player: Hand, banker: Hand) -> Comparison:
    """The player's hand is named first.

    >>> from paigow.rules import ruleset
    >>> compare(ruleset("traditional"), Hand.parse("6-5 5-1"), Hand.parse("6-5 4-2")).why
    '7 against 7, both led by 6-5: tie, banker wins'
    """
    mine, theirs = rules.rank(player), rules.rank(banker)
    winner: Winner = "player" if mine > theirs else "banker"
    why = f"{mine.name} against {theirs.name}"
    if mine.name == theirs.name:
        my_top, their_top = player.tiles[0], banker.tiles[0]
        if my_top == their_top:
            why += f", both led by {my_top}"
        elif mine == theirs:
            why += f", led by {my_top} and {their_top}, which rank alike"
        elif mine > theirs:
            why += f", {my_top} over {their_top}"
        else:
            why += f", {my_top} under {their_top}"
    return Comparison(winner, f"{why}: {'tie, ' if mine == theirs else ''}{winner} wins")


def judge(rules: RuleSet, player: Setting, banker: Setting) -> Verdict:
    pairs = zip(high_first(rules, player), high_first(rules, banker), strict=True)
    return Verdict(*(compare(rules, mine, theirs) for mine, theirs in pairs))
