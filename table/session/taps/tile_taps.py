"""Taps that say what the tiles were."""

from paigow.common.errors import InputError
from paigow.rules import Tile
from paigow.rules.hands import Setting, check_fits_one_set, tiles_of
from paigow.table.session.session import Session, Undo
from paigow.table.session.taps.common import check_uncorrected, combine_undos, confirm_round


def settle_tile(session: Session, number: int, seat: str, tile: int, face: Tile | None) -> Undo:
    check_uncorrected(session, str(number))
    record = session.game.seat_record(number, seat)
    undo = session.game.round_numbered(number).showing.bookmark(seat)
    record.settle_tile(tile, face)
    return undo


def settle_groups(session: Session, number: int, seat: str, tiles: tuple[int, int]) -> Undo:
    check_uncorrected(session, str(number))
    record = session.game.seat_record(number, seat)
    undo = session.game.round_numbered(number).showing.bookmark(seat)
    record.settle_groups(tiles)
    return undo


def enter_hand(session: Session, number: int, seat: str, setting: Setting) -> Undo:
    check_fits_one_set({seat: tiles_of(setting)})
    played, unvouch = confirm_round(session, number)
    undo = played.showing.bookmark(seat)
    played.showing.enter(seat, setting)
    return combine_undos(undo, unvouch)


def rule_on_house_hand(session: Session, number: int, *, reset: bool) -> Undo:
    played = session.game.round_numbered(number)
    for seat, house_way in played.house_departures(session.game.table).items():
        if reset:
            return enter_hand(session, number, seat, house_way)
        played.house_hand_stands = True
        return lambda: setattr(session.game.round_numbered(number), "house_hand_stands", False)
    raise InputError("the house's hand needs no ruling")
