"""Taps that steer the course of play."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from paigow.rules.play.deal import dealing_order
from paigow.table.ledger.corrections import check_banker
from paigow.table.ledger.entry import Place, Ruling
from paigow.table.ledger.ledger import Ledger, with_stake
from paigow.table.rounds.alerts import BANKER_DOUBTS, CAMERA_MOVED, MAY_HAVE_MISSED
from paigow.table.session.session import Session, Undo
from paigow.table.session.taps.common import (
    check_uncorrected,
    combine_undos,
    restore_holds_on_undo,
    restore_on_undo,
)


def name_banker(
    session: Session, number: int | None, seat: str, pile: int, *, co_bank: bool
) -> Undo:
    game, entry = (
        session.game,
        session.ledger.coming if number is None else session.ledger.entry(str(number)),
    )
    check_uncorrected(session, entry.label)
    check_banker(entry, seat, co_bank=co_bank)
    undos = [restore_on_undo(game, "named"), restore_holds_on_undo(session, *BANKER_DOUBTS)]
    if number is not None:
        turn = game.round_numbered(number).turn
        undos.append(lambda: setattr(game.round_numbered(number), "turn", turn))
    game.name_banker(seat, pile, number, co_bank=co_bank)
    return combine_undos(*undos)


def confirm_seats(session: Session) -> Undo:
    undo = restore_holds_on_undo(session, CAMERA_MOVED)
    session.game.lift(CAMERA_MOVED)
    return undo


def give_dice(session: Session, number: int, dice: Sequence[int]) -> Undo:
    game = session.game
    dealing_order(game.table.rules, game.table.seat_names, dice)
    is_next = number == game.coming_number and not game.round_is_on_table
    dice_and_bets = game.dice_and_bets if is_next else game.round_numbered(number).dice_and_bets
    undo = restore_on_undo(dice_and_bets, "dice", "dice_are_unsure")
    dice_and_bets.dice, dice_and_bets.dice_are_unsure = tuple(sorted(dice)), False
    return undo


def pause(session: Session, *, paused: bool) -> Undo:
    undo = restore_on_undo(session.game, "is_paused")
    session.game.is_paused = paused
    return undo


def check_set(session: Session, *, asked: bool) -> Undo:
    undo = restore_on_undo(session.game.set_check, "is_asked")
    session.game.set_check.is_asked = asked
    return undo


def enter_missed_round(
    session: Session, banker: str, results: Mapping[str, Ruling], stakes: Mapping[Place, Fraction]
) -> Undo:
    """Its tiles are gone, so it stands on the dealer's word. Who banks now is then asked."""
    game, ledger = session.game, session.ledger
    following = (session.latest_entry if game.round_is_on_table else None) or ledger.coming
    check_banker(following, banker, co_bank=False)
    rulings = {seat: result for seat, result in results.items() if seat != banker}
    entry = replace(following.carry_over(), banker=banker, rulings=rulings)
    for place, amount in stakes.items():
        entry = with_stake(entry, place, amount, late=False)
    session.ledger = ledger.with_missed(entry, following.label, session.is_label_taken)
    undo = restore_holds_on_undo(session, MAY_HAVE_MISSED)
    if game.table.rules.bank == "rotates":
        game.hold(MAY_HAVE_MISSED)
    return undo


def end_evening(session: Session) -> Undo:
    game = session.game
    undo = combine_undos(
        restore_on_undo(session, "closed_serial"), restore_on_undo(game, "seating")
    )
    coming = session.ledger.coming
    fresh = replace(Ledger.new(game.table).coming, dealer=coming.dealer, for_money=coming.for_money)
    session.ledger, game.seating = Ledger(fresh, evening=session.next_evening()), {}
    session.closed_serial = game.latest.serial if game.latest else -1
    return undo
