"""Logging a session's events before they are shown, and resuming play after a restart."""

import math
import secrets
import time
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from typing import TypedDict

from paigow.common.errors import InputError
from paigow.evidence.log.bodies import GapJson, LoggedEntryJson, as_context, as_entry
from paigow.evidence.log.chain import NO_ROUND, LoggedEvent, PendingEvent
from paigow.evidence.log.store import Store
from paigow.evidence.log.store_reader import ALIVE_FILE
from paigow.evidence.rounds.contexts import build_context, is_same_game
from paigow.evidence.rounds.ledgers import (
    last_round_and_evening,
)
from paigow.evidence.rounds.saved_session import (
    SavedSessionJson,
    load_logged_entries,
    load_saved_session,
    resume_session,
    save_session,
)
from paigow.table.layout.table import Table
from paigow.table.ledger.entry import LedgerEntry
from paigow.table.ledger.ledger import Ledger
from paigow.table.ledger.stored_entry import store_entry
from paigow.table.session.events import Event
from paigow.table.session.session import Session
from paigow.table.session.state import TableState

_RETRY_S = 2.0  # after a write has failed, before the next is tried
_MAX_WAITING_EVENTS = 5000  # held in memory while the log cannot be written
_MAX_GAPS_SHOWN = 20  # rounds, in the table's state
_ALIVE_INTERVAL_S = 2.0  # between touches of the store's ALIVE_FILE


class RecorderStatusJson(TypedDict):
    trouble: str | None
    unrecorded: list[str]  # the labels of the latest rounds with gaps


