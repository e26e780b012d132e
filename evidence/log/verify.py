"""Checking a store from its first event to its last, in one pass and flat memory."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from sqlalchemy import Connection, exists, select

from paigow.common.errors import InputError
from paigow.common.json_types import Json
from paigow.common.text import quote_text
from paigow.evidence.log import schema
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


class AlteredError(Exception):
    pass


@dataclass(slots=True)
class Verification:
    altered: str | None = None  # the first thing found
    events: int = 0
    files: int = 0
    key: str = ""
    head: Head | None = None

    def to_json(self) -> Json:
        counts = {"events": self.events, "files": self.files, "key": self.key}
        return {
            "ok": not self.altered,
            "altered": self.altered,
            **counts,
            "head": self.head and str(self.head),
        }

    def describe(self) -> str:
        if self.altered:
            return f"ALTERED: {self.altered}"
        counts = f"Intact: {self.events} events and {self.files} media files."
        return f"{counts}\nKey:  {self.key}\nHead: {self.head}"


def verify_store(
    folder: Path, head: Head | None = None, key: str | None = None, url: PostgresUrl | None = None
) -> Verification:
    """`head` and `key` were copied earlier, and kept where the store's keeper cannot reach."""
    try:
        with StoreReader.open(folder, url) as archive:
            return verify_log(archive, partial(_check_media, archive), head, key)
    except DamagedError as error:
        return Verification(altered=str(error))


def verify_log(
    log: EventLog,
    check_media: Callable[[LoggedEvent], bool],
    head: Head | None = None,
    key: str | None = None,
) -> Verification:
    """`check_media` raises AlteredError, or says whether the event's file is kept."""
    result = Verification()
    try:
        with log.reading() as connection:
            _check_chain(log, connection, check_media, head, key, result)
            _check_listing(log, connection)
    except (AlteredError, DamagedError) as error:
        result.altered = str(error)
    except InputError:
        raise
    except MALFORMED_ERRORS:
        result.altered = f"event {result.events + 1} is malformed"
    return result


def _check_chain(
    log: EventLog,
    connection: Connection,
    check_media: Callable[[LoggedEvent], bool],
    copied: Head | None,
    key: str | None,
    result: Verification,
) -> None:
    at, verifier = Head(0, ""), None
    ordered = log.select_events().order_by(events.c.seq).execution_options(yield_per=500)
    for link in map(LoggedEvent._make, connection.execute(ordered)):
        if link.seq != at.seq + 1:
            raise AlteredError(f"event {at.seq + 1} is missing")
        if verifier is None:
            if link.fields["version"] != FORMAT_VERSION:
                raise AlteredError(f"event 1 is not of format version {FORMAT_VERSION}")
            result.key = link.fields["public_key"]
            verifier = parse_public_key(result.key)
            check_key(result.key, key)
        if fault := link.find_fault(verifier):
            raise AlteredError(f"{link.describe()}: {fault}")
        if link.previous != at.hash:
            raise AlteredError(f"{link.describe()}: it does not follow from the one before")
        if link.body is None and not _was_expired(log, link, records=True):
            raise AlteredError(f"{link.describe()}: its content was removed")
        if link.kind == "media" and link.body:
            result.files += check_media(link)
        at, result.events = link.head, link.seq
        if copied and copied.seq == at.seq and copied != at:
            raise AlteredError(f"the log up to event {at.seq} is not the one whose head was copied")
    if verifier is None:
        raise AlteredError("event 1 is missing")
    row = connection.execute(select(schema.head).where(log.owns(schema.head))).first()
    if not (
        row and is_signed(verifier, f"head {(last := Head(row.seq, row.hash))}", row.signature)
    ):
        raise AlteredError("the log's signed head is missing or was changed")
    for end in filter(None, (last, copied)):
        if end.seq > at.seq:
            raise AlteredError(f"event {at.seq + 1} is missing: the log once reached {end.seq}")
    if last != at:
        raise AlteredError("the log's signed head is not that of its last event")
    result.head = at


def check_key(found: str, expected: str | None) -> None:
    if expected and expected != found:
        raise AlteredError(f"it is signed with another key, {quote_text(found, 64)}")


def _was_expired(log: EventLog, link: LoggedEvent, *, records: bool) -> bool:
    """Looked up afresh, since retention may be at work. That event is checked in its own turn."""
    query = log.select_events(events.c.round == link.round, events.c.kind == "expired")
    later = log.fetch(query.where(events.c.seq > link.seq))
    return any(each.body and (each.fields["records"] or not records) for each in later)


def _check_media(archive: StoreReader, link: LoggedEvent) -> bool:
    """False if retention has removed it."""
    path = archive.media.round_folder(link.round) / link.fields["file"]
    where = f"{path.relative_to(archive.folder).as_posix()}, of {link.describe()},"
    try:
        with path.open("rb") as file:
            if file_hash(file) != link.fields["sha256"]:
                raise AlteredError(f"{where} was changed")
    except OSError as error:
        if not _was_expired(archive, link, records=False):
            raise AlteredError(f"{where} is missing or unreadable: {error.strerror}") from None
        return False
    return True


def _check_listing(log: EventLog, connection: Connection) -> None:
    """The list of rounds is not signed, but one left off it would be hidden from the pages."""
    later = events.alias()
    is_listed = exists().where(
        log.owns(rounds), rounds.c.round == events.c.round, rounds.c.evening.is_not(None)
    )
    has_left = exists().where(
        log.owns(later) & (later.c.round == events.c.round) & (later.c.seq > events.c.seq),
        (later.c.kind == "withdrawn") | later.c.body.is_(None),
    )
    is_page = (events.c.kind == "page") & events.c.body.is_not(None)
    hidden = select(events.c.round).where(log.owns(events), is_page, ~is_listed, ~has_left)
    if label := connection.scalar(hidden.limit(1)):
        raise AlteredError(f"round {quote_text(label)} was taken off the list of rounds")
