"""A supervisor's disputes and corrections, on their way from the pit to a table."""

import json
import secrets
from collections.abc import Sequence

from sqlalchemy import Connection, insert, select, update

from paigow.common.errors import InputError
from paigow.common.json_types import Json
from paigow.evidence.log.chain import iso_time
from paigow.evidence.log.event_log import EventLog
from paigow.evidence.log.schema import OF_LOG, orders, tables
from paigow.evidence.pit.alerts import now_us, raise_alert
from paigow.evidence.pit.messages import MAX_ORDERS, Answer, Order, OrderKind

_WAITING = (
    select(orders)
    .where(orders.c.state == "waiting", orders.c.log == OF_LOG)
    .order_by(orders.c.time_us)
    .limit(MAX_ORDERS)
)


def place_order(copy: EventLog, label: str, kind: OrderKind, form: Json, login: str | None) -> None:
    """One at a time for a round, since the next should be given knowing what this one did."""
    own = copy.owns(orders) & (orders.c.round == label) & (orders.c.state == "waiting")
    with copy.database.writing() as connection:
        standing = select(tables.c.is_revoked).where(copy.owns(tables)).with_for_update()
        if connection.scalar(standing):
            raise InputError("this table's credential was revoked, so nothing can reach it")
        if connection.execute(select(orders.c.id).where(own)).first():
            raise InputError("the last change to this round is still waiting for its table")
        order = {"id": secrets.token_hex(16), "log": copy.number, "round": label, "kind": kind}
        given = {"form": json.dumps(form), "login": login, "time_us": now_us(), "state": "waiting"}
        connection.execute(insert(orders), order | given)


def last_order(copy: EventLog, label: str) -> Json | None:
    query = select(orders).where(copy.owns(orders), orders.c.round == label)
    with copy.reading() as connection:
        row = connection.execute(query.order_by(orders.c.time_us.desc()).limit(1)).first()
    if row is None:
        return None
    return {"kind": row.kind, "time": iso_time(row.time_us), "state": row.state} | {
        "refusal": row.refusal
    }


def waiting_orders(connection: Connection, log: int) -> list[Order]:
    return [
        Order(id=row.id, round=row.round, kind=row.kind, login=row.login, form=json.loads(row.form))
        for row in connection.execute(_WAITING, {"of_log": log})
    ]


def record_answers(connection: Connection, log: int, answers: Sequence[Answer]) -> None:
    for answer in answers:
        own = (orders.c.log == log) & (orders.c.id == answer.id) & (orders.c.state == "waiting")
        state = "done" if answer.refusal is None else "refused"
        answered = update(orders).where(own).values(state=state, refusal=answer.refusal)
        label = connection.scalar(answered.returning(orders.c.round))
        if label and answer.refusal is not None:
            text = f"it refused a change to round {label}: {answer.refusal}"
            raise_alert(connection, log, "order_refused", text, now_us())
