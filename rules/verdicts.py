"""A seat against the banker, decided and put in a dealer's words."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from paigow.rules.hands import Hand, Setting
from paigow.rules.ranking import Rank
from paigow.rules.rulesets import RuleSet

Winner = Literal["player", "banker", "tie"]
Outcome = Literal["win", "push", "lose"]


@dataclass(frozen=True, slots=True)
class Comparison:
    winner: Winner
    why: str


@dataclass(frozen=True, slots=True)
class Verdict:
    high: Comparison
    low: Comparison | None = None  # None where each side has one hand

    @property
    def outcome(self) -> Outcome:
        if self.high.winner == "tie" or (self.low and self.low.winner != self.high.winner):
            return "push"
        return "win" if self.high.winner == "player" else "lose"

    def to_json(self) -> dict[str, object]:
        return {
            "high": self.high.winner,
            "low": self.low and self.low.winner,
            "outcome": self.outcome,
            "why": {"high": self.high.why, "low": self.low and self.low.why},
        }

    def describe(self, seat: str) -> str:
        why = f"high: {self.high.why}\n  low:  {self.low.why}" if self.low else self.high.why
        return f"{seat}: {self.outcome}\n  {why}"


def sort_high_first(rules: RuleSet, hands: Iterable[Hand]) -> Setting:
    return tuple(sorted(hands, key=lambda hand: (rules.rank(hand), str(hand)), reverse=True))


def winner_of(rules: RuleSet, player: Rank, banker: Rank) -> Winner:
    if player != banker:
        return "player" if player > banker else "banker"
    return "banker" if rules.ties == "banker" or _are_banks_zeros(rules, player, banker) else "tie"


def _are_banks_zeros(rules: RuleSet, player: Rank, banker: Rank) -> bool:
    return rules.zero_zero == "banker" and player.is_zero and banker.is_zero


def compare(rules: RuleSet, player: Hand, banker: Hand) -> Comparison:
    """The player's hand is named first.

    >>> from paigow.rules import ruleset
    >>> compare(ruleset("traditional"), Hand.parse("6-5 5-1"), Hand.parse("6-5 4-2")).why
    '7 against 7, both led by 6-5: tie, banker wins'
    """
    mine, theirs = rules.rank(player), rules.rank(banker)
    winner = winner_of(rules, mine, theirs)
    why = f"{mine.name} against {theirs.name}"
    if _are_banks_zeros(rules, mine, theirs):
        return Comparison(winner, f"{why}, whatever the tiles: banker wins")
    if mine.name == theirs.name:
        my_top, their_top = mine.top_tile, theirs.top_tile
        if my_top == their_top:
            why += f", both led by {my_top}"
        elif mine == theirs:
            why += f", led by {my_top} and {their_top}, which rank alike"
        elif mine > theirs:
            why += f", {my_top} over {their_top}"
        else:
            why += f", {my_top} under {their_top}"
    result = "neither wins" if winner == "tie" else f"{winner} wins"
    return Comparison(winner, f"{why}: {'tie, ' if mine == theirs else ''}{result}")


def judge(rules: RuleSet, player: Setting, banker: Setting) -> Verdict:
    pairs = zip(sort_high_first(rules, player), sort_high_first(rules, banker), strict=True)
    return Verdict(*(compare(rules, mine, theirs) for mine, theirs in pairs))
