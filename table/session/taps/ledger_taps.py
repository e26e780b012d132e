"""Taps on people, stakes and results."""

from dataclasses import replace
from fractions import Fraction

from paigow.common.errors import InputError
from paigow.rules.amounts import amount_text
from paigow.table.ledger.entry import Place, Ruling
from paigow.table.ledger.ledger import with_ruling
from paigow.table.rounds.alerts import WAS_VOIDED
from paigow.table.session.session import Desk, Undo
from paigow.table.session.taps.common import in_turn, keeping, keeping_holds, open_page, vouch_for


def seat_player(desk: Desk, seat: str, typed: str | None, was: str | None) -> Undo:
    book = desk.book
    name = None if typed is None else book.person(typed)
    if (now := book.coming.players.get(seat)) not in (was, name):
        raise InputError(f"someone else has just changed who sits at {seat}: look again")
    if now and not name and len(book.coming.players) <= 2:
        raise InputError("a round needs a banker and at least one player")
    undo = keeping(desk.game, "seating")
    desk.book = book.seated(seat, name)
    desk.game.seating[seat] = name is not None
    return undo


def stake(desk: Desk, label: str, place: Place, amount: Fraction, was: Fraction | None) -> None:
    """`was` is the stake that the dealer was looking at, so two tablets cannot both add to it."""
    page = open_page(desk, label)
    now = page.wagers[place].amount if place in page.wagers else Fraction()
    if was is not None and now not in (was, amount):
        raise InputError(f"that stake has just been changed to {amount_text(now)}: look again")
    is_playing = desk.game.round_is_on_table
    if page is desk.book.coming:
        late = desk.game.has_shown and not is_playing
    else:
        late = desk.game.has_shown or not is_playing
    desk.book = desk.book.staked(label, place, amount, late=late)


def let_stand(desk: Desk, label: str, place: Place) -> None:
    page = desk.book.page(label)
    if place not in page.wagers or not page.is_over_limit(page.wagers[place].amount):
        raise InputError("that stake is not over the limit")
    wagers = {**page.wagers, place: replace(page.wagers[place], stands=True)}
    desk.book = desk.book.with_page(replace(page, wagers=wagers))


def rule_on_seat(desk: Desk, label: str, seat: str, ruling: Ruling | None) -> None:
    page = desk.book.page(label)
    if page is desk.book.coming and ruling not in ("void", None):
        raise InputError(f"round {label} has not been shown, so a seat can only be voided")
    if page.verdicts.get(seat) or page.is_corrected:
        open_page(desk, label)
    desk.book = desk.book.with_page(with_ruling(page, seat, ruling))


def void_round(desk: Desk, label: str) -> Undo:
    """Whether the tiles are shuffled again is the house's choice, so who banks next is asked."""
    game, undos = desk.game, [keeping_holds(desk, WAS_VOIDED)]
    if label.isdecimal():
        open_page(desk, label)
        undos.append(vouch_for(desk, int(label))[1])
    desk.book = desk.book.with_page(replace(desk.book.page(label), is_void=True))
    if label.isdecimal() and game.table.rules.bank == "rotates":
        game.holds.add(WAS_VOIDED)
    return in_turn(*undos)


def answer_sample(desk: Desk, label: str, *, right: bool) -> None:
    page = desk.book.page(label)
    if page.sample is None:
        raise InputError(f"round {label} was not drawn for checking")
    desk.book = desk.book.with_page(replace(page, sample="right" if right else "wrong"))


def sample(desk: Desk, percent: int) -> Undo:
    undo = keeping(desk, "sampled_percent")
    desk.sampled_percent = percent
    return undo


def hand_over(desk: Desk, dealer: str) -> None:
    desk.book = desk.book.with_page(replace(desk.book.coming, dealer=dealer))


def set_limit(desk: Desk, limit: Fraction | None) -> None:
    desk.book = desk.book.with_page(replace(desk.book.coming, limit=limit))


def play_for(desk: Desk, *, money: bool) -> None:
    desk.book = desk.book.with_page(replace(desk.book.coming, for_money=money))
