"""Steps that several taps share."""

from copy import copy

from paigow.common.errors import InputError
from paigow.table.ledger.entry import Page
from paigow.table.rounds.alerts import Alert
from paigow.table.rounds.round import Round
from paigow.table.session.session import Desk, Undo


def keeping(holder: object, *names: str) -> Undo:
    kept = {name: copy(getattr(holder, name)) for name in names}

    def undo() -> None:
        for name, value in kept.items():
            setattr(holder, name, value)

    return undo


def in_turn(*undos: Undo) -> Undo:
    def undo() -> None:
        for each in undos:
            each()

    return undo


def keeping_holds(desk: Desk, *alerts: Alert) -> Undo:
    """Of these alone, since the camera may raise another before the tap is undone."""
    game = desk.game
    holders = [game.holds, *([game.latest.holds] if game.latest else [])]
    held = [holds.intersection(alerts) for holds in holders]

    def undo() -> None:
        for holds, were_held in zip(holders, held, strict=True):
            holds.difference_update(alerts)
            holds.update(were_held)

    return undo


def vouch_for(desk: Desk, number: int) -> tuple[Round, Undo]:
    check_uncorrected(desk, str(number))
    game, last, named = desk.game, desk.game.latest, desk.game.named
    was_vouched_for = bool(last and last.is_vouched_for)
    played = game.vouch_for(number)
    desk.catch_up()

    def undo() -> None:
        now = game.numbered(number)
        now.is_vouched_for = played is last and was_vouched_for
        if played is not last and not now.showing.was_seen:
            game.latest, game.named = last, named

    return played, undo


def open_page(desk: Desk, label: str) -> Page:
    page = desk.book.page(label)
    if page is not desk.book.coming and page is not desk.latest_page:
        raise InputError(f"round {label} is not the latest, so it cannot be changed")
    check_uncorrected(desk, label)
    return page


def check_uncorrected(desk: Desk, label: str) -> None:
    page = desk.latest_page
    if page and page.label == label and page.is_corrected:
        raise InputError(f"a supervisor has corrected round {label}, so only they can change it")
