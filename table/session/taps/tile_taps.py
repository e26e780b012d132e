"""Taps that say what the tiles were."""

from paigow.common.errors import InputError
from paigow.rules import Tile
from paigow.rules.hands import Setting, check_one_set, tiles_of
from paigow.table.session.session import Desk, Undo
from paigow.table.session.taps.common import check_uncorrected, in_turn, vouch_for


def settle_tile(desk: Desk, number: int, seat: str, tile: int, face: Tile | None) -> Undo:
    check_uncorrected(desk, str(number))
    record = desk.game.seat_record(number, seat)
    undo = desk.game.numbered(number).showing.bookmark(seat)
    record.settle_tile(tile, face)
    return undo


def settle_groups(desk: Desk, number: int, seat: str, tiles: tuple[int, int]) -> Undo:
    check_uncorrected(desk, str(number))
    record = desk.game.seat_record(number, seat)
    undo = desk.game.numbered(number).showing.bookmark(seat)
    record.settle_groups(tiles)
    return undo


def enter_hand(desk: Desk, number: int, seat: str, setting: Setting) -> Undo:
    check_one_set({seat: tiles_of(setting)})
    played, unvouch = vouch_for(desk, number)
    undo = played.showing.bookmark(seat)
    played.showing.enter(seat, setting)
    return in_turn(undo, unvouch)


def rule_on_house_hand(desk: Desk, number: int, *, reset: bool) -> Undo:
    played = desk.game.numbered(number)
    for seat, house_way in played.house_departures(desk.game.table).items():
        if reset:
            return enter_hand(desk, number, seat, house_way)
        played.house_hand_stands = True
        return lambda: setattr(desk.game.numbered(number), "house_hand_stands", False)
    raise InputError("the house's hand needs no ruling")
