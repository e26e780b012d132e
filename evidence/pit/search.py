"""Finding rounds across tables, the newest first by each table's own clock."""

from sqlalchemy import select, tuple_

from paigow.common.json_types import Json
from paigow.evidence.log.database import Database
from paigow.evidence.log.schema import rounds
from paigow.evidence.pit.roster import table_names
from paigow.evidence.rounds.search import PAGE_SIZE, RoundFilter, has_tag, summarize_rounds

CURSOR_PATTERN = r"^-?[0-9]{1,18}_[0-9]{1,9}_[0-9]{1,18}$"
_ORDER = rounds.c.time_us, rounds.c.log, rounds.c.id


def search_pit(
    database: Database, wanted: RoundFilter, table: int | None, before: str | None
) -> Json:
    """`before` is the `more` of the last answer."""
    query = select(rounds).where(*wanted.conditions(), *map(has_tag, wanted.tags()))
    query = query.where(rounds.c.log > 0 if table is None else rounds.c.log == table)
    if before:
        place = tuple(map(int, before.split("_")))
        query = query.where(rounds.c.time_us <= place[0], tuple_(*_ORDER) < place)
    with database.reading() as connection:
        newest_first = query.order_by(*(column.desc() for column in _ORDER))
        rows = connection.execute(newest_first.limit(PAGE_SIZE + 1)).all()
        names, shown = table_names(connection), rows[:PAGE_SIZE]
        found = [
            summary | {"table": row.log, "table_name": names.get(row.log)}
            for row, summary in zip(shown, summarize_rounds(connection, shown), strict=True)
        ]
    more = f"{shown[-1].time_us}_{shown[-1].log}_{shown[-1].id}" if rows[PAGE_SIZE:] else None
    return {"rounds": found, "more": more}
