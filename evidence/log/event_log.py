"""Reading one chain of events: a table's own, or the pit's copy of it."""

import re

from sqlalchemy import ColumnElement, FromClause, Select, select

from paigow.common.errors import InputError
from paigow.common.text import folded, quoted
from paigow.evidence.log import schema
from paigow.evidence.log.chain import NO_ROUND, Head, Link
from paigow.evidence.log.database import DamagedError, Database
from paigow.evidence.log.schema import events

OWN_LOG = 0
LINK_COLUMNS = [events.c[name] for name in Link._fields]


class Log:
    def __init__(self, database: Database, number: int = OWN_LOG) -> None:
        self.database, self.number, self.reading = database, number, database.reading

    def owns(self, table: FromClause) -> ColumnElement[bool]:
        """Every query needs this, since a database may hold many logs."""
        return table.c.log == self.number

    def select_links(self, *conditions: ColumnElement[bool]) -> Select[*tuple[object, ...]]:
        return select(*LINK_COLUMNS).where(self.owns(events), *conditions)

    def fetch(self, query: Select[*tuple[object, ...]]) -> list[Link]:
        with self.reading(once=True) as connection:
            return [Link._make(row) for row in connection.execute(query)]

    def head(self) -> Head:
        query = select(schema.head.c.seq, schema.head.c.hash).where(self.owns(schema.head))
        with self.reading(once=True) as connection:
            row = connection.execute(query).first()
        return Head(*row) if row else Head(0, "")

    def link(self, seq: int) -> Link:
        for link in self.fetch(self.select_links(events.c.seq == seq)):
            return link
        raise DamagedError(f"{self.database.name}: event {seq} is missing: run `paigow verify`")

    def links(self, label: str) -> list[Link]:
        """A round's events in order."""
        return sorted(self.fetch(self.select_links(events.c.round == label)))

    def latest(self, label: str, kind: str) -> Link | None:
        query = self.select_links(events.c.round == label, events.c.kind == kind)
        return next(iter(self.fetch(query.order_by(events.c.seq.desc()).limit(1))), None)

    def kept_media(self, links: list[Link]) -> list[Link]:
        """Of one round's events, those whose files retention has left."""
        expired = max((link.seq for link in links if link.kind == "expired"), default=0)
        return [link for link in links if link.kind == "media" and link.body and link.seq > expired]

    @property
    def public_key(self) -> str:
        return str(self.link(1).fields["public_key"])


def round_label(typed: str) -> str:
    """As the pages show it: 12, 12a for a missed round, or c3 for an uploaded case."""
    label = folded(typed)
    if label == NO_ROUND or not re.fullmatch(r"[0-9]{1,12}[a-z]?|c[0-9]{1,12}", label):
        raise InputError(f"{quoted(typed)} is not a round, such as 12, 12a or c3")
    return label
