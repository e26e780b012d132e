"""The pit's tables and their credentials, of which only hashes are kept."""

import secrets
from collections.abc import Callable
from typing import Any

from sqlalchemy import Connection, Row, bindparam, func, insert, select, update

from paigow.common.errors import InputError
from paigow.common.text import normalize_text, parse_name, quote_text, suggest_closest
from paigow.evidence.log.chain import sha256
from paigow.evidence.log.database import Database
from paigow.evidence.log.schema import tables
from paigow.evidence.pit.alerts import RefusedError

_BY_TOKEN = select(tables.c.log, tables.c.is_revoked).where(
    tables.c.token_sha256 == bindparam("token_sha256")
)


def add_table(
    database: Database, typed: str, hand_out: Callable[[str], None], *, new_log: bool = False
) -> int:
    """A revoked table goes on with its log under a new credential, unless `new_log`.

    `hand_out` is given the credential, which cannot be had again.
    """
    name, token = parse_name(typed, "a table's name"), secrets.token_urlsafe(32)
    credential = {"token_sha256": sha256(token.encode()), "is_revoked": False}
    with database.writing_exclusively() as connection:
        known = _by_name(connection).get(normalize_text(name))
        if known and not known.is_revoked:
            raise InputError(f"{quote_text(known.name)} has a credential: revoke that first")
        if known:
            changes = {"name": f"{known.name} (log {known.log})"} if new_log else credential
            connection.execute(update(tables).where(tables.c.log == known.log), changes)
        if known and not new_log:
            log = int(known.log)
        else:
            log = (connection.scalar(select(func.max(tables.c.log))) or 0) + 1
            connection.execute(insert(tables), {"log": log, "name": name, **credential})
        hand_out(token)
    return log


def revoke_table(database: Database, typed: str) -> None:
    """Its copy stays."""
    own = tables.c.log == find_table(database, typed)
    with database.writing() as connection:
        connection.execute(update(tables).where(own).values(is_revoked=True))


def find_table(database: Database, typed: str) -> int:
    with database.reading() as connection:
        known = _by_name(connection)
    if row := known.get(normalize_text(" ".join(typed.split()))):
        return int(row.log)
    near = suggest_closest(typed, (row.name for row in known.values()))
    raise InputError(f"the pit has no table {quote_text(typed)}. {near}".strip())


def table_names(connection: Connection) -> dict[int, str]:
    return {row.log: row.name for row in _by_name(connection).values()}


def _by_name(connection: Connection) -> dict[str, Row[Any]]:
    query = select(tables.c.log, tables.c.name, tables.c.is_revoked).order_by(tables.c.log)
    return {normalize_text(row.name): row for row in connection.execute(query)}


def authenticate_table(database: Database, token: str, address: str) -> int:
    given = {"token_sha256": sha256(token.encode(errors="replace"))}
    with database.reading(single_query=True) as connection:
        row = connection.execute(_BY_TOKEN, given).first()
    if row is None:
        raise RefusedError("unknown_table", f"the credential sent from {address} is not known")
    if row.is_revoked:
        raise RefusedError("revoked", "its credential was revoked", row.log)
    return int(row.log)
