"""The SQLite file or PostgreSQL database that holds logs, with errors that name the cause."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import (
    Connection,
    Engine,
    QueuePool,
    create_engine,
    event,
    func,
    inspect,
    select,
    text,
)
from sqlalchemy.exc import SQLAlchemyError

from paigow.common.errors import InputError
from paigow.common.text import quote_text
from paigow.evidence.log import schema
from paigow.evidence.log.postgres import PostgresUrl

# Others, such as a read-only folder or a stopped server, do not mean that the log was changed.
_SQLITE_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")
_POSTGRES_DAMAGE = ("42P01", "42703", "XX001", "XX002")  # no such table or column, or corruption
_ADVISORY_LOCK = int.from_bytes(b"paigow")


class DamagedError(InputError):
    pass


class UnreachableError(InputError):
    pass


class UnwritableError(InputError):
    pass


class Database:
    """`is_busy` spares the check that each connection still works, where failures are retried."""

    def __init__(self, place: Path | PostgresUrl, *, skip_ping: bool = False) -> None:
        self.is_postgres = isinstance(place, PostgresUrl)
        self.name = place.shown if isinstance(place, PostgresUrl) else str(place)
        self.engine = (
            place.engine(pings=not skip_ping)
            if isinstance(place, PostgresUrl)
            else _sqlite_engine(place)
        )

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def reading(self, *, single_query: bool = False) -> Iterator[Connection]:
        """All that is read through it is of one moment. A single query needs no transaction."""
        try:
            with self.engine.connect() as connection:
                if self.is_postgres:
                    connection.execution_options(
                        isolation_level="AUTOCOMMIT" if single_query else "REPEATABLE READ"
                    )
                yield connection
                connection.commit()  # a rollback would make psycopg forget its prepared queries
        except SQLAlchemyError as error:
            kind = DamagedError if _is_damage(error) else UnreachableError
            raise kind(f"{self.name} cannot be read: {_cause(error)}") from None

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """All or nothing. If PostgreSQL is lost during the commit, it may have been all."""
        try:
            with self.engine.connect().execution_options(writes=True) as connection:
                yield connection
                connection.commit()
        except SQLAlchemyError as error:
            raise UnwritableError(_cause(error)) from None

    @contextmanager
    def writing_exclusively(self) -> Iterator[Connection]:
        """For writing that several processes may begin at once, but only one should do."""
        with self.writing() as connection:
            if self.is_postgres:
                connection.exec_driver_sql("SET LOCAL lock_timeout = 0")
                connection.execute(select(func.pg_advisory_xact_lock(_ADVISORY_LOCK)))
            yield connection

    def revision(self) -> str | None:
        """None if it has no tables yet."""
        with self.reading() as connection:
            if not inspect(connection).has_table("alembic_version"):
                return None
            found = str(connection.scalar(text("SELECT version_num FROM alembic_version")))
        if not found.isdecimal() or int(found) > int(schema.REVISION):
            raise InputError(f"{self.name}: a later paigow wrote it (revision {quote_text(found)})")
        return found

    def migrate(self) -> None:
        if self.revision() == schema.REVISION:
            return
        from alembic import command, config, util

        try:
            with self.writing_exclusively() as connection:
                settings = config.Config(attributes={"connection": connection})
                settings.set_main_option("script_location", "paigow.evidence.log:migrations")
                command.upgrade(settings, "head")
        except (UnwritableError, util.CommandError) as error:
            raise InputError(f"{self.name} cannot be set up or upgraded: {error}") from None


def _sqlite_engine(path: Path) -> Engine:
    # Even to read, SQLite makes files beside a database in WAL mode, unless told that none can.
    is_sealed = not (os.access(path.parent, os.W_OK) or os.access(f"{path}-wal", os.F_OK))
    is_sealed &= os.access(path, os.F_OK)
    address = f"{path.absolute().as_uri()}{'?immutable=1' if is_sealed else ''}"
    engine = create_engine(
        "sqlite://",
        creator=lambda: sqlite3.connect(address, 10, check_same_thread=False, uri=True),
        poolclass=QueuePool,
    )

    @event.listens_for(engine, "connect")
    def set_up(connection: sqlite3.Connection, _: object) -> None:
        # Left to itself, Python's sqlite3 would let one reading see two states of the log.
        connection.isolation_level = None
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA synchronous = FULL")  # a commit outlasts a power cut
        connection.execute("PRAGMA fullfsync = ON")  # on macOS too

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # A reader that turns writer fails at once if another has written, whereas this waits.
        writes = connection.get_execution_options().get("writes")
        connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")

    return engine


def _is_damage(error: SQLAlchemyError) -> bool:
    cause = getattr(error, "orig", None)
    if isinstance(cause, sqlite3.Error):
        # One with no name comes from Python, such as for text that is not UTF-8.
        return getattr(cause, "sqlite_errorname", "SQLITE_ERROR").startswith(_SQLITE_DAMAGE)
    return getattr(cause, "sqlstate", None) in _POSTGRES_DAMAGE


def _cause(error: SQLAlchemyError) -> str:
    return str(getattr(error, "orig", None) or error).partition("\n")[0]
