"""Keeping a store open for a table, and within its age and size."""

import logging
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from threading import Event, Thread

from sqlalchemy import Connection, func, select, update

from paigow.common.errors import InputError
from paigow.evidence.log.chain import DAY_US, NO_ROUND, PendingEvent
from paigow.evidence.log.postgres import PostgresUrl
from paigow.evidence.log.schema import events, rounds
from paigow.evidence.log.store import Store
from paigow.evidence.rounds.contexts import hash_models
from paigow.evidence.rounds.recorder import Recorder, load_saved_session

_EVERY_S = 300.0
_AT_ONCE = 200


@dataclass(frozen=True, slots=True)
class RetentionPolicy:
    folder: Path
    days: float
    gigabytes: float
    resumes: bool = True  # or else a new evening begins, and the one in play is left as it is
    database: PostgresUrl | None = None
    pit_pass: Path | None = None


@contextmanager
def open_recorder(keeping: RetentionPolicy | None, models: Path) -> Iterator[Recorder | None]:
    if keeping is None:
        yield None
        return
    stop = Event()

    def tidy() -> None:
        while not stop.is_set():
            try:
                has_more = expire_rounds(store, keeping) > 0
            except InputError as error:
                has_more = False
                logging.getLogger(__name__).warning("old rounds were not deleted: %s", error)
            stop.wait(0.1 if has_more else _EVERY_S)

    with closing(Store(keeping.folder, keeping.database)) as store:
        store.forwarded_seq = 0 if keeping.pit_pass else None
        tidier = Thread(target=tidy, daemon=True)
        tidier.start()
        try:
            yield Recorder(store, hash_models(models), live=keeping.resumes)
        finally:
            stop.set()
            tidier.join()


def expire_rounds(store: Store, keeping: RetentionPolicy) -> int:
    """Deletes some of the oldest rounds, if any are due, and says of how many.

    A disputed round stays whole. Those of the open evening lose only their pictures, since its
    accounts rest on them, and so do those that a pit has yet to get.
    Each event keeps its hash, so the chain still verifies.
    """
    with store.write_lock:  # or a dispute might be opened between choosing and deleting
        due = _due(store, keeping)
        gone = [entry.round for entry in due if entry.fields["records"]]
        if due:
            store.append(due, also=partial(_remove_bodies, store, gone))
    for entry in due:
        shutil.rmtree(store.media.round_folder(entry.round), ignore_errors=True)
    return len(due)


def _due(store: Store, keeping: RetentionPolicy) -> list[PendingEvent]:
    saved, column = load_saved_session(store), rounds.c
    is_needed = func.coalesce(column.evening, -1) == (saved["evening"] if saved else -2)
    if store.forwarded_seq is not None:
        unsent = store.owns(events) & (events.c.seq > store.forwarded_seq)
        is_needed |= column.round.in_(select(events.c.round).where(unsent))
    coming = saved["coming"]["label"] if saved else NO_ROUND
    has_something = (column.media_bytes > 0) | ((column.record_bytes > 0) & ~is_needed)
    query = (
        select(column.round, column.touched_us, column.media_bytes, column.record_bytes, is_needed)
        .where(store.owns(rounds), has_something, ~column.is_held)
        .where(column.round.not_in([NO_ROUND, coming]))
        .order_by(column.touched_us)
        .limit(_AT_ONCE)
    )
    with store.reading() as connection:
        size = select(func.sum(column.media_bytes + column.record_bytes))
        held_bytes = int(connection.scalar(size.where(store.owns(rounds))) or 0)
        oldest = connection.execute(query).all()
    excess, due = held_bytes - keeping.gigabytes * 1e9, []
    for label, touched_us, media_bytes, record_bytes, records_stay in oldest:
        is_old = store.now_us() - touched_us > keeping.days * DAY_US
        if is_old or excess > 0:
            fields = {"records": not records_stay, "for": "age" if is_old else "size"}
            due.append(PendingEvent(label, "expired", fields))
            excess -= media_bytes + record_bytes * (not records_stay)
    return due


def _remove_bodies(store: Store, labels: list[str], connection: Connection) -> None:
    own = store.owns(events) & events.c.round.in_(labels) & (events.c.kind != "expired")
    connection.execute(update(events).where(own).values(body=None))
