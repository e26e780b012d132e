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
from paigow.common.toml_files import Json
from paigow.evidence.log import schema
from paigow.evidence.log.chain import NO_ROUND, Entry, Link
from paigow.evidence.log.store import Store
from paigow.evidence.rounds.contexts import context_of, is_same_game
from paigow.evidence.rounds.ledgers import highest, in_playing_order, page_links
from paigow.table.layout.table import Table
from paigow.table.ledger.entry import Page
from paigow.table.ledger.ledger import Book
from paigow.table.ledger.stored_entry import restore_page, store_page
from paigow.table.session.events import Event
from paigow.table.session.saved_state import resume_desk, store_desk
from paigow.table.session.session import Desk

UNSEEN_ROUND_S = 15.0  # a round could be played in this long
_RETRY_S = _PULSE_S = 2.0
_GAPS_SHOWN = 20
_MOST_WAITING = 5000  # events held in memory while the log cannot be written


class Recorder:
    """One that is not `live` replays a recording, and leaves a live table's saved state alone."""

    def __init__(self, store: Store, models: dict[str, str], *, live: bool = True) -> None:
        self.store, self.models, self._live = store, models, live
        self.log_trouble = self.media_trouble = ""
        self.unrecorded: deque[str] = deque(maxlen=_MOST_WAITING)  # rounds with gaps, this run
        self._waiting: deque[Entry] = deque(maxlen=_MOST_WAITING)
        self._gaps: deque[Entry] = deque(maxlen=_MOST_WAITING)
        self._context: tuple[Table | None, int] = None, 0
        self._book: Book | None = None
        self._logged: dict[int, dict[str, Page]] = {}  # by evening
        self._may_differ = False  # from the log, although the book is the one last logged
        self._state: Json | None = None
        self._failed_s = self._pulse_s = -math.inf

    def to_json(self) -> Json:
        trouble = self.log_trouble or self.media_trouble or None
        return {"trouble": trouble, "unrecorded": list(self.unrecorded)[-_GAPS_SHOWN:]}

    def desk_for(self, table: Table) -> Desk:
        """As it was left, if this is the same game. Otherwise a new evening begins."""
        desk = self._resumed_or_new(table)
        self._book = None
        desk.next_evening = lambda: max(highest(self.store)[1], desk.book.evening) + 1
        desk.is_label_taken = lambda label: self.store.latest(label, "page") is not None
        return desk

    def _resumed_or_new(self, table: Table) -> Desk:
        number, evening = highest(self.store)
        saved = saved_desk(self.store)
        context = self.store.link(saved["context"]).fields if saved else None
        if (
            self._live
            and saved
            and context
            and is_same_game(context, context_of(table, self.models))
        ):
            pages = [
                restore_page(table, e.fields) for _, e in page_links(self.store, saved["evening"])
            ]
            desk = resume_desk(table, saved, in_playing_order(pages), number + 1)
            self._logged = {desk.book.evening: {page.label: page for page in pages}}
            if saved["latest"] and not saved["latest"]["is_over"]:
                self.note_gap(str(saved["latest"]["number"]), "the server stopped during the round")
            if desk.game.latest and not 0 <= self._seconds_away() <= UNSEEN_ROUND_S:
                desk.game.doubt_the_count()
            return desk
        desk = Desk(table, first_number=number + 1)
        evening = max(evening, saved["evening"] if saved else 0) + 1
        desk.book = replace(desk.book, evening=evening)
        return desk

    def _seconds_away(self) -> float:
        try:
            return time.time() - (self.store.folder / "alive").stat().st_mtime
        except OSError:
            return math.inf

    def pulse(self) -> None:
        """While the table is watched, so that a restart can tell for how long it was not."""
        if time.monotonic() - self._pulse_s >= _PULSE_S:
            self._pulse_s = time.monotonic()
            with suppress(OSError):
                (self.store.folder / "alive").touch()

    def record(self, desk: Desk, news: Sequence[Event]) -> list[Event]:
        """The news as it may now be shown: each with its `seq`, or else marked `unrecorded`."""
        now_us = self.store.now_us()
        self._waiting += (Entry(str(e.fields["round"]), e.kind, e.fields, now_us) for e in news)
        links = self._write(desk)
        if links is None:
            for label in {str(event.fields["round"]) for event in news}:
                self.note_gap(label, self.log_trouble)
            return [Event(event.kind, event.fields | {"unrecorded": True}) for event in news]
        told = zip(news, links[len(links) - len(news) :], strict=False)
        return [Event(event.kind, event.fields | {"seq": link.seq}) for event, link in told]

    def note_gap(self, label: str, cause: str) -> None:
        """Some of this round's evidence was not kept when it should have been."""
        if label not in self.unrecorded:
            self.unrecorded.append(label)
            self._gaps.append(Entry(label, "gap", {"cause": cause}, self.store.now_us()))

    def _write(self, desk: Desk) -> list[Link] | None:
        """Ending with the waiting events. None if they could not be written."""
        if time.monotonic() - self._failed_s < _RETRY_S:
            return None
        book, links = desk.book, []
        try:
            self._allow_for(self.store.landed_after_all())
            has_changed = self._may_differ or book is not self._book
            gaps = list(self._gaps)
            context = self.context(desk.game.table)
            state = store_desk(desk) | {"context": context} if self._live else None
            pages = self._changed_pages(book, context) if has_changed else []
            if (entries := [*gaps, *pages, *self._waiting]) or state != self._state:
                links = self.store.append(entries, state)
        except InputError as error:
            self.log_trouble, self._failed_s = str(error), time.monotonic()
            return None
        if has_changed:
            # The evening before is remembered too, since ending it can be undone.
            before = {self._book.evening: self._logged[self._book.evening]} if self._book else {}
            self._logged = before | {book.evening: {page.label: page for page in book.pages}}
        for _ in gaps:
            self._gaps.popleft()
        self._waiting.clear()
        self._book, self._state, self._may_differ, self.log_trouble = book, state, False, ""
        return links

    def _allow_for(self, landed: list[Entry]) -> None:
        """No event is then logged twice, and pages are logged again as the desk has them."""
        for entry in landed:
            for queue in (self._waiting, self._gaps):
                if entry in queue:
                    queue.remove(entry)
            for pages in self._logged.values() if entry.kind == "page" else ():
                pages.pop(entry.round, None)
            self._may_differ = True

    def _changed_pages(self, book: Book, context: int) -> list[Entry]:
        logged = self._logged.get(book.evening, {})
        gone = logged.keys() - {page.label for page in book.pages}
        changed = (
            p for p in book.pages if logged.get(p.label) is not p and logged.get(p.label) != p
        )
        return [
            *(Entry(label, "withdrawn", {}) for label in sorted(gone)),
            *(page_entry(p, book.evening, self._context_of(p.label) or context) for p in changed),
        ]

    def _context_of(self, label: str) -> int:
        """A round keeps the one that it began under."""
        earlier = self.store.latest(label, "page")
        return int(earlier.fields.get("context", 0)) if earlier else 0

    def context(self, table: Table) -> int:
        """The event that holds what is in force at this table."""
        if self._context[0] is not table:
            fields, last = context_of(table, self.models), self.store.latest(NO_ROUND, "context")
            if not (last and last.fields == fields):
                (last,) = self.store.append([Entry(NO_ROUND, "context", fields)])
            self._context = table, last.seq
        return self._context[1]

    def use_models(self, models: dict[str, str]) -> None:
        self.models, self._context = models, (None, 0)

    def already_logged(self, evening: int, page: Page) -> None:
        if evening in self._logged:
            self._logged[evening][page.label] = page


def seqs_of(news: Sequence[Event]) -> list[int]:
    return [seq for event in news if isinstance(seq := event.fields.get("seq"), int)]


def saved_desk(store: Store) -> Json | None:
    with store.reading() as connection:
        saved: Json | None = json.loads(connection.scalar(select(schema.desk.c.state)) or "null")
    return saved


def page_entry(page: Page, evening: int, context: int) -> Entry:
    return Entry(page.label, "page", store_page(page) | {"evening": evening, "context": context})
