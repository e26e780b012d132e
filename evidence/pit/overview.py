"""The pit at a glance."""

import json
from functools import lru_cache
from typing import Any

from sqlalchemy import Connection, Row, func, select

from paigow.common.json_types import Json
from paigow.evidence.log.chain import NO_ROUND, iso_time
from paigow.evidence.log.database import Database
from paigow.evidence.log.schema import alerts, events, head, is_disputed, rounds, tables
from paigow.evidence.pit.alerts import active_alerts, now_us
from paigow.evidence.pit.messages import HEARTBEAT_S

_SILENT_US = round((3 * HEARTBEAT_S + 1) * 1e6)
_MOST_DISPUTES = 100

_STOPS_THE_COPY = alerts.c.kind.in_(["bad_signature", "gap", "rewritten", "malformed"])
_TABLES = (
    select(tables, head.c.seq, head.c.hash)
    .outerjoin(head, head.c.log == tables.c.log)
    .order_by(tables.c.log)
)
_OPENING = (
    select(events.c.body)
    .where(events.c.log == rounds.c.log, events.c.round == rounds.c.round)
    .where(events.c.kind == "dispute")
    .order_by(events.c.seq.desc())
    .limit(1)
    .scalar_subquery()
)
_DISPUTES = (
    select(rounds.c.log, rounds.c.round, rounds.c.time_us, _OPENING.label("opening"))
    .where(is_disputed)
    .order_by(rounds.c.time_us.desc())
    .limit(_MOST_DISPUTES)
)
_DISPUTE_COUNTS = select(rounds.c.log, func.count()).where(is_disputed).group_by(rounds.c.log)


def load_overview(database: Database) -> Json:
    with database.reading() as connection:
        disputes = dict(connection.execute(_DISPUTE_COUNTS).all())
        is_fresh = (alerts.c.round == NO_ROUND) & (alerts.c.time_us > now_us() - _SILENT_US)
        refused = set(connection.scalars(select(alerts.c.log).where(is_fresh, _STOPS_THE_COPY)))
        return {
            "tables": [
                _table(row) | {"disputes": disputes.get(row.log, 0), "refused": row.log in refused}
                for row in connection.execute(_TABLES)
            ],
            "alerts": active_alerts(connection),
            "disputes": _disputes(connection) if disputes else [],
        }


@lru_cache(4096)
def _parsed(text: str | None) -> object:
    """Most tables are as they were a moment ago."""
    return json.loads(text or "null")


def _table(row: Row[Any]) -> Json:
    link = "revoked" if row.is_revoked else "new" if row.heard_us is None else "live"
    if link == "live" and now_us() - row.heard_us > _SILENT_US:
        link = "silent"
    return {
        "table": row.log,
        "name": row.name,
        "link": link,
        # Left out while it is live, or every heartbeat would be news.
        "heard": iso_time(row.heard_us) if row.heard_us and link != "live" else None,
        "key": row.public_key,
        "head": f"{row.seq}:{row.hash}" if row.seq else None,
        "behind": max(0, (row.own_seq or 0) - (row.seq or 0)),
        "status": _parsed(row.status),
        "latest": _parsed(row.latest),
    }


def _disputes(connection: Connection) -> list[Json]:
    opened = ((row, json.loads(row.opening or "{}")) for row in connection.execute(_DISPUTES))
    return [
        {"table": row.log, "round": row.round, "time": iso_time(row.time_us)}
        | {key: opening.get(key) for key in ("name", "reason")}
        for row, opening in opened
    ]
