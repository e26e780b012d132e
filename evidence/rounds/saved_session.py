"""Saving a live table's session in its store, and resuming it after a restart."""

import json
import secrets
from dataclasses import replace
from typing import Literal, TypedDict, cast

from sqlalchemy import select

from paigow.common.errors import InputError
from paigow.common.json_types import JsonObject
from paigow.evidence.log import schema
from paigow.evidence.log.bodies import as_entry
from paigow.evidence.log.store import Store
from paigow.evidence.rounds.first_release import FirstSessionJson, upgrade_session
from paigow.evidence.rounds.ledgers import latest_entry_events
from paigow.table.layout.table import Table
from paigow.table.ledger.entry import LedgerEntry
from paigow.table.ledger.stored_entry import StoredEntryJson, restore_entry, store_entry
from paigow.table.rounds.phases import end_play
from paigow.table.session.saved_state import StoredHistoryJson, restore_history, store_history
from paigow.table.session.session import Session
from paigow.table.session.state import TableState
from paigow.table.session.step import Restart

VERSION: Literal[2] = 2


class SavedSessionJson(TypedDict):
    """Every version has `context`, `evening` and `coming`."""

    version: Literal[2]
    context: int  # the seq of the context that was in force
    evening: int
    coming: StoredEntryJson
    history: StoredHistoryJson
    tap_count: int
    source_position: JsonObject | None


def save_session(session: Session, context_seq: int) -> SavedSessionJson:
    """Return what a restart needs, beside the entries that the log holds."""
    history, ledger = session.undoable_history, session.state.ledger
    evening = history.states[0].ledger.evening
    logged = next(s.ledger for s in reversed(history.states) if s.ledger.evening == evening)
    return {
        "version": VERSION,
        "context": context_seq,
        "evening": ledger.evening,
        "coming": store_entry(ledger.coming),
        "history": store_history(history, logged.entries),
        "tap_count": session.tap_count,
        "source_position": session.source_position,
    }


def load_saved_session(store: Store) -> SavedSessionJson | None:
    """Read the session that a live table last saved, if one has used this store."""
    with store.reading() as connection:
        text = connection.scalar(select(schema.desk.c.state))
    saved = cast(SavedSessionJson, json.loads(text)) if text else None
    if saved and saved.get("version", 1) not in (1, VERSION):
        raise InputError(f"{store.folder}: a later paigow has used this store: upgrade this one")
    return saved


def load_logged_entries(store: Store, table: Table, evening: int) -> list[LedgerEntry]:
    events = latest_entry_events(store, evening)
    return [restore_entry(table, as_entry(event.fields)) for _, event in events if event.body]


def resume_session(
    store: Store, table: Table, saved: SavedSessionJson, next_number: int
) -> Session:
    """Fold the saved inputs over their snapshot. No round has `next_number` yet."""
    logged = load_logged_entries(store, table, saved["evening"])
    if "version" not in saved:
        state = upgrade_session(table, cast(FirstSessionJson, saved), logged)
        session = Session(replace(state, seed=secrets.randbits(32)))
    else:
        evening = saved["history"]["evening"]
        known = (
            logged if evening == saved["evening"] else load_logged_entries(store, table, evening)
        )
        session = Session(*restore_history(table, saved["history"], known))
        session.tap_count = saved["tap_count"]
        session.source_position = saved["source_position"]
    # A correction is logged before it is applied, so the server may have stopped in between.
    for entry in logged:
        if entry.is_corrected and _is_unapplied(session.state, entry):
            session.correct(entry)
    is_withdrawn = any(entry.label == str(next_number - 1) for entry in logged)
    if next_number - is_withdrawn > session.state.play.coming.number:
        session = _renumber(session, next_number)
    session.apply(Restart())
    session.take_events()  # they were all told before the restart
    return session


def _is_unapplied(state: TableState, entry: LedgerEntry) -> bool:
    if not state.ledger.has_played(entry.label):
        return False
    is_told = all(
        each.is_confirmed and all(each.hand(s).setting == hand for s, hand in entry.hands.items())
        for each in state.play.rounds
        if str(each.number) == entry.label
    )
    if state.ledger.entry(entry.label) != entry or not is_told:
        return True
    report = state.reports.get(int(entry.label)) if entry.label.isdecimal() else None
    return report is not None and report.banker.seat != entry.banker


def _renumber(session: Session, next_number: int) -> Session:
    """Go on after the rounds that a replay has stored meanwhile."""
    state = session.state
    play = end_play(state.table, state.play, state.time_s)
    play = replace(play, rounds=(), coming=replace(play.coming, number=next_number))
    ledger = replace(state.ledger, coming=replace(state.ledger.coming, label=str(next_number)))
    renumbered = Session(replace(state, play=play, ledger=ledger, reports={}))
    renumbered.source_position = session.source_position
    return renumbered
