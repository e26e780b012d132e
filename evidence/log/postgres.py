"""Reaching a PostgreSQL server, without ever showing its password."""

import re
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote

from sqlalchemy import Engine, create_engine

from paigow.common.errors import InputError

_URL = re.compile(r"postgres(?:ql)?(?:\+\w+)?://(?:([^:/@]*):(.*)@)?(.*)", re.I | re.S)
_PASSWORD_OPTION = re.compile(r"(?<=[?&])password=([^&]*)&?")

# A server that has vanished from the network is given up in seconds, and not in minutes.
_TIMEOUTS = {
    "connect_timeout": 3,  # s
    "tcp_user_timeout": 5000,  # ms
    "keepalives_idle": 5,  # s
    "keepalives_interval": 2,  # s
}
_SESSION_SETTINGS = (
    "SET synchronous_commit = on;"  # a commit outlasts a power cut, whatever the server's default
    "SET lock_timeout = '10s';"
    # Or a machine that vanished in mid-transaction would keep its locks for two hours.
    "SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3"
)
_POOL_SIZE = 10  # connections kept open; as many again may be opened under load
_POOL_TIMEOUT_S = 10


@dataclass(frozen=True, slots=True)
class PostgresUrl:
    """A database's URL, with the password held apart so that the rest can be shown.

    >>> PostgresUrl.parse("postgres://pit:p@ss#1@db.local/room")
    PostgresUrl(shown='postgresql://pit@db.local/room')
    """

    shown: str
    password: str = field(default="", repr=False)

    @classmethod
    def parse(cls, text: str) -> "PostgresUrl":
        match = _URL.fullmatch(text.strip())
        if not match:
            raise InputError("--database is a URL such as postgresql://USER@HOST/NAME")
        user, password, rest = match.groups()
        if option := _PASSWORD_OPTION.search(rest):
            password = option[1]
            rest = _PASSWORD_OPTION.sub("", rest).rstrip("?&")
        login = f"{user}@" if user else ""
        return cls(f"postgresql://{login}{rest}", unquote(password or ""))

    def create_engine(self, *, pre_ping: bool) -> Engine:
        """Create a pool of connections. Options in the URL override the default timeouts."""
        import psycopg
        from psycopg.conninfo import conninfo_to_dict

        try:
            given = conninfo_to_dict(self.shown)
        except (psycopg.Error, UnicodeError) as error:
            raise InputError(f"--database is not a valid URL: {error}") from None
        secret = {"password": self.password} if self.password else {}
        settings: dict[str, Any] = {**_TIMEOUTS, **given, **secret, "client_encoding": "utf8"}

        def connect() -> psycopg.Connection[Any]:
            connection = psycopg.connect(**settings)
            if connection.info.parameter_status("server_encoding") not in ("UTF8", "SQL_ASCII"):
                connection.close()
                raise psycopg.OperationalError("it cannot hold every name: create it as UTF8")
            connection.execute(_SESSION_SETTINGS)
            connection.commit()
            return connection

        return create_engine(
            "postgresql+psycopg://",
            creator=connect,
            pool_pre_ping=pre_ping,
            pool_size=_POOL_SIZE,
            max_overflow=_POOL_SIZE,
            pool_timeout=_POOL_TIMEOUT_S,
        )
