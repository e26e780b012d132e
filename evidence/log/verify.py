"""Checking a store from its first event to its last, in one pass and flat memory."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from sqlalchemy import Connection, exists, select

from paigow.common.errors import InputError
from paigow.common.json_types import JsonObject
from paigow.common.text import quote_text
from paigow.evidence.log import schema
from paigow.evidence.log.bodies import as_expiry, as_media, as_store
from paigow.evidence.log.chain import (
    FORMAT_VERSION,
    Head,
    LoggedEvent,
    file_hash,
    is_signed,
    parse_public_key,
)
from paigow.evidence.log.database import DamagedError
from paigow.evidence.log.event_log import EventLog
from paigow.evidence.log.postgres import PostgresUrl
from paigow.evidence.log.schema import events, rounds
from paigow.evidence.log.store_reader import StoreReader

# What a value of the wrong type or shape raises, in a row or a file that was tampered with.
MALFORMED_ERRORS = (ValueError, TypeError, KeyError, AttributeError, RecursionError)
_EVENTS_PER_FETCH = 500

# Says whether a media event's file is still kept, or raises AlteredError.
MediaCheck = Callable[[LoggedEvent], bool]


class AlteredError(Exception):
    """Evidence is not as it was signed."""


@dataclass(slots=True)
class Verification:
    """The result of checking a log or an exported round, filled in as far as the check got."""

    altered: str | None = None  # the first thing found
    events: int = 0
    files: int = 0
    key: str = ""
    head: Head | None = None

    def to_json(self) -> JsonObject:
        return {
            "ok": not self.altered,
            "altered": self.altered,
            "events": self.events,
            "files": self.files,
            "key": self.key,
            "head": str(self.head) if self.head else None,
        }

    def describe(self) -> str:
        if self.altered:
            return f"ALTERED: {self.altered}"
        counts = f"Intact: {self.events} events and {self.files} media files."
        return f"{counts}\nKey:  {self.key}\nHead: {self.head}"


def verify_store(
    folder: Path, head: Head | None = None, key: str | None = None, url: PostgresUrl | None = None
) -> Verification:
    """Check a store's log and media.

    `head` and `key` were copied earlier, and kept where the store's keeper cannot reach.
    """
    try:
        with StoreReader.open(folder, url) as store:
            return verify_log(store, partial(_check_media_file, store), head, key)
    except DamagedError as error:
        return Verification(altered=str(error))


def verify_log(
    log: EventLog, check_media: MediaCheck, head: Head | None = None, key: str | None = None
) -> Verification:
    """Check a log's events, its media, its head and its index of rounds."""
    result = Verification()
    try:
        with log.reading() as connection:
            _check_chain(log, connection, check_media, head, key, result)
            _check_index(log, connection)
    except (AlteredError, DamagedError) as error:
        result.altered = str(error)
    except InputError:
        raise  # a ValueError too, but no sign of tampering
    except MALFORMED_ERRORS:
        result.altered = f"event {result.events + 1} is malformed"
    return result


def check_key(found: str, expected: str | None) -> None:
    """Raise AlteredError if a key was expected, and another was found."""
    if expected and expected != found:
        raise AlteredError(f"it is signed with another key, {quote_text(found, 64)}")


def _check_chain(
    log: EventLog,
    connection: Connection,
    check_media: MediaCheck,
    copied_head: Head | None,
    copied_key: str | None,
    result: Verification,
) -> None:
    reached = Head(0, "")
    key: Ed25519PublicKey | None = None
    query = log.select_events().order_by(events.c.seq)
    rows = connection.execute(query.execution_options(yield_per=_EVENTS_PER_FETCH))
    for event in map(LoggedEvent._make, rows):
        if event.seq != reached.seq + 1:
            raise AlteredError(f"event {reached.seq + 1} is missing")
        if key is None:
            result.key = _stated_key(event)
            key = parse_public_key(result.key)
            check_key(result.key, copied_key)
        _check_event(log, event, reached, key)
        if event.kind == "media" and event.body:
            result.files += check_media(event)
        reached = event.head
        result.events = event.seq
        if copied_head and copied_head.seq == reached.seq and copied_head != reached:
            raise AlteredError(
                f"the log up to event {reached.seq} is not the one whose head was copied"
            )
    if key is None:
        raise AlteredError("event 1 is missing")
    _check_end(reached, _load_signed_head(log, connection, key), copied_head)
    result.head = reached


