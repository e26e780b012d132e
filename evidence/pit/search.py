"""Finding rounds across tables, the newest first by each table's own clock."""

from typing import TypedDict

from sqlalchemy import select, tuple_

from paigow.evidence.log.database import Database
from paigow.evidence.log.event_log import OWN_LOG
from paigow.evidence.log.schema import rounds
from paigow.evidence.pit.roster import table_names
from paigow.evidence.rounds.search import (
    PAGE_SIZE,
    RoundFilter,
    RoundSummaryJson,
    has_tag,
    summarize_rounds,
)

# A cursor is a round's values in the columns that are sorted by, joined with underscores.
CURSOR_PATTERN = r"^-?[0-9]{1,18}_[0-9]{1,9}_[0-9]{1,18}$"
_SORT_COLUMNS = rounds.c.time_us, rounds.c.log, rounds.c.id


class PitRoundSummaryJson(RoundSummaryJson):
    table: int
    table_name: str | None


class PitSearchResultJson(TypedDict):
    rounds: list[PitRoundSummaryJson]
    more: str | None  # the cursor that gives the next page, if there is one


def search_pit(
    database: Database, wanted: RoundFilter, table: int | None, before: str | None
) -> PitSearchResultJson:
    """Return a page of one table's rounds, or of all. `before` is the `more` of the last answer."""
    query = select(rounds).where(*wanted.conditions(), *map(has_tag, wanted.tags()))
    query = query.where(rounds.c.log > OWN_LOG if table is None else rounds.c.log == table)
    if before:
        time_us, log, round_id = map(int, before.split("_"))
        is_earlier = tuple_(*_SORT_COLUMNS) < (time_us, log, round_id)
        query = query.where(rounds.c.time_us <= time_us, is_earlier)
    newest_first = [column.desc() for column in _SORT_COLUMNS]
    with database.reading() as connection:
        rows = connection.execute(query.order_by(*newest_first).limit(PAGE_SIZE + 1)).all()
        page = rows[:PAGE_SIZE]
        names = table_names(connection)
        summaries = summarize_rounds(connection, page)
    more = None
    if len(rows) > PAGE_SIZE:
        last = page[-1]
        more = f"{last.time_us}_{last.log}_{last.id}"
    return {
        "rounds": [
            {**summary, "table": row.log, "table_name": names.get(row.log)}
            for row, summary in zip(page, summaries, strict=True)
        ],
        "more": more,
    }
