"""A desk's state as it is stored, so that play resumes after a restart."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from paigow.common.toml_files import Json
from paigow.rules import Hand, Tile
from paigow.rules.hands import setting_text
from paigow.table.layout.table import Table
from paigow.table.ledger.entry import Page
from paigow.table.ledger.ledger import Book
from paigow.table.ledger.stored_entry import restore_alert, restore_hands, restore_page, store_page
from paigow.table.rounds.bank import Turn
from paigow.table.rounds.dice_and_bets import Prelude
from paigow.table.rounds.round import Round
from paigow.table.rounds.showing import Showing
from paigow.table.session.session import Desk


def store_desk(desk: Desk) -> Json:
    game, latest = desk.game, desk.game.latest
    counted = latest if latest and latest.counts else None
    upcoming = game.named or (latest.turn if latest and not counted else None)
    return {
        "evening": desk.book.evening,
        "coming": store_page(desk.book.coming),
        "number": counted.number + 1 if counted else latest.number if latest else game.first_number,
        "named": upcoming and _store_turn(upcoming),
        "seating": game.seating.copy(),
        "holds": [hold.to_json() for hold in sorted(game.holds, key=str)],
        "is_paused": game.is_paused,
        "sampled_percent": desk.sampled_percent,
        "latest": counted and _store_round(counted) | {"is_booked": bool(desk.latest_page)},
    }


def resume_desk(table: Table, stored: Json, pages: Sequence[Page], next_number: int) -> Desk:
    """`next_number` is later than the desk's own if other rounds have been stored since."""
    # A round that had not yet come to count is played again under its number.
    pages = [page for page in pages if page.label != str(stored["number"])]
    moved_on = next_number > stored["number"] + (stored["coming"]["label"] != str(stored["number"]))
    desk = Desk(table, first_number=next_number if moved_on else stored["number"])
    game = desk.game
    desk.book = Book.of(stored["evening"], restore_page(table, stored["coming"]), pages)
    desk.sampled_percent, game.is_paused = stored["sampled_percent"], stored["is_paused"]
    game.seating, game.holds = stored["seating"], set(map(restore_alert, stored["holds"]))
    game.named = stored["named"] and _restore_turn(stored["named"])
    if latest := stored["latest"]:
        game.latest = _restore_round(table, latest)
        if moved_on:
            game.named, game.latest = game.turn, None
        else:
            is_booked = latest["is_booked"] and any(p.label == str(latest["number"]) for p in pages)
            desk.take_up(game.latest, is_booked=is_booked)
    desk.catch_up()
    desk.news()  # it was all told before the restart
    return desk


def _store_turn(turn: Turn) -> Json:
    plain = {key: getattr(turn, key) for key in ("banker", "pile", "shuffles", "co_bank")}
    first_pile = sorted(map(str, turn.first_pile.elements()))
    return plain | {"first_pile": first_pile, "players": sorted(turn.players)}


def _restore_turn(stored: Json) -> Turn:
    first_pile = Counter(map(Tile.parse, stored["first_pile"]))
    return replace(Turn(**stored), first_pile=first_pile, players=frozenset(stored["players"]))


def _store_round(played: Round) -> Json:
    shown, showing, banker = played.showing.shown, played.showing, played.turn.banker
    return {
        "number": played.number,
        "is_over": played.is_over,
        "turn": _store_turn(played.turn),
        "holds": [hold.to_json() for hold in sorted(played.holds, key=str)],
        "dice": played.prelude.dice,
        "late_bets": played.late_bets,
        "house_hand_stands": played.house_hand_stands,
        "was_seen": showing.was_seen,
        "moves": [[*seats, str(face)] for seats, face in showing.moves.items()],
        "hands": {seat: setting_text(each.setting) for seat, each in shown.items() if each.setting},
        "seats": {
            seat: {
                "first": record.first and str(record.first),
                "doubt": record.reading.doubt,
                "fault": record.fault,
                "ruled": record.ruled,
                "met_the_banker": showing.were_together(seat, banker),
            }
            for seat, record in shown.items()
        },
    }


def _restore_round(table: Table, stored: Json) -> Round:
    """As one that is over. If its tiles still lie there, the game finds it to be the same."""
    showing, prelude, turn = (
        Showing(table.rules),
        Prelude(table.rules),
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
    prelude.dice = tuple(stored["dice"])
    holds = set(map(restore_alert, stored["holds"]))
    return Round(
        *(stored["number"], 0, turn, showing, prelude, holds, 0.0),
        is_over=True,
        lying=set(stored["seats"]),
        is_vouched_for=True,
        house_hand_stands=stored["house_hand_stands"],
        earlier_late_bets=tuple(stored["late_bets"]),
    )
