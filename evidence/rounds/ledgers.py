"""An evening's book, read back from the log."""

from collections.abc import Iterator
from functools import cache
from string import ascii_lowercase

from sqlalchemy import func, select

from paigow.common.errors import InputError
from paigow.evidence.log.chain import LoggedEvent, iso_time
from paigow.evidence.log.event_log import EVENT_COLUMNS, EventLog
from paigow.evidence.log.schema import events, rounds
from paigow.evidence.rounds.contexts import table_from_context
from paigow.table.ledger.entry import LedgerEntry
from paigow.table.ledger.ledger import Ledger
from paigow.table.ledger.stored_entry import restore_entry

CASES_EVENING = 0  # the evening of rounds that were uploaded, which belong to no accounts


def latest_entry_events(log: EventLog, evening: int | None) -> Iterator[tuple[int, LoggedEvent]]:
    """Each round's time and latest page, of one evening or else of all."""
    inner = events.alias()
    is_own = (inner.c.round == rounds.c.round) & (inner.c.kind == "page")
    latest = select(func.max(inner.c.seq)).where(log.owns(inner), is_own).scalar_subquery()
    chosen = rounds.c.evening.is_not(None) if evening is None else rounds.c.evening == evening
    query = (
        select(rounds.c.time_us, *EVENT_COLUMNS)
        .select_from(rounds)
        .join(events, log.owns(events) & (events.c.seq == latest))
        .where(log.owns(rounds), chosen)
    )
    with log.reading() as connection:
        yield from (
            (row[0], LoggedEvent(*row[1:]))
            for row in connection.execute(query.order_by(rounds.c.id))
        )


def load_entries(log: EventLog, evening: int | None) -> Iterator[tuple[int, str, LedgerEntry]]:
    """Each with its evening and its time."""
    table = cache(lambda seq: table_from_context(log.event_at(seq).fields))
    for time_us, fields in (
        (time, link.fields) for time, link in latest_entry_events(log, evening)
    ):
        yield fields["evening"], iso_time(time_us), restore_entry(table(fields["context"]), fields)


def in_playing_order(pages: list[LedgerEntry]) -> list[LedgerEntry]:
    return sorted(pages, key=lambda page: (int(page.label.strip(ascii_lowercase)), page.label))


def load_ledger(log: EventLog, evening: int) -> Ledger:
    pages = [page for *_, page in load_entries(log, evening)] if evening != CASES_EVENING else []
    if not pages:
        raise InputError(f"no rounds of evening {evening} are stored")
    return Ledger.from_entries(evening, pages[-1].carry_over(), in_playing_order(pages))


def last_round_and_evening(log: EventLog) -> tuple[int, int]:
    """The last round's number, and the last evening's."""
    with log.reading() as connection:
        query = select(func.max(rounds.c.number), func.max(rounds.c.evening))
        number, evening = connection.execute(query.where(log.owns(rounds))).one()
    return number or 0, evening or 0


def rounds_with_gaps(log: EventLog, evening: int) -> list[str]:
    query = select(rounds.c.round).where(log.owns(rounds), rounds.c.evening == evening)
    with log.reading() as connection:
        return list(connection.scalars(query.where(rounds.c.marks.contains("unrecorded"))))
