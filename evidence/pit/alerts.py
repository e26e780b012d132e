"""What the pit's supervisor should look at: refused deliveries, and alerts in tables' rounds."""

import time

from sqlalchemy import Connection, delete, select, update
from sqlalchemy.dialects import postgresql, sqlite

from paigow.common.errors import InputError
from paigow.common.json_types import Json
from paigow.evidence.log.chain import NO_ROUND, iso_time
from paigow.evidence.log.database import Database
from paigow.evidence.log.schema import alerts

NO_TABLE = 0
_ROUND_ALERT_US = 3600 * 10**6  # then it is found only by search; a refusal stays until dismissed
_MOST_SHOWN = 100
_KEY = ("log", "round", "kind", "seats")


class RefusedError(InputError):
    def __init__(self, kind: str, text: str, log: int = NO_TABLE) -> None:
        super().__init__(text)
        self.kind, self.log = kind, log


def now_us() -> int:
    return time.time_ns() // 1000


def record_refusal(database: Database, refusal: RefusedError) -> None:
    """One alert stands for all of its kind from a table, and comes back if it happens again."""
    with database.writing() as connection:
        raise_alert(connection, refusal.log, refusal.kind, str(refusal), now_us())


def raise_alert(
    connection: Connection,
    log: int,
    kind: str,
    text: str,
    time_us: int,
    label: str = NO_ROUND,
    seats: str = "",
) -> None:
    dialect = postgresql if connection.dialect.name == "postgresql" else sqlite
    latest = {"text": text.replace("\0", " "), "time_us": time_us, "is_dismissed": False}
    new = dialect.insert(alerts).values(log=log, round=label, kind=kind, seats=seats, **latest)
    connection.execute(new.on_conflict_do_update(index_elements=_KEY, set_=latest))


def active_alerts(connection: Connection) -> list[Json]:
    """Refusals first, and then the newest."""
    is_refusal = alerts.c.round == NO_ROUND
    is_fresh = is_refusal | (alerts.c.time_us > now_us() - _ROUND_ALERT_US)
    query = select(alerts).where(~alerts.c.is_dismissed, is_fresh)
    rows = connection.execute(
        query.order_by(is_refusal.desc(), alerts.c.time_us.desc()).limit(_MOST_SHOWN)
    )
    return [
        {"table": row.log or None, "round": row.round or None, "time": iso_time(row.time_us)}
        | {"kind": row.kind, "seats": row.seats, "text": row.text}
        for row in rows
    ]


def mark_dismissed(database: Database, log: int, label: str, kind: str, seats: str) -> None:
    same = (alerts.c[name] == at for name, at in zip(_KEY, (log, label, kind, seats), strict=True))
    with database.writing() as connection:
        connection.execute(update(alerts).where(*same).values(is_dismissed=True))


def delete_old_alerts(connection: Connection) -> None:
    is_old = alerts.c.time_us < now_us() - _ROUND_ALERT_US
    connection.execute(delete(alerts).where(alerts.c.round != NO_ROUND, is_old))
