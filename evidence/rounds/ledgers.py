"""An evening's book, read back from the log."""

from collections.abc import Iterator
from functools import cache
from string import ascii_lowercase

from sqlalchemy import func, select

from paigow.common.errors import InputError
from paigow.evidence.log.chain import Link, iso_time
from paigow.evidence.log.event_log import LINK_COLUMNS, Log
from paigow.evidence.log.schema import events, rounds
from paigow.evidence.rounds.contexts import table_in
from paigow.table.ledger.entry import Page
from paigow.table.ledger.ledger import Book
from paigow.table.ledger.stored_entry import restore_page

CASES = 0  # the evening of rounds that were uploaded, which belong to no accounts


def page_links(log: Log, evening: int | None) -> Iterator[tuple[int, Link]]:
    """Each round's time and latest page, of one evening or else of all."""
    inner = events.alias()
    is_own = (inner.c.round == rounds.c.round) & (inner.c.kind == "page")
    latest = select(func.max(inner.c.seq)).where(log.owns(inner), is_own).scalar_subquery()
    chosen = rounds.c.evening.is_not(None) if evening is None else rounds.c.evening == evening
    query = (
        select(rounds.c.time_us, *LINK_COLUMNS)
        .select_from(rounds)
        .join(events, log.owns(events) & (events.c.seq == latest))
        .where(log.owns(rounds), chosen)
    )
    with log.reading() as connection:
        yield from (
            (row[0], Link(*row[1:])) for row in connection.execute(query.order_by(rounds.c.id))
        )


def pages_of(log: Log, evening: int | None) -> Iterator[tuple[int, str, Page]]:
    """Each with its evening and its time."""
    table = cache(lambda seq: table_in(log.link(seq).fields))
    for time_us, fields in ((time, link.fields) for time, link in page_links(log, evening)):
        yield fields["evening"], iso_time(time_us), restore_page(table(fields["context"]), fields)


def in_playing_order(pages: list[Page]) -> list[Page]:
    return sorted(pages, key=lambda page: (int(page.label.strip(ascii_lowercase)), page.label))


def book_of(log: Log, evening: int) -> Book:
    pages = [page for *_, page in pages_of(log, evening)] if evening != CASES else []
    if not pages:
        raise InputError(f"no rounds of evening {evening} are stored")
    return Book.of(evening, pages[-1].carried_over(), in_playing_order(pages))


def highest(log: Log) -> tuple[int, int]:
    """The last round's number, and the last evening's."""
    with log.reading() as connection:
        query = select(func.max(rounds.c.number), func.max(rounds.c.evening))
        number, evening = connection.execute(query.where(log.owns(rounds))).one()
    return number or 0, evening or 0


def with_gaps(log: Log, evening: int) -> list[str]:
    query = select(rounds.c.round).where(log.owns(rounds), rounds.c.evening == evening)
    with log.reading() as connection:
        return list(connection.scalars(query.where(rounds.c.marks.contains("unrecorded"))))
