"""Tables' media, kept in the database so that any of the pit's processes can serve it."""

import hashlib
from collections.abc import Sequence
from typing import Any, BinaryIO

from sqlalchemy import Connection, Row, bindparam, delete, exists, insert, select, tuple_, update

from paigow.common.text import quote_text
from paigow.evidence.log.chain import DAY_US, LoggedEvent, file_hash
from paigow.evidence.log.event_log import EventLog
from paigow.evidence.log.schema import OF_LOG, chunks, files, is_disputed, rounds
from paigow.evidence.log.verify import AlteredError
from paigow.evidence.pit.alerts import RefusedError, now_us, raise_alert
from paigow.evidence.pit.messages import MAX_FILE_MEGABYTES, MAX_WANTED_FILES

_CHUNK_BYTES = 1 << 20
_EXPIRED_AT_ONCE = 200
_IS_THE_FILE = (files.c.log == OF_LOG) & (files.c.seq == bindparam("of_seq"))
_FILE, _CHANGE_FILE = select(files).where(_IS_THE_FILE), update(files).where(_IS_THE_FILE)
_HOLD_FILE = _CHANGE_FILE.where(files.c.state != "held")
_WANTED = (
    select(files.c.seq)
    .where(files.c.state == "wanted", files.c.log == OF_LOG)
    .order_by(files.c.seq)
    .limit(MAX_WANTED_FILES)
)


class LogReplica(EventLog):
    """The pit's copy of one table's log, with its files."""

    def file_states(self, links: Sequence[LoggedEvent]) -> dict[int, str]:
        seqs = [link.seq for link in links if link.kind == "media"]
        query = select(files.c.seq, files.c.state).where(self.owns(files), files.c.seq.in_(seqs))
        with self.reading() as connection:
            return dict(connection.execute(query).all())

    def kept_media(self, links: list[LoggedEvent]) -> list[LoggedEvent]:
        states = self.file_states(links)
        return [link for link in links if states.get(link.seq) == "held"]

    def expected_file(self, seq: int) -> Row[Any]:
        with self.reading(single_query=True) as connection:
            row = connection.execute(_FILE, {"of_log": self.number, "of_seq": seq}).first()
        if row is None:
            raise RefusedError("bad_file", f"event {seq} names no file", self.number)
        if row.bytes > MAX_FILE_MEGABYTES * 1_000_000:
            raise self.refuse_file(row, "oversized", f"is over {MAX_FILE_MEGABYTES} MB")
        return row

    def refuse_file(self, expected: Row[Any], kind: str, fault: str) -> RefusedError:
        """It is not asked for again, or it would hold up the files after it."""
        which = {"of_log": self.number, "of_seq": expected.seq, "state": "missing"}
        with self.database.writing() as connection:
            connection.execute(_HOLD_FILE, which)
        return RefusedError(
            kind, f"a file of round {quote_text(expected.round)} {fault}", self.number
        )

    def store_file(self, expected: Row[Any], content: BinaryIO) -> None:
        content.seek(0)
        if file_hash(content) != expected.sha256:
            raise self.refuse_file(expected, "bad_file", "is not the one that was logged")
        content.seek(0)
        which = {"of_log": self.number, "of_seq": expected.seq, "state": "held"}
        with self.database.writing() as connection:
            if connection.execute(_HOLD_FILE, which).rowcount:
                for nth, chunk in enumerate(iter(lambda: content.read(_CHUNK_BYTES), b"")):
                    place = {"log": self.number, "seq": expected.seq, "nth": nth}
                    connection.execute(insert(chunks), place | {"content": chunk})

    def read_file(self, link: LoggedEvent, out: BinaryIO | None = None) -> bool:
        """False if it is not held."""
        digest, which = hashlib.sha256(), {"of_log": self.number, "of_seq": link.seq}
        query = select(chunks.c.content).where(self.owns(chunks), chunks.c.seq == link.seq)
        with self.reading() as connection:
            if (row := connection.execute(_FILE, which).first()) and row.state != "held":
                return False
            for chunk in connection.scalars(
                query.order_by(chunks.c.nth).execution_options(yield_per=4)
            ):
                digest.update(chunk)
                if out:
                    out.write(chunk)
        if digest.hexdigest() != link.fields["sha256"]:
            raise AlteredError(f"the file of {link.describe()} was changed")
        return True


def wanted_files(connection: Connection, log: int) -> list[int]:
    return list(connection.scalars(_WANTED, {"of_log": log}))


def mark_missing(connection: Connection, log: int, seqs: Sequence[int]) -> None:
    if seqs:
        lost = update(files).where(files.c.log == log, files.c.seq.in_(seqs))
        lost = lost.where(files.c.state == "wanted").values(state="missing")
        if labels := connection.scalars(lost.returning(files.c.round)).all():
            text = f"a file of round {quote_text(labels[-1])} was gone before it could be sent"
            raise_alert(connection, log, "missing_file", text, now_us())


def expire_files(connection: Connection, days: float) -> int:
    """Deletes some that arrived that long ago, unless their round is disputed. Says how many."""
    in_dispute = exists().where(
        rounds.c.log == files.c.log, rounds.c.round == files.c.round, is_disputed
    )
    is_old = files.c.time_us < now_us() - round(days * DAY_US)
    query = select(files.c.log, files.c.seq).where(files.c.state == "held", is_old, ~in_dispute)
    if due := [tuple(row) for row in connection.execute(query.limit(_EXPIRED_AT_ONCE))]:
        connection.execute(delete(chunks).where(tuple_(chunks.c.log, chunks.c.seq).in_(due)))
        own = tuple_(files.c.log, files.c.seq).in_(due)
        connection.execute(update(files).where(own).values(state="expired"))
    return len(due)
