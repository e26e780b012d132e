"""Rounds and accounts as CSV."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterable, Iterator
from fractions import Fraction

from paigow.evidence.log.event_log import EventLog
from paigow.evidence.rounds.ledgers import CASES_EVENING, load_entries
from paigow.rules.amounts import format_amount
from paigow.table.ledger.entry import LedgerEntry

_ROUND_COLUMNS = "evening round time dealer banker seat player tiles outcome who stake late net"


def rounds_csv(log: EventLog, evening: int | None) -> Iterator[str]:
    """A row for each stake, and for each seat that showed tiles without one."""
    rows = (
        [number, page.label if page.label.isdecimal() else escape_cell(page.label), time, *row]
        for number, time, page in load_entries(log, evening)
        for row in _seat_rows(page)
    )
    return stream_csv(_ROUND_COLUMNS.split(), rows)


def accounts_csv(log: EventLog, evening: int | None) -> Iterator[str]:
    balances: dict[tuple[int, str], Fraction] = defaultdict(Fraction)
    for number, _, page in load_entries(log, evening):
        for who, amount in page.net.items() if number != CASES_EVENING else ():
            balances[number, who] += amount
    rows = (
        [number, escape_cell(who), format_amount(each)] for (number, who), each in balances.items()
    )
    return stream_csv(["evening", "who", "balance"], rows)


def _seat_rows(page: LedgerEntry) -> Iterator[list[object]]:
    settled = {each.stake: each.net for each in page.payouts.settlement.stakes}
    for seat in page.table.seats_from(page.banker):
        stakes = {place: stake for place, stake in page.stakes.items() if place[0] == seat}
        # In brackets, or a spreadsheet takes 6-5 for a date.
        tiles = " / ".join(f"[{hand}]" for hand in page.hands.get(seat, ()))
        outcome = "banker" if seat == page.banker else page.outcome(seat) or "unsure"
        names = (page.dealer, page.banker, seat, page.players.get(seat, ""))
        start = [*map(escape_cell, names), tiles, outcome]
        for place, stake in stakes.items():
            late = "late" if place in page.wagers and page.wagers[place].is_late else ""
            net = format_amount(settled[stake]) if stake in settled else ""
            yield [*start, escape_cell(stake.who), format_amount(stake.amount), late, net]
        if seat == page.banker:
            yield [
                *start,
                escape_cell(page.bank.who),
                "",
                "",
                format_amount(page.net.get(page.bank.who, Fraction())),
            ]
        elif not stakes and (seat in page.verdicts or seat in page.rulings):
            yield [*start, "", "", "", ""]


def escape_cell(name: str) -> str:
    """A spreadsheet would take some for formulas, numbers, dates or truth values."""
    is_plain = name[:1].isalpha() and not any(char.isdigit() for char in name)
    return name if not name or (is_plain and name.lower() not in ("true", "false")) else f"'{name}"


def stream_csv(header: list[str], rows: Iterable[list[object]]) -> Iterator[str]:
    text = io.StringIO("\N{BYTE ORDER MARK}")  # without it Excel garbles Chinese names
    text.seek(1)
    # Every cell is quoted, or a name's own semicolon would split it where that is the separator.
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    writer.writerow(header)
    for row in rows:
        writer.writerow(row)
        if text.tell() > 1 << 16:
            yield text.getvalue()
            text.seek(0)
            text.truncate()
    yield text.getvalue()
