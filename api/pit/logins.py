"""The pit's users and sessions, in the database, so that one login serves at every process."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection, delete, insert, select

from paigow.api.auth.sessions import LoginSession, SessionStore
from paigow.api.auth.users import User, UserStore
from paigow.evidence.log import schema
from paigow.evidence.log.database import Database


class PitUsers(UserStore):
    """Keeps the pit's users in its database. A pit has no dealers."""

    roles = ("viewer", "supervisor")

    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> dict[str, User]:
        with self._database.reading() as connection:
            return _load_users(connection)

    @contextmanager
    def edit(self) -> Iterator[dict[str, User]]:
        with self._database.writing_exclusively() as connection:
            users = _load_users(connection)
            yield users
            connection.execute(delete(schema.users))
            for name, user in users.items():
                connection.execute(insert(schema.users), user.model_dump() | {"name": name})


def _load_users(connection: Connection) -> dict[str, User]:
    rows = connection.execute(select(schema.users).order_by(schema.users.c.name))
    return {row.name: User(role=row.role, salt=row.salt, scrypt=row.scrypt) for row in rows}


class PitSessions(SessionStore):
    """Keeps login sessions in the pit's database. Each new one clears out those that have ended."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, key: str) -> LoginSession | None:
        column = schema.sessions.c
        query = select(column.name, column.salt, column.ends_s).where(column.token_sha256 == key)
        with self._database.reading() as connection:
            row = connection.execute(query).first()
        return LoginSession(row.name, row.salt, row.ends_s) if row else None

    def put(self, key: str, session: LoginSession) -> None:
        with self._database.writing() as connection:
            has_ended = schema.sessions.c.ends_s < int(time.time())
            connection.execute(delete(schema.sessions).where(has_ended))
            connection.execute(insert(schema.sessions), session._asdict() | {"token_sha256": key})

    def drop(self, key: str) -> None:
        with self._database.writing() as connection:
            connection.execute(delete(schema.sessions).where(schema.sessions.c.token_sha256 == key))
