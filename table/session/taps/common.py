"""Steps that several taps share."""

from copy import copy

from paigow.common.errors import InputError
from paigow.table.ledger.entry import LedgerEntry
from paigow.table.rounds.alerts import Alert
from paigow.table.rounds.round import Round
from paigow.table.session.session import Session, Undo


def restore_on_undo(holder: object, *names: str) -> Undo:
    kept = {name: copy(getattr(holder, name)) for name in names}

    def undo() -> None:
        for name, value in kept.items():
            setattr(holder, name, value)

    return undo


def combine_undos(*undos: Undo) -> Undo:
    def undo() -> None:
        for each in undos:
            each()

    return undo


def restore_holds_on_undo(session: Session, *alerts: Alert) -> Undo:
    """Of these alone, since the camera may raise another before the tap is undone."""
    game = session.game
    holders = [game.holds, *([game.latest.holds] if game.latest else [])]
    held = [holds.intersection(alerts) for holds in holders]

    def undo() -> None:
        for holds, were_held in zip(holders, held, strict=True):
            holds.difference_update(alerts)
            holds.update(were_held)

    return undo


def confirm_round(session: Session, number: int) -> tuple[Round, Undo]:
    check_uncorrected(session, str(number))
    game, last, named = session.game, session.game.latest, session.game.named
    was_vouched_for = bool(last and last.is_confirmed)
    played = game.confirm_round(number)
    session.sync()

    def undo() -> None:
        now = game.round_numbered(number)
        now.is_confirmed = played is last and was_vouched_for
        if played is not last and not now.showing.was_seen:
            game.latest, game.named = last, named

    return played, undo


def changeable_entry(session: Session, label: str) -> LedgerEntry:
    entry = session.ledger.entry(label)
    if entry is not session.ledger.coming and entry is not session.latest_entry:
        raise InputError(f"round {label} is not the latest, so it cannot be changed")
    check_uncorrected(session, label)
    return entry


def check_uncorrected(session: Session, label: str) -> None:
    entry = session.latest_entry
    if entry and entry.label == label and entry.is_corrected:
        raise InputError(f"a supervisor has corrected round {label}, so only they can change it")