class Recorder:
    """Keeps a store in step with a session: its events, its ledger and its saved state.

    One that is not `live` replays a recording, and leaves a live table's saved state alone.
    """

    def __init__(self, store: Store, models: dict[str, str], *, live: bool = True) -> None:
        self.store = store
        self.models = models
        self.log_error = ""
        self.media_error = ""
        self.unrecorded: deque[str] = deque(maxlen=_MAX_WAITING_EVENTS)  # this run's gapped rounds
        self._live = live
        self._failed_s = -math.inf
        self._marked_alive_s = -math.inf
        # What is still to be logged.
        self._waiting: deque[PendingEvent] = deque(maxlen=_MAX_WAITING_EVENTS)
        self._waiting_gaps: deque[PendingEvent] = deque(maxlen=_MAX_WAITING_EVENTS)
        # What the store is known to hold.
        self._logged_context: tuple[Table, int] | None = None  # a table, and its context's seq
        self._logged_ledger: Ledger | None = None
        self._logged_entries: dict[int, dict[str, LedgerEntry]] = {}  # by evening and label
        self._saved_state: TableState | None = None
        self._log_may_differ = False  # from `_logged_ledger`, after a commit that came late

    def to_json(self) -> RecorderStatusJson:
        return {
            "trouble": self.log_error or self.media_error or None,
            "unrecorded": list(self.unrecorded)[-_MAX_GAPS_SHOWN:],
        }

    def open_session(self, table: Table) -> Session:
        """Resume the saved session if it is of the same game, or else begin a new evening."""
        last_number, last_evening = last_round_and_evening(self.store)
        saved = load_saved_session(self.store)
        if saved and self._can_resume(saved, table):
            session = self._resume(table, saved, last_number + 1)
        else:
            evening = max(last_evening, saved["evening"] if saved else 0) + 1
            state = TableState.new(
                table, first_number=last_number + 1, evening=evening, seed=secrets.randbits(32)
            )
            session = Session(state)
        self._logged_ledger = None

        def next_evening() -> int:
            _, stored_evening = last_round_and_evening(self.store)
            return max(stored_evening, session.state.ledger.evening) + 1

        session.next_evening = next_evening
        session.is_label_taken = lambda label: self.store.latest_event(label, "page") is not None
        return session

    def _can_resume(self, saved: SavedSessionJson, table: Table) -> bool:
        context = as_context(self.store.event_at(saved["context"]).fields)
        if not (self._live and context):
            return False
        return is_same_game(context, build_context(table, self.models))

    def _resume(self, table: Table, saved: SavedSessionJson, next_number: int) -> Session:
        session = resume_session(self.store, table, saved, next_number)
        logged = load_logged_entries(self.store, table, saved["evening"])
        self._logged_entries = {saved["evening"]: _by_label(logged)}
        current = session.state.play.current
        if current.is_on_table:
            self.note_gap(str(current.number), "the server stopped during the round")
        session.unwatched_s = self._seconds_since_alive()
        return session

    def _seconds_since_alive(self) -> float:
        try:
            return time.time() - (self.store.folder / ALIVE_FILE).stat().st_mtime
        except OSError:
            return math.inf

    def mark_alive(self) -> None:
        """Note that the table is watched, so that a restart can tell for how long it was not."""
        if time.monotonic() - self._marked_alive_s >= _ALIVE_INTERVAL_S:
            self._marked_alive_s = time.monotonic()
            with suppress(OSError):
                (self.store.folder / ALIVE_FILE).touch()

    def record(self, session: Session, events: Sequence[Event]) -> list[Event]:
        """Log the events, and whatever has changed in the session.

        Return the events as they may now be shown: each with its `seq`, or marked `unrecorded`.
        """
        now_us = self.store.now_us()
        for event in events:
            self._waiting.append(PendingEvent(_label_of(event), event.kind, event.fields, now_us))
        logged = self._flush(session)
        if logged is None:
            for label in {_label_of(event) for event in events}:
                self.note_gap(label, self.log_error)
            return [Event(event.kind, {**event.fields, "unrecorded": True}) for event in events]
        newest = logged[len(logged) - len(events) :]
        return [
            Event(event.kind, {**event.fields, "seq": signed.seq})
            for event, signed in zip(events, newest, strict=False)
        ]

    def note_gap(self, label: str, cause: str) -> None:
        """Note, once for a round, that some of its evidence was not kept when it should be."""
        if label not in self.unrecorded:
            self.unrecorded.append(label)
            gap = PendingEvent(label, "gap", GapJson(cause=cause), self.store.now_us())
            self._waiting_gaps.append(gap)

    def _flush(self, session: Session) -> list[LoggedEvent] | None:
        """Write all that is due, with the waiting events last. Return None if it cannot be."""
        if time.monotonic() - self._failed_s < _RETRY_S:
            return None
        ledger = session.state.ledger
        logged = []
        try:
            self._discount_late_commits()
            has_changed = self._log_may_differ or ledger is not self._logged_ledger
            gaps = list(self._waiting_gaps)  # other threads may add more meanwhile
            context_seq = self.context_seq(session.state.table)
            is_unsaved = self._live and (
                bool(self._waiting) or session.state is not self._saved_state
            )
            changes = self._ledger_changes(ledger, context_seq) if has_changed else []
            batch = [*gaps, *changes, *self._waiting]
            if batch or is_unsaved:
                saved = save_session(session, context_seq) if self._live else None
                logged = self.store.append(batch, saved)
        except InputError as error:
            self.log_error = str(error)
            self._failed_s = time.monotonic()
            return None

        if has_changed:
            self._remember_entries(ledger)
        for _ in gaps:
            self._waiting_gaps.popleft()
        self._waiting.clear()
        self._logged_ledger = ledger
        self._saved_state = session.state
        self._log_may_differ = False
        self.log_error = ""
        return logged

    def _remember_entries(self, ledger: Ledger) -> None:
        remembered = {}
        if self._logged_ledger:
            # The evening before is remembered too, since ending it can be undone.
            evening = self._logged_ledger.evening
            remembered[evening] = self._logged_entries[evening]
        remembered[ledger.evening] = _by_label(ledger.entries)
        self._logged_entries = remembered

    def _discount_late_commits(self) -> None:
        """Allow for writes that seemed to fail but did not.

        No event is then logged twice, and entries are logged again as the session has them.
        """
        for committed in self.store.take_late_commits():
            for queue in (self._waiting, self._waiting_gaps):
                if committed in queue:
                    queue.remove(committed)
            if committed.kind == "page":
                for entries in self._logged_entries.values():
                    entries.pop(committed.round, None)
            self._log_may_differ = True

    def _ledger_changes(self, ledger: Ledger, context_seq: int) -> list[PendingEvent]:
        """Return an event for each entry that has left the ledger, or is new or changed."""
        logged = self._logged_entries.get(ledger.evening, {})
        withdrawn = logged.keys() - {entry.label for entry in ledger.entries}
        changes = [PendingEvent(label, "withdrawn", {}) for label in sorted(withdrawn)]
        for entry in ledger.entries:
            before = logged.get(entry.label)
            if before is not entry and before != entry:  # identity first, which is quicker
                own_context_seq = self._earlier_context_seq(entry.label) or context_seq
                changes.append(entry_event(entry, ledger.evening, own_context_seq))
        return changes

    def _earlier_context_seq(self, label: str) -> int:
        """Return the context that a round began under, which it keeps, or 0 for a new round."""
        earlier = self.store.latest_event(label, "page")
        return int(as_entry(earlier.fields).get("context", 0)) if earlier else 0

    def context_seq(self, table: Table) -> int:
        """Return the seq of the context in force at this table, logging it if it is new."""
        if self._logged_context:
            logged_table, seq = self._logged_context
            if logged_table is table:
                return seq
        context = build_context(table, self.models)
        event = self.store.latest_event(NO_ROUND, "context")
        if event is None or event.fields != context:
            (event,) = self.store.append([PendingEvent(NO_ROUND, "context", context)])
        self._logged_context = table, event.seq
        return event.seq

    def use_models(self, models: dict[str, str]) -> None:
        """Log later rounds as read by the models with these hashes."""
        self.models = models
        self._logged_context = None

    def mark_logged(self, evening: int, entry: LedgerEntry) -> None:
        """Note that the caller has logged this entry, so that it is not logged again."""
        if evening in self._logged_entries:
            self._logged_entries[evening][entry.label] = entry


def seqs_of(events: Sequence[Event]) -> list[int]:
    """Return the seqs of those events from `Recorder.record` that were logged."""
    seqs = (event.fields.get("seq") for event in events)
    return [seq for seq in seqs if isinstance(seq, int)]


def entry_event(entry: LedgerEntry, evening: int, context_seq: int) -> PendingEvent:
    """Return the "page" event that logs a ledger entry."""
    body: LoggedEntryJson = {**store_entry(entry), "evening": evening, "context": context_seq}
    return PendingEvent(entry.label, "page", body)


def _label_of(event: Event) -> str:
    return str(event.fields["round"])


def _by_label(entries: Sequence[LedgerEntry]) -> dict[str, LedgerEntry]:
    return {entry.label: entry for entry in entries}
