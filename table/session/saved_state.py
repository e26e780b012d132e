"""A desk's state as it is stored, so that play resumes after a restart."""

from collections import Counter
from collections.abc import Sequence
from typing import TypedDict

from paigow.rules import Hand, Tile
from paigow.rules.hands import format_setting
from paigow.table.layout.table import Table
from paigow.table.ledger.entry import LedgerEntry
from paigow.table.ledger.ledger import Ledger
from paigow.table.ledger.stored_entry import (
    StoredEntryJson,
    restore_alert,
    restore_entry,
    restore_hands,
    store_entry,
)
from paigow.table.rounds.alerts import AlertJson
from paigow.table.rounds.bank import Turn
from paigow.table.rounds.dice_and_bets import DiceAndBets
from paigow.table.rounds.round import Round
from paigow.table.rounds.showing import Showing
from paigow.table.session.session import Session


class _TurnJson(TypedDict):
    banker: str
    pile: int
    shuffles: int
    co_bank: bool
    first_pile: list[str]
    players: list[str]


class _SeatJson(TypedDict):
    first: str | None
    doubt: str
    fault: str
    ruled: bool
    met_the_banker: bool


class _RoundJson(TypedDict):
    number: int
    is_over: bool
    turn: _TurnJson
    holds: list[AlertJson]
    dice: Sequence[int]
    late_bets: list[str]
    house_hand_stands: bool
    was_seen: bool
    moves: list[list[str]]
    hands: dict[str, str]
    seats: dict[str, _SeatJson]
    is_booked: bool


class SavedSessionJson(TypedDict):
    evening: int
    coming: StoredEntryJson
    number: int
    named: _TurnJson | None
    seating: dict[str, bool]
    holds: list[AlertJson]
    is_paused: bool
    sampled_percent: int
    latest: _RoundJson | None


def store_session(session: Session) -> SavedSessionJson:
    game, latest = session.game, session.game.latest
    counted = latest if latest and latest.counts else None
    upcoming = game.named or (latest.turn if latest and not counted else None)
    return {
        "evening": session.ledger.evening,
        "coming": store_entry(session.ledger.coming),
        "number": counted.number + 1 if counted else latest.number if latest else game.first_number,
        "named": _store_turn(upcoming) if upcoming else None,
        "seating": game.seating.copy(),
        "holds": [hold.to_json() for hold in sorted(game.holds, key=str)],
        "is_paused": game.is_paused,
        "sampled_percent": session.sampled_percent,
        "latest": _store_round(counted, bool(session.latest_entry)) if counted else None,
    }


def resume_session(
    table: Table, stored: SavedSessionJson, entries: Sequence[LedgerEntry], next_number: int
) -> Session:
    """`next_number` is later than the desk's own if other rounds have been stored since."""
    # A round that had not yet come to count is played again under its number.
    entries = [entry for entry in entries if entry.label != str(stored["number"])]
    moved_on = next_number > stored["number"] + (stored["coming"]["label"] != str(stored["number"]))
    session = Session(table, first_number=next_number if moved_on else stored["number"])
    game = session.game
    session.ledger = Ledger.from_entries(
        stored["evening"], restore_entry(table, stored["coming"]), entries
    )
    session.sampled_percent, game.is_paused = stored["sampled_percent"], stored["is_paused"]
    game.seating, game.holds = stored["seating"], set(map(restore_alert, stored["holds"]))
    game.named = _restore_turn(stored["named"]) if stored["named"] else None
    if latest := stored["latest"]:
        game.latest = _restore_round(table, latest)
        if moved_on:
            game.named, game.latest = game.turn, None
        else:
            is_booked = latest["is_booked"] and any(
                p.label == str(latest["number"]) for p in entries
            )
            session.resume_round(game.latest, is_booked=is_booked)
    session.sync()
    session.take_events()  # it was all told before the restart
    return session


def _store_turn(turn: Turn) -> _TurnJson:
    return {
        "banker": turn.banker,
        "pile": turn.pile,
        "shuffles": turn.shuffles,
        "co_bank": turn.co_bank,
        "first_pile": sorted(map(str, turn.first_pile.elements())),
        "players": sorted(turn.players),
    }


def _restore_turn(stored: _TurnJson) -> Turn:
    return Turn(
        banker=stored["banker"],
        pile=stored["pile"],
        shuffles=stored["shuffles"],
        co_bank=stored["co_bank"],
        first_pile=Counter(map(Tile.parse, stored["first_pile"])),
        players=frozenset(stored["players"]),
    )


def _store_round(played: Round, is_booked: bool) -> _RoundJson:
    shown, showing, banker = played.showing.shown, played.showing, played.turn.banker
    return {
        "number": played.number,
        "is_over": played.is_over,
        "turn": _store_turn(played.turn),
        "holds": [hold.to_json() for hold in sorted(played.holds, key=str)],
        "dice": played.dice_and_bets.dice,
        "late_bets": played.late_bets,
        "house_hand_stands": played.house_hand_stands,
        "was_seen": showing.was_seen,
        "moves": [[*seats, str(face)] for seats, face in showing.moves.items()],
        "hands": {
            seat: format_setting(each.setting) for seat, each in shown.items() if each.setting
        },
        "seats": {
            seat: {
                "first": str(record.first) if record.first else None,
                "doubt": record.reading.doubt,
                "fault": record.fault,
                "ruled": record.ruled,
                "met_the_banker": showing.were_together(seat, banker),
            }
            for seat, record in shown.items()
        },
        "is_booked": is_booked,
    }


def _restore_round(table: Table, stored: _RoundJson) -> Round:
    """As one that is over. If its tiles still lie there, the game finds it to be the same."""
    showing, dice_and_bets, turn = (
        Showing(table.rules),
        DiceAndBets(table.rules),
        _restore_turn(stored["turn"]),
    )
    hands = restore_hands(table, stored["hands"])
    met = [seat for seat, each in stored["seats"].items() if each["met_the_banker"]]
    for seat, each in stored["seats"].items():
        record = showing.recall(seat, met if seat in met else ())
        first = Hand.parse(each["first"]) if each["first"] else None
        record.recall(hands.get(seat), first, each["doubt"], was_seen=stored["was_seen"])
        record.fault, record.ruled = each["fault"], each["ruled"]
    showing.moves = {(source, to): Tile.parse(face) for source, to, face in stored["moves"]}
    dice_and_bets.dice = tuple(stored["dice"])
    holds = set(map(restore_alert, stored["holds"]))
    return Round(
        *(stored["number"], 0, turn, showing, dice_and_bets, holds, 0.0),
        is_over=True,
        lying=set(stored["seats"]),
        is_confirmed=True,
        house_hand_stands=stored["house_hand_stands"],
        earlier_late_bets=tuple(stored["late_bets"]),
    )
