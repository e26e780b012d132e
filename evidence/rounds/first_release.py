"""Reading the saved session of version 1, which held no inputs and no version."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypedDict

from paigow.rules import Tile
from paigow.rules.play.bank import Turn
from paigow.table.layout.table import Table
from paigow.table.ledger.entry import LedgerEntry
from paigow.table.ledger.ledger import Ledger
from paigow.table.ledger.stored_entry import StoredEntryJson, restore_entry, restore_hands
from paigow.table.reasons import Reason
from paigow.table.rounds.alerts import AlertJson
from paigow.table.rounds.banker import count_after, first_count
from paigow.table.rounds.phases import GAP
from paigow.table.rounds.state import (
    Count,
    DiceAndBets,
    NamedBanker,
    Phase,
    Play,
    Round,
    SeatHand,
    Spent,
)
from paigow.table.session.saved_state import with_reports
from paigow.table.session.state import TableState
from paigow.table.tracking.seat_reading import SeatReading


class _TurnJson(TypedDict):
    banker: str
    pile: int
    shuffles: int
    co_bank: bool
    first_pile: list[str]
    players: list[str]


class _SeatJson(TypedDict):
    doubt: str
    fault: str
    ruled: bool
    met_the_banker: bool


class _RoundJson(TypedDict):
    number: int
    turn: _TurnJson
    holds: list[AlertJson]
    dice: list[int]
    late_bets: list[str]
    house_hand_stands: bool
    hands: dict[str, str]
    seats: dict[str, _SeatJson]


class FirstSessionJson(TypedDict):
    evening: int
    coming: StoredEntryJson
    number: int
    named: _TurnJson | None
    seating: dict[str, bool]
    holds: list[AlertJson]
    is_paused: bool
    sampled_percent: int
    latest: _RoundJson | None


def upgrade_session(
    table: Table, stored: FirstSessionJson, entries: Sequence[LedgerEntry]
) -> TableState:
    """Return the state that the first release left, with the same verdicts and the same count."""
    latest = _upgrade_round(table, stored["latest"]) if stored["latest"] else None
    holds = {hold["kind"] for hold in stored["holds"]}
    count = count_after(table, latest) if latest else first_count(table)
    named = None
    if turn := stored["named"]:
        count = _count_at(table, turn)
        named = NamedBanker(turn["banker"], turn["pile"], True) if turn["co_bank"] else None
    coming = Round(
        number=stored["number"],
        count=count,
        named=named,
        seating=stored["seating"],
        lapse=GAP if "banker" in holds else None,
    )
    shown = latest.shown.values() if latest else ()
    play = Play(
        coming=coming,
        rounds=(latest,) if latest else (),
        spent=Spent(tuple(tuple(hand.faces.elements()) for hand in shown)),
        interlude=Phase.PAUSED if stored["is_paused"] else None,
        camera_pose=int("camera_moved" in holds),
    )
    # A round that had not yet come to count is played again under its number.
    entries = [entry for entry in entries if entry.label != str(coming.number)]
    coming_entry = replace(restore_entry(table, stored["coming"]), label=str(coming.number))
    ledger = Ledger.from_entries(stored["evening"], coming_entry, entries)
    return with_reports(TableState(table, play, ledger, sampled_percent=stored["sampled_percent"]))


def _count_at(table: Table, turn: _TurnJson) -> Count:
    rounds_banked = turn["shuffles"] * table.rules.piles + turn["pile"] - 1
    players = frozenset(turn["players"])
    return Count(
        first_turn=Turn(table.seat_names.index(turn["banker"]), turn["pile"], rounds_banked),
        last_faces=tuple(map(Tile.parse, turn["first_pile"])),
        played=players,
        steady=players,
    )


def _upgrade_round(table: Table, stored: _RoundJson) -> Round:
    turn = stored["turn"]
    holds = {hold["kind"] for hold in stored["holds"]}
    settings = restore_hands(table, stored["hands"])
    met = frozenset(seat for seat, each in stored["seats"].items() if each["met_the_banker"])
    hands = {}
    for seat, each in stored["seats"].items():
        setting = None if each["fault"] else settings.get(seat)
        doubt = None if setting else Reason("text", {"text": each["fault"] or each["doubt"]})
        hands[seat] = SeatHand(
            lies="gone",
            reading=SeatReading(setting=setting, doubt=doubt),
            open_s=0.0 if setting or each["fault"] else None,
            is_overdue=not setting,
            is_laid=True,
            camera_pose=int("camera_moved" in holds),
            met=met - {seat} if seat in met else frozenset(),
            final_s=0.0 if setting else None,
            tiles_basis="told" if each["ruled"] else "seen",
            fault=doubt if each["fault"] else None,
        )
    is_held = "banker" in holds
    return Round(
        number=stored["number"],
        count=_count_at(table, turn),
        phase=Phase.OVER,
        hands=hands,
        dice_and_bets=DiceAndBets(
            dice=tuple(stored["dice"]), earlier_late_bets=tuple(stored["late_bets"])
        ),
        named=None
        if is_held
        else NamedBanker(turn["banker"], turn["pile"], turn["co_bank"], "assumed"),
        lapse=GAP if is_held else None,
        is_confirmed=True,
        house_hand_stands=stored["house_hand_stands"],
    )
