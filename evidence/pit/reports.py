"""How each table and each dealer has done over a stretch of time."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from sqlalchemy import case, func, select

from paigow.common.errors import InputError
from paigow.common.json_types import Json
from paigow.common.text import normalize_text
from paigow.evidence.export.spreadsheets import escape_cell, stream_csv
from paigow.evidence.log.chain import DAY_US, iso_time
from paigow.evidence.log.database import Database
from paigow.evidence.log.schema import rounds
from paigow.evidence.pit.alerts import now_us
from paigow.evidence.pit.roster import table_names
from paigow.evidence.rounds.ledgers import CASES_EVENING

_HOUR_US = 3600 * 10**6
_MOST_DAYS = 366
_BREAK_US = 600 * 10**6  # a longer wait between two rounds is not play
_SUMS = ("seats", "unsure", "alerts", "corrections")
_COLUMNS = ("rounds", "rounds_per_hour", "seats", "unsure", "unsure_share", "alerts", "corrections")


def build_report(database: Database, since_us: int | None, until_us: int | None) -> Json:
    """Of the last 24 hours, unless told."""
    until_us = now_us() if until_us is None else until_us
    since_us = until_us - DAY_US if since_us is None else since_us
    if not 0 <= until_us - since_us <= _MOST_DAYS * DAY_US:
        raise InputError(f"a report ends after it begins, and covers at most {_MOST_DAYS} days")
    before_us = func.lag(rounds.c.time_us).over(partition_by=rounds.c.log, order_by=rounds.c.id)
    played = (
        select(rounds, (rounds.c.time_us - before_us).label("wait_us"))
        .where(rounds.c.log > 0, rounds.c.evening + 0 > CASES_EVENING)
        .where(rounds.c.time_us.between(since_us, until_us))
        .subquery()
    )
    wait_us = case((played.c.wait_us.between(0, _BREAK_US), played.c.wait_us))
    totals = {"rounds": func.count(), "waits": func.count(wait_us), "wait_us": func.sum(wait_us)}
    sums = totals | {name: func.sum(played.c[name]) for name in _SUMS}
    query = select(played.c.log, played.c.dealer, *sums.values()).group_by("log", "dealer")
    by_table, by_dealer = (
        defaultdict[int, Counter[str]](Counter),
        dict[str, tuple[str, Counter[str]]](),
    )
    with database.reading() as connection:
        names = table_names(connection)
        for log, dealer, *values in connection.execute(query.order_by("log", "dealer")):
            counts = {name: int(value or 0) for name, value in zip(sums, values, strict=True)}
            by_table[log].update(counts)
            by_dealer.setdefault(normalize_text(dealer), (dealer, Counter()))[1].update(counts)
    return {
        "since": iso_time(since_us),
        "until": iso_time(until_us),
        "tables": [{"table": n, "name": names[n], **_figures(c)} for n, c in by_table.items()],
        "dealers": [{"name": n or None, **_figures(c)} for _, (n, c) in sorted(by_dealer.items())],
    }


def _figures(counts: Counter[str]) -> Json:
    waits, wait_us, seats = counts["waits"], counts["wait_us"], counts["seats"]
    return {name: counts[name] for name in ("rounds", *_SUMS)} | {
        "rounds_per_hour": round(waits * _HOUR_US / wait_us, 1) if wait_us else None,
        "unsure_share": round(counts["unsure"] / seats, 4) if seats else None,
    }


def report_csv(figures: Json) -> Iterator[str]:
    rows = (
        [by, escape_cell(row["name"] or ""), *(row[name] for name in _COLUMNS)]
        for by in ("table", "dealer")
        for row in figures[f"{by}s"]
    )
    return stream_csv(["by", "name", *_COLUMNS], rows)
