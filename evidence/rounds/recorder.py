"""Logging what happens at a desk before it is shown, and taking play up again after a restart."""

import json
import math
import time
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from sqlalchemy import select

from paigow.common.errors import InputError
from paigow.common.json_types import Json
from paigow.evidence.log import schema
from paigow.evidence.log.chain import NO_ROUND, LoggedEvent, PendingEvent
from paigow.evidence.log.store import Store
from paigow.evidence.rounds.contexts import build_context, is_same_game
from paigow.evidence.rounds.ledgers import (
    in_playing_order,
    last_round_and_evening,
    latest_entry_events,
)
from paigow.table.layout.table import Table
from paigow.table.ledger.entry import LedgerEntry
from paigow.table.ledger.ledger import Ledger
from paigow.table.ledger.stored_entry import restore_entry, store_entry
from paigow.table.session.events import Event
from paigow.table.session.saved_state import resume_session, store_session
from paigow.table.session.session import Session

_RETRY_S = _PULSE_S = 2.0
_GAPS_SHOWN = 20
_MOST_WAITING = 5000  # events held in memory while the log cannot be written


class Recorder:
    """One that is not `live` replays a recording, and leaves a live table's saved state alone."""

    def __init__(self, store: Store, models: dict[str, str], *, live: bool = True) -> None:
        self.store, self.models, self._live = store, models, live
        self.log_error = self.media_error = ""
        self.unrecorded: deque[str] = deque(maxlen=_MOST_WAITING)  # rounds with gaps, this run
        self._waiting: deque[PendingEvent] = deque(maxlen=_MOST_WAITING)
        self._gaps: deque[PendingEvent] = deque(maxlen=_MOST_WAITING)
        self._context: tuple[Table | None, int] = None, 0
        self._book: Ledger | None = None
        self._logged: dict[int, dict[str, LedgerEntry]] = {}  # by evening
        self._may_differ = False  # from the log, although the book is the one last logged
        self._state: Json | None = None
        self._failed_s = self._pulse_s = -math.inf

    def to_json(self) -> Json:
        trouble = self.log_error or self.media_error or None
        return {"trouble": trouble, "unrecorded": list(self.unrecorded)[-_GAPS_SHOWN:]}

    def open_session(self, table: Table) -> Session:
        """As it was left, if this is the same game. Otherwise a new evening begins."""
        desk = self._resumed_or_new(table)
        self._book = None
        desk.next_evening = lambda: (
            max(last_round_and_evening(self.store)[1], desk.ledger.evening) + 1
        )
        desk.is_label_taken = lambda label: self.store.latest_event(label, "page") is not None
        return desk

    def _resumed_or_new(self, table: Table) -> Session:
        number, evening = last_round_and_evening(self.store)
        saved = load_saved_session(self.store)
        context = self.store.event_at(saved["context"]).fields if saved else None
        if (
            self._live
            and saved
            and context
            and is_same_game(context, build_context(table, self.models))
        ):
            pages = [
                restore_entry(table, e.fields)
                for _, e in latest_entry_events(self.store, saved["evening"])
            ]
            desk = resume_session(table, saved, in_playing_order(pages), number + 1)
            self._logged = {desk.ledger.evening: {page.label: page for page in pages}}
            if saved["latest"] and not saved["latest"]["is_over"]:
                self.note_gap(str(saved["latest"]["number"]), "the server stopped during the round")
            if desk.game.latest:
                desk.game.note_gap(self._seconds_away())
            return desk
        desk = Session(table, first_number=number + 1)
        evening = max(evening, saved["evening"] if saved else 0) + 1
        desk.ledger = replace(desk.ledger, evening=evening)
        return desk

    def _seconds_away(self) -> float:
        try:
            return time.time() - (self.store.folder / "alive").stat().st_mtime
        except OSError:
            return math.inf

    def mark_alive(self) -> None:
        """While the table is watched, so that a restart can tell for how long it was not."""
        if time.monotonic() - self._pulse_s >= _PULSE_S:
            self._pulse_s = time.monotonic()
            with suppress(OSError):
                (self.store.folder / "alive").touch()

    def record(self, desk: Session, news: Sequence[Event]) -> list[Event]:
        """The news as it may now be shown: each with its `seq`, or else marked `unrecorded`."""
        now_us = self.store.now_us()
        self._waiting += (
            PendingEvent(str(e.fields["round"]), e.kind, e.fields, now_us) for e in news
        )
        links = self._write(desk)
        if links is None:
            for label in {str(event.fields["round"]) for event in news}:
                self.note_gap(label, self.log_error)
            return [Event(event.kind, event.fields | {"unrecorded": True}) for event in news]
        told = zip(news, links[len(links) - len(news) :], strict=False)
        return [Event(event.kind, event.fields | {"seq": link.seq}) for event, link in told]

    def note_gap(self, label: str, cause: str) -> None:
        """Some of this round's evidence was not kept when it should have been."""
        if label not in self.unrecorded:
            self.unrecorded.append(label)
            self._gaps.append(PendingEvent(label, "gap", {"cause": cause}, self.store.now_us()))

    def _write(self, desk: Session) -> list[LoggedEvent] | None:
        """Ending with the waiting events. None if they could not be written."""
        if time.monotonic() - self._failed_s < _RETRY_S:
            return None
        book, links = desk.ledger, []
        try:
            self._allow_for(self.store.take_late_commits())
            has_changed = self._may_differ or book is not self._book
            gaps = list(self._gaps)
            context = self.context_seq(desk.game.table)
            state = store_session(desk) | {"context": context} if self._live else None
            pages = self._changed_pages(book, context) if has_changed else []
            if (entries := [*gaps, *pages, *self._waiting]) or state != self._state:
                links = self.store.append(entries, state)
        except InputError as error:
            self.log_error, self._failed_s = str(error), time.monotonic()
            return None
        if has_changed:
            # The evening before is remembered too, since ending it can be undone.
            before = {self._book.evening: self._logged[self._book.evening]} if self._book else {}
            self._logged = before | {book.evening: {page.label: page for page in book.entries}}
        for _ in gaps:
            self._gaps.popleft()
        self._waiting.clear()
        self._book, self._state, self._may_differ, self.log_error = book, state, False, ""
        return links

    def _allow_for(self, landed: list[PendingEvent]) -> None:
        """No event is then logged twice, and pages are logged again as the desk has them."""
        for entry in landed:
            for queue in (self._waiting, self._gaps):
                if entry in queue:
                    queue.remove(entry)
            for pages in self._logged.values() if entry.kind == "page" else ():
                pages.pop(entry.round, None)
            self._may_differ = True

    def _changed_pages(self, book: Ledger, context: int) -> list[PendingEvent]:
        logged = self._logged.get(book.evening, {})
        gone = logged.keys() - {page.label for page in book.entries}
        changed = (
            p for p in book.entries if logged.get(p.label) is not p and logged.get(p.label) != p
        )
        return [
            *(PendingEvent(label, "withdrawn", {}) for label in sorted(gone)),
            *(entry_event(p, book.evening, self._context_of(p.label) or context) for p in changed),
        ]

    def _context_of(self, label: str) -> int:
        """A round keeps the one that it began under."""
        earlier = self.store.latest_event(label, "page")
        return int(earlier.fields.get("context", 0)) if earlier else 0

    def context_seq(self, table: Table) -> int:
        """The event that holds what is in force at this table."""
        if self._context[0] is not table:
            fields, last = (
                build_context(table, self.models),
                self.store.latest_event(NO_ROUND, "context"),
            )
            if not (last and last.fields == fields):
                (last,) = self.store.append([PendingEvent(NO_ROUND, "context", fields)])
            self._context = table, last.seq
        return self._context[1]

    def use_models(self, models: dict[str, str]) -> None:
        self.models, self._context = models, (None, 0)

    def mark_logged(self, evening: int, page: LedgerEntry) -> None:
        if evening in self._logged:
            self._logged[evening][page.label] = page


def seqs_of(news: Sequence[Event]) -> list[int]:
    return [seq for event in news if isinstance(seq := event.fields.get("seq"), int)]


def load_saved_session(store: Store) -> Json | None:
    with store.reading() as connection:
        saved: Json | None = json.loads(connection.scalar(select(schema.desk.c.state)) or "null")
    return saved


def entry_event(page: LedgerEntry, evening: int, context: int) -> PendingEvent:
    return PendingEvent(
        page.label, "page", store_entry(page) | {"evening": evening, "context": context}
    )
