"""Taps on people, stakes and results."""

from dataclasses import replace
from fractions import Fraction

from paigow.common.errors import InputError
from paigow.rules.amounts import format_amount
from paigow.table.ledger.entry import Place, Ruling
from paigow.table.ledger.ledger import with_ruling
from paigow.table.rounds.alerts import WAS_VOIDED
from paigow.table.session.session import Session, Undo
from paigow.table.session.taps.common import (
    changeable_entry,
    combine_undos,
    confirm_round,
    restore_holds_on_undo,
    restore_on_undo,
)


def seat_player(session: Session, seat: str, typed: str | None, was: str | None) -> Undo:
    ledger = session.ledger
    name = None if typed is None else ledger.resolve_person(typed)
    if (now := ledger.coming.players.get(seat)) not in (was, name):
        raise InputError(f"someone else has just changed who sits at {seat}: look again")
    if now and not name and len(ledger.coming.players) <= 2:
        raise InputError("a round needs a banker and at least one player")
    undo = restore_on_undo(session.game, "seating")
    session.ledger = ledger.with_player(seat, name)
    session.game.seating[seat] = name is not None
    return undo


def set_stake(
    session: Session, label: str, place: Place, amount: Fraction, was: Fraction | None
) -> None:
    """`was` is the stake that the dealer was looking at, so two tablets cannot both add to it."""
    entry = changeable_entry(session, label)
    now = entry.wagers[place].amount if place in entry.wagers else Fraction()
    if was is not None and now not in (was, amount):
        raise InputError(f"that stake has just been changed to {format_amount(now)}: look again")
    is_playing = session.game.round_is_on_table
    if entry is session.ledger.coming:
        late = session.game.has_shown and not is_playing
    else:
        late = session.game.has_shown or not is_playing
    session.ledger = session.ledger.with_stake(label, place, amount, late=late)


def let_stand(session: Session, label: str, place: Place) -> None:
    entry = session.ledger.entry(label)
    if place not in entry.wagers or not entry.is_over_limit(entry.wagers[place].amount):
        raise InputError("that stake is not over the limit")
    wagers = {**entry.wagers, place: replace(entry.wagers[place], stands=True)}
    session.ledger = session.ledger.with_entry(replace(entry, wagers=wagers))


def rule_on_seat(session: Session, label: str, seat: str, ruling: Ruling | None) -> None:
    entry = session.ledger.entry(label)
    if entry is session.ledger.coming and ruling not in ("void", None):
        raise InputError(f"round {label} has not been shown, so a seat can only be voided")
    if entry.verdicts.get(seat) or entry.is_corrected:
        changeable_entry(session, label)
    session.ledger = session.ledger.with_entry(with_ruling(entry, seat, ruling))


def void_round(session: Session, label: str) -> Undo:
    """Whether the tiles are shuffled again is the house's choice, so who banks next is asked."""
    game, undos = session.game, [restore_holds_on_undo(session, WAS_VOIDED)]
    if label.isdecimal():
        changeable_entry(session, label)
        undos.append(confirm_round(session, int(label))[1])
    session.ledger = session.ledger.with_entry(replace(session.ledger.entry(label), is_void=True))
    if label.isdecimal() and game.table.rules.bank == "rotates":
        game.holds.add(WAS_VOIDED)
    return combine_undos(*undos)


def answer_sample(session: Session, label: str, *, right: bool) -> None:
    entry = session.ledger.entry(label)
    if entry.sample is None:
        raise InputError(f"round {label} was not drawn for checking")
    session.ledger = session.ledger.with_entry(replace(entry, sample="right" if right else "wrong"))


def set_sampling(session: Session, percent: int) -> Undo:
    undo = restore_on_undo(session, "sampled_percent")
    session.sampled_percent = percent
    return undo


def hand_over(session: Session, dealer: str) -> None:
    session.ledger = session.ledger.with_entry(replace(session.ledger.coming, dealer=dealer))


def set_limit(session: Session, limit: Fraction | None) -> None:
    session.ledger = session.ledger.with_entry(replace(session.ledger.coming, limit=limit))


def play_for(session: Session, *, money: bool) -> None:
    session.ledger = session.ledger.with_entry(replace(session.ledger.coming, for_money=money))
