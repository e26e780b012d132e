"""Reading a store. Any number of processes may, while one writes."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import load_pem_private_key
from sqlalchemy import URL, Connection, create_engine, event, inspect, select, text
from sqlalchemy.exc import SQLAlchemyError

from paigow.evidence import schema
from paigow.evidence.chain import NO_ROUND, Head, Link
from paigow.evidence.schema import events
from paigow.rules import InputError
from paigow.rules.files import is_folder, read_text
from paigow.rules.text import folded, quoted

DATABASE, KEY_FILE, MEDIA = "evidence.db", "signing-key.pem", "media"
# Such as a read-only folder, which says nothing of whether the log was changed.
_BARRED = ("SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_PERM", "SQLITE_BUSY", "SQLITE_FULL")


class DamagedError(InputError):
    pass


class Archive:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.engine = create_engine(URL.create("sqlite", database=str(folder / DATABASE)))
        event.listen(self.engine, "connect", _set_up)
        # Left to itself, Python's sqlite3 would let one reading see two states of the log.
        event.listen(self.engine, "begin", lambda connection: connection.exec_driver_sql("BEGIN"))

    @classmethod
    @contextmanager
    def opened(cls, folder: Path) -> Iterator["Archive"]:
        if not (is_folder(folder) and (folder / DATABASE).is_file()):
            raise InputError(f"{folder}: not an evidence store: it has no {DATABASE}")
        archive = cls(folder)
        try:
            with archive.reading() as connection:
                if archive.revision(connection) is None:
                    raise DamagedError(f"{folder}: {DATABASE} holds no log")
            yield archive
        finally:
            archive.engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        try:
            with self.engine.connect() as connection:
                yield connection
        except SQLAlchemyError as error:
            cause = getattr(error, "orig", error)
            is_barred = getattr(cause, "sqlite_errorname", "").startswith(_BARRED)
            kind = InputError if is_barred else DamagedError
            raise kind(f"{self.folder}: {DATABASE} cannot be read: {cause}") from None

    def revision(self, connection: Connection) -> str | None:
        if not inspect(connection).has_table("alembic_version"):
            return None
        found = str(connection.scalar(text("SELECT version_num FROM alembic_version")))
        if not found.isdecimal() or int(found) > int(schema.REVISION):
            raise InputError(f"{self.folder}: a later paigow wrote this store ({quoted(found)})")
        return found

    def head(self) -> Head:
        with self.reading() as connection:
            row = connection.execute(select(schema.head.c.seq, schema.head.c.hash)).first()
        return Head(*row) if row else Head(0, "")

    def link(self, seq: int) -> Link:
        with self.reading() as connection:
            row = connection.execute(select(events).where(events.c.seq == seq)).first()
        if row is None:
            raise DamagedError(f"{self.folder}: event {seq} is missing: run `paigow verify`")
        return Link(*row)

    def links(self, label: str) -> list[Link]:
        """A round's events in order."""
        with self.reading() as connection:
            rows = connection.execute(select(events).where(events.c.round == label))
            return sorted(Link(*row) for row in rows)

    def latest(self, label: str, kind: str) -> Link | None:
        query = select(events).where(events.c.round == label, events.c.kind == kind)
        with self.reading() as connection:
            row = connection.execute(query.order_by(events.c.seq.desc()).limit(1)).first()
        return Link(*row) if row else None

    @property
    def public_key(self) -> str:
        return str(self.link(1).fields["public_key"])

    def private_key(self) -> Ed25519PrivateKey:
        path = self.folder / KEY_FILE
        try:
            key = load_pem_private_key(read_text(path, 1).encode(), None)
        except (ValueError, TypeError) as error:
            raise InputError(f"{path}: missing or damaged: restore it from a backup") from error
        if not isinstance(key, Ed25519PrivateKey):
            raise InputError(f"{path}: not an Ed25519 key")
        if self.head().seq and key.public_key().public_bytes_raw().hex() != self.public_key:
            raise InputError(f"{path}: not the key that this log was signed with")
        return key

    def media_folder(self, label: str) -> Path:
        """A thousand rounds share a parent, since file managers choke on more."""
        return self.folder / MEDIA / (re.sub(r"\D", "", label)[:-3] or "0") / label


def round_label(typed: str) -> str:
    """As the pages show it: 12, 12a for a missed round, or c3 for an uploaded case."""
    label = folded(typed)
    if label == NO_ROUND or not re.fullmatch(r"[0-9]{1,12}[a-z]?|c[0-9]{1,12}", label):
        raise InputError(f"{quoted(typed)} is not a round, such as 12, 12a or c3")
    return label


def _set_up(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA synchronous = FULL")  # a commit outlasts a power cut
    connection.execute("PRAGMA fullfsync = ON")  # on macOS too