def _stated_key(first: LoggedEvent) -> str:
    body = as_store(first.fields)
    if body["version"] != FORMAT_VERSION:
        raise AlteredError(f"event 1 is not of format version {FORMAT_VERSION}")
    return body["public_key"]


def _check_event(log: EventLog, event: LoggedEvent, after: Head, key: Ed25519PublicKey) -> None:
    if fault := event.find_fault(key):
        raise AlteredError(f"{event.describe()}: {fault}")
    if event.previous != after.hash:
        raise AlteredError(f"{event.describe()}: it does not follow from the one before")
    if event.body is None and not _was_expired(log, event, needs_records=True):
        raise AlteredError(f"{event.describe()}: its content was removed")


def _load_signed_head(log: EventLog, connection: Connection, key: Ed25519PublicKey) -> Head:
    row = connection.execute(select(schema.head).where(log.owns(schema.head))).first()
    if row:
        head = Head(row.seq, row.hash)
        if is_signed(key, f"head {head}", row.signature):
            return head
    raise AlteredError("the log's signed head is missing or was changed")


def _check_end(reached: Head, signed_head: Head, copied_head: Head | None) -> None:
    for head in (signed_head, copied_head):
        if head and head.seq > reached.seq:
            raise AlteredError(
                f"event {reached.seq + 1} is missing: the log once reached {head.seq}"
            )
    if signed_head != reached:
        raise AlteredError("the log's signed head is not that of its last event")


def _was_expired(log: EventLog, event: LoggedEvent, *, needs_records: bool) -> bool:
    """Say whether retention later deleted the round's media, or with `needs_records` its bodies.

    It is looked up afresh, since retention may be at work. That event is checked in its own turn.
    """
    query = log.select_events(
        events.c.round == event.round, events.c.kind == "expired", events.c.seq > event.seq
    )
    expiries = (as_expiry(later.fields) for later in log.fetch(query) if later.body)
    return any(expiry["records"] or not needs_records for expiry in expiries)


def _check_media_file(store: StoreReader, event: LoggedEvent) -> bool:
    """Check a file against its event. Return False if retention has removed it."""
    path = store.media.path_of(event)
    where = f"{path.relative_to(store.folder).as_posix()}, of {event.describe()},"
    try:
        with path.open("rb") as file:
            if file_hash(file) != as_media(event.fields)["sha256"]:
                raise AlteredError(f"{where} was changed")
    except OSError as error:
        if not _was_expired(store, event, needs_records=False):
            raise AlteredError(f"{where} is missing or unreadable: {error.strerror}") from None
        return False
    return True


def _check_index(log: EventLog, connection: Connection) -> None:
    """Find any round that is left off the unsigned index, and so hidden from the pages."""
    is_entry = (events.c.kind == "page") & events.c.body.is_not(None)
    is_listed = exists().where(
        log.owns(rounds), rounds.c.round == events.c.round, rounds.c.evening.is_not(None)
    )
    later = events.alias()
    was_removed = exists().where(
        log.owns(later) & (later.c.round == events.c.round) & (later.c.seq > events.c.seq),
        (later.c.kind == "withdrawn") | later.c.body.is_(None),
    )
    hidden = select(events.c.round).where(log.owns(events), is_entry, ~is_listed, ~was_removed)
    if label := connection.scalar(hidden.limit(1)):
        raise AlteredError(f"round {quote_text(label)} was taken off the list of rounds")
