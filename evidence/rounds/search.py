"""Finding rounds, the newest first."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, exists, func, select

from paigow.common.json_types import Json
from paigow.evidence.log.chain import iso_time
from paigow.evidence.log.event_log import EventLog
from paigow.evidence.log.index import ANY, alert_tag, seat_tag
from paigow.evidence.log.schema import events, is_disputed, rounds, tags

PAGE_SIZE = 50


@dataclass(frozen=True, slots=True)
class RoundFilter:
    since_us: int | None = None
    until_us: int | None = None
    who: str = ""  # a seat, a player or an onlooker
    outcome: str = ""  # of that seat, if one is given
    alert: str = ""  # its kind, or ANY
    disputed: bool = False

    def tags(self) -> list[str]:
        """The rarer first."""
        needed = [alert_tag(self.alert)] if self.alert else []
        if self.who or self.outcome:
            needed.append(seat_tag(self.who or ANY, self.outcome or ANY))
        return needed

    def times(self) -> list[ColumnElement[bool]]:
        since = [] if self.since_us is None else [rounds.c.time_us >= self.since_us]
        return since + ([] if self.until_us is None else [rounds.c.time_us <= self.until_us])

    def conditions(self) -> list[ColumnElement[bool]]:
        """All but the tags."""
        # Adding 0 keeps the database from going by the index of evenings, and then sorting them.
        return [rounds.c.evening + 0 >= 0, *self.times(), *[is_disputed] * self.disputed]


def search_rounds(log: EventLog, wanted: RoundFilter, before: int | None = None) -> Json:
    """In the log's order, whatever its clock said. `before` is the `more` of the last answer."""
    query, order = select(rounds).where(log.owns(rounds), *wanted.conditions()), rounds.c.id
    if needed := wanted.tags():
        # Walking the rarer tag's own index stops at a page's worth, however many rounds there are.
        query = query.join(tags, log.owns(tags) & (tags.c.round_id == rounds.c.id))
        query, order = (
            query.where(tags.c.tag == needed[0], *map(has_tag, needed[1:])),
            tags.c.round_id,
        )
    if before is not None:
        query = query.where(order < before)
    with log.reading() as connection:
        if times := wanted.times():
            # Adding 0 here keeps it from going by the primary key, and so through every round.
            ids = rounds.c.id + 0
            span = select(func.min(ids), func.max(ids)).where(
                rounds.c.log + 0 == log.number, *times
            )
            first, last = connection.execute(span).one()
            query = query.where(order.between(first or 0, last or 0))
        rows = connection.execute(query.order_by(order.desc()).limit(PAGE_SIZE + 1)).all()
        found = summarize_rounds(connection, rows[:PAGE_SIZE])
    return {"rounds": found, "more": rows[PAGE_SIZE - 1].id if len(rows) > PAGE_SIZE else None}


def has_tag(tag: str) -> ColumnElement[bool]:
    own = tags.alias()
    return exists().where(
        own.c.tag == tag, own.c.log == rounds.c.log, own.c.round_id == rounds.c.id
    )


def summarize_rounds(connection: Connection, rows: Sequence[Row[Any]]) -> list[Json]:
    """Of rows of the list of rounds."""
    found = []
    for row in rows:
        own = (events.c.log == row.log) & (events.c.round == row.round) & (events.c.kind == "page")
        latest = select(events.c.body).where(own).order_by(events.c.seq.desc()).limit(1)
        about = {"time": iso_time(row.time_us), "held": row.is_held, "marks": row.marks.split()}
        page = json.loads(connection.scalar(latest) or "null")
        found.append((summarize_entry(page) if page else _unreadable(row.round)) | about)
    return found


def _unreadable(label: str) -> Json:
    """It is still listed, so that its own page can say what is wrong."""
    return {"round": label, "evening": None, "banker": {"seat": "?"}, "seats": [], "alerts": []}


def summarize_entry(page: Json) -> Json:
    def seat(name: str) -> Json:
        return {"seat": name, "player": page["players"].get(name)}

    return {
        "round": page["label"],
        "evening": page["evening"],
        "banker": seat(page["banker"]),
        "seats": [seat(name) | {"outcome": outcome} for name, outcome in page["outcomes"].items()],
        "alerts": [alert["kind"] for alert in page["alerts"]],
    }
