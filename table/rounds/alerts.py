"""Irregularities in a round, and the doubt that each casts on a seat."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, TypedDict

from paigow.rules.hands import Setting, find_surplus_faces, format_setting
from paigow.rules.rulesets import RuleSet
from paigow.table.rounds.bank import Turn
from paigow.table.rounds.showing import Showing

Kind = Literal[
    "impossible_tile",
    "wrong_count",
    "reset",
    "moved",
    "banker",
    "camera_moved",
    "house_way",
    "late_bet",
]


class AlertJson(TypedDict):
    kind: Kind
    seats: list[str]
    text: str


@dataclass(frozen=True, slots=True)
class Alert:
    kind: Kind
    seats: tuple[str, ...]  # none if it touches the whole table
    text: str

    def to_json(self) -> AlertJson:
        return {"kind": self.kind, "seats": list(self.seats), "text": self.text}


CAMERA_MOVED = Alert("camera_moved", (), "the camera has moved: check the seats' outlines")
MAY_HAVE_MISSED = Alert("banker", (), "a round may have been missed: check who banks")
WAS_VOIDED = Alert("banker", (), "the round was voided: check who banks")
BANKER_DOUBTS = (MAY_HAVE_MISSED, WAS_VOIDED)


def house_way_alert(seat: str, house_way: Setting) -> Alert:
    return Alert(
        "house_way", (seat,), f"not set the house way, which is {format_setting(house_way)}"
    )


def late_bet_alert(seat: str) -> Alert:
    return Alert("late_bet", (seat,), "the betting spot changed after bets had closed")


def alerts_of(rules: RuleSet, showing: Showing, turn: Turn) -> list[Alert]:
    """Where several touch a seat, the first is its reason."""
    return [*_moves(rules, showing), *_resets(showing), *_impossible(showing, turn)]


def _moves(rules: RuleSet, showing: Showing) -> Iterator[Alert]:
    for (source, target), face in showing.moves.items():
        yield Alert("moved", (source, target), f"{face} moved from {source} to {target}")
    counts = {
        seat: len(record.reading.tiles)
        for seat, record in showing.shown.items()
        if record.is_overdue
        and record.reading.tiles
        and len(record.reading.tiles) != rules.tiles_each
    }
    short, over = ([s for s, n in counts.items() if n == rules.tiles_each + d] for d in (-1, 1))
    for seat, count in counts.items():
        tiles = "1 tile" if count == 1 else f"{count} tiles"
        yield Alert("wrong_count", (seat,), f"{tiles} in sight, not {rules.tiles_each}")
    if len(short) == len(over) == 1:
        yield Alert("moved", (*short, *over), f"a tile may have moved from {short[0]} to {over[0]}")


def _resets(showing: Showing) -> Iterator[Alert]:
    moved = {seat for seats in showing.moves for seat in seats}
    for seat, record in showing.shown.items():
        if record.fault and seat not in moved:
            yield Alert("reset", (seat,), record.fault)


def _impossible(showing: Showing, turn: Turn) -> Iterator[Alert]:
    # A tile that was moved or swapped would be counted twice.
    moved = {seat for seats in showing.moves for seat in seats}
    held = {
        seat: record.faces
        for seat, record in showing.shown.items()
        if (record.has_group or record.is_overdue) and not record.fault and seat not in moved
    }
    faces = sum(held.values(), Counter())
    if turn.was_reshuffled(faces):
        yield Alert("banker", (), "these tiles are not the second pile: check who banks")
        return
    for face, fault in find_surplus_faces((faces + turn.first_pile).elements()).items():
        across = ", counting the first pile" if turn.first_pile[face] else ""
        if holders := tuple(seat for seat in sorted(held) if face in held[seat]):
            yield Alert("impossible_tile", holders, fault + across)
