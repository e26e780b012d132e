"""Taps that steer the course of play."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from paigow.rules.play.deal import dealing_order
from paigow.table.ledger.corrections import check_banker
from paigow.table.ledger.entry import Place, Ruling
from paigow.table.ledger.ledger import Book, with_stake
from paigow.table.rounds.alerts import BANKER_DOUBTS, CAMERA_MOVED, MAY_HAVE_MISSED
from paigow.table.session.session import Desk, Undo
from paigow.table.session.taps.common import check_uncorrected, in_turn, keeping, keeping_holds


def name_banker(desk: Desk, number: int | None, seat: str, pile: int, *, co_bank: bool) -> Undo:
    game, page = desk.game, desk.book.coming if number is None else desk.book.page(str(number))
    check_uncorrected(desk, page.label)
    check_banker(page, seat, co_bank=co_bank)
    undos = [keeping(game, "named"), keeping_holds(desk, *BANKER_DOUBTS)]
    if number is not None:
        turn = game.numbered(number).turn
        undos.append(lambda: setattr(game.numbered(number), "turn", turn))
    game.name_banker(seat, pile, number, co_bank=co_bank)
    return in_turn(*undos)


def confirm_seats(desk: Desk) -> Undo:
    undo = keeping_holds(desk, CAMERA_MOVED)
    desk.game.lift(CAMERA_MOVED)
    return undo


def give_dice(desk: Desk, number: int, dice: Sequence[int]) -> Undo:
    game = desk.game
    dealing_order(game.table.rules, game.table.seat_names, dice)
    is_next = number == game.coming_number and not game.round_is_on_table
    prelude = game.prelude if is_next else game.numbered(number).prelude
    undo = keeping(prelude, "dice", "dice_are_unsure")
    prelude.dice, prelude.dice_are_unsure = tuple(sorted(dice)), False
    return undo


def pause(desk: Desk, *, paused: bool) -> Undo:
    undo = keeping(desk.game, "is_paused")
    desk.game.is_paused = paused
    return undo


def check_set(desk: Desk, *, asked: bool) -> Undo:
    undo = keeping(desk.game.opening, "is_asked")
    desk.game.opening.is_asked = asked
    return undo


def enter_missed_round(
    desk: Desk, banker: str, results: Mapping[str, Ruling], stakes: Mapping[Place, Fraction]
) -> Undo:
    """Its tiles are gone, so it stands on the dealer's word. Who banks now is then asked."""
    game, book = desk.game, desk.book
    following = (desk.latest_page if game.round_is_on_table else None) or book.coming
    check_banker(following, banker, co_bank=False)
    rulings = {seat: result for seat, result in results.items() if seat != banker}
    page = replace(following.carried_over(), banker=banker, rulings=rulings)
    for place, amount in stakes.items():
        page = with_stake(page, place, amount, late=False)
    desk.book = book.with_missed(page, following.label, desk.is_label_taken)
    undo = keeping_holds(desk, MAY_HAVE_MISSED)
    if game.table.rules.bank == "rotates":
        game.hold(MAY_HAVE_MISSED)
    return undo


def end_evening(desk: Desk) -> Undo:
    game = desk.game
    undo = in_turn(keeping(desk, "closed_serial"), keeping(game, "seating"))
    coming = desk.book.coming
    fresh = replace(
        Book.opened(game.table).coming, dealer=coming.dealer, for_money=coming.for_money
    )
    desk.book, game.seating = Book(fresh, evening=desk.next_evening()), {}
    desk.closed_serial = game.latest.serial if game.latest else -1
    return undo
