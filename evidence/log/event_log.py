"""Reading one chain of events: a table's own, or the pit's copy of it."""

import re

from sqlalchemy import ColumnElement, FromClause, Select, select

from paigow.common.errors import InputError
from paigow.common.text import normalize_text, quote_text
from paigow.evidence.log import schema
from paigow.evidence.log.chain import NO_ROUND, Head, LoggedEvent
from paigow.evidence.log.database import DamagedError, Database
from paigow.evidence.log.schema import events

OWN_LOG = 0
EVENT_COLUMNS = [events.c[name] for name in LoggedEvent._fields]


class EventLog:
    def __init__(self, database: Database, number: int = OWN_LOG) -> None:
        self.database, self.number, self.reading = database, number, database.reading

    def owns(self, table: FromClause) -> ColumnElement[bool]:
        """Every query needs this, since a database may hold many logs."""
        return table.c.log == self.number

    def select_events(self, *conditions: ColumnElement[bool]) -> Select[*tuple[object, ...]]:
        return select(*EVENT_COLUMNS).where(self.owns(events), *conditions)

    def fetch(self, query: Select[*tuple[object, ...]]) -> list[LoggedEvent]:
        with self.reading(single_query=True) as connection:
            return [LoggedEvent._make(row) for row in connection.execute(query)]

    def head(self) -> Head:
        query = select(schema.head.c.seq, schema.head.c.hash).where(self.owns(schema.head))
        with self.reading(single_query=True) as connection:
            row = connection.execute(query).first()
        return Head(*row) if row else Head(0, "")

    def event_at(self, seq: int) -> LoggedEvent:
        for link in self.fetch(self.select_events(events.c.seq == seq)):
            return link
        raise DamagedError(f"{self.database.name}: event {seq} is missing: run `paigow verify`")

    def round_events(self, label: str) -> list[LoggedEvent]:
        """A round's events in order."""
        return sorted(self.fetch(self.select_events(events.c.round == label)))

    def latest_event(self, label: str, kind: str) -> LoggedEvent | None:
        query = self.select_events(events.c.round == label, events.c.kind == kind)
        return next(iter(self.fetch(query.order_by(events.c.seq.desc()).limit(1))), None)

    def kept_media(self, links: list[LoggedEvent]) -> list[LoggedEvent]:
        """Of one round's events, those whose files retention has left."""
        expired = max((link.seq for link in links if link.kind == "expired"), default=0)
        return [link for link in links if link.kind == "media" and link.body and link.seq > expired]

    @property
    def public_key(self) -> str:
        return str(self.event_at(1).fields["public_key"])


def parse_round_label(typed: str) -> str:
    """As the pages show it: 12, 12a for a missed round, or c3 for an uploaded case."""
    label = normalize_text(typed)
    if label == NO_ROUND or not re.fullmatch(r"[0-9]{1,12}[a-z]?|c[0-9]{1,12}", label):
        raise InputError(f"{quote_text(typed)} is not a round, such as 12, 12a or c3")
    return label
