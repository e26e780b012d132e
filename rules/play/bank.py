"""How the bank and the pile move on from round to round."""

from collections.abc import Sequence
from dataclasses import dataclass

from paigow.rules.rulesets import RuleSet


@dataclass(frozen=True, slots=True)
class Turn:
    """Who banks a round, and with which pile."""

    seat: int  # counted counterclockwise from the table's first
    pile: int = 1
    rounds_banked: int = 0  # in a row by this banker, before this round


def next_turn(rules: RuleSet, turn: Turn, taken: Sequence[bool]) -> Turn:
    """Return the turn after this one, if the bank rotates among the seats that are `taken`.

    >>> from paigow.rules import ruleset
    >>> taken = [True, False, True, True]
    >>> next_turn(ruleset("traditional"), Turn(0), taken)
    Turn(seat=0, pile=2, rounds_banked=1)
    >>> next_turn(ruleset("traditional"), Turn(0, 2, 1), taken)
    Turn(seat=2, pile=1, rounds_banked=0)
    """
    pile = turn.pile % rules.piles + 1
    if turn.rounds_banked + 1 < rules.rounds_per_bank:
        return Turn(turn.seat, pile, turn.rounds_banked + 1)
    return Turn(next_taken_seat(turn.seat, taken), pile)


def next_taken_seat(seat: int, taken: Sequence[bool]) -> int:
    """Return the first seat to the right that is taken, or this one if no other is."""
    others = ((seat + step) % len(taken) for step in range(1, len(taken)))
    return next((other for other in others if taken[other]), seat)
