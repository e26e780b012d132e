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
_CHUNK_CHARS = 1 << 16  # gathered before they are passed on


def rounds_csv(log: EventLog, evening: int | None) -> Iterator[str]:
    """Stream a row for each stake, and for each seat that showed tiles without one."""
    return stream_csv(_ROUND_COLUMNS.split(), _round_rows(log, evening))


def accounts_csv(log: EventLog, evening: int | None) -> Iterator[str]:
    """Stream each person's balance for one evening, or for each evening."""
    balances: dict[tuple[int, str], Fraction] = defaultdict(Fraction)
    for dated in load_entries(log, evening):
        if dated.evening != CASES_EVENING:
            for who, amount in dated.entry.net.items():
                balances[dated.evening, who] += amount
    rows = (
        [number, escape_cell(who), format_amount(balance)]
        for (number, who), balance in balances.items()
    )
    return stream_csv(["evening", "who", "balance"], rows)


def _round_rows(log: EventLog, evening: int | None) -> Iterator[list[object]]:
    for number, time, entry in load_entries(log, evening):
        label = entry.label if entry.label.isdecimal() else escape_cell(entry.label)
        for seat in entry.table.seats_from(entry.banker):
            seat_cells = _seat_cells(entry, seat)
            for stake_cells in _stake_cells(entry, seat):
                yield [number, label, time, *seat_cells, *stake_cells]


def _seat_cells(entry: LedgerEntry, seat: str) -> list[str]:
    """Return the columns from `dealer` to `outcome`."""
    names = (entry.dealer, entry.banker, seat, entry.players.get(seat, ""))
    # In brackets, or a spreadsheet takes 6-5 for a date.
    tiles = " / ".join(f"[{hand}]" for hand in entry.hands.get(seat, ()))
    outcome = "banker" if seat == entry.banker else entry.outcome(seat)
    return [*map(escape_cell, names), tiles, outcome or "unsure"]


def _stake_cells(entry: LedgerEntry, seat: str) -> Iterator[list[str]]:
    """Yield the columns from `who` to `net`, once for each of a seat's rows."""
    net_by_stake = {each.stake: each.net for each in entry.payouts.settlement.stakes}
    stakes = {place: stake for place, stake in entry.stakes.items() if place[0] == seat}
    for place, stake in stakes.items():
        late = "late" if place in entry.wagers and entry.wagers[place].is_late else ""
        net = format_amount(net_by_stake[stake]) if stake in net_by_stake else ""
        yield [escape_cell(stake.who), format_amount(stake.amount), late, net]
    if seat == entry.banker:
        bank_net = entry.net.get(entry.bank.who, Fraction())
        yield [escape_cell(entry.bank.who), "", "", format_amount(bank_net)]
    elif not stakes and (seat in entry.verdicts or seat in entry.rulings):
        yield ["", "", "", ""]


def escape_cell(name: str) -> str:
    """Mark a name as text, if a spreadsheet would take it for a formula, number, date or truth."""
    is_word = name[:1].isalpha() and not any(char.isdigit() for char in name)
    is_safe = is_word and name.lower() not in ("true", "false")
    return name if is_safe or not name else f"'{name}"


def stream_csv(header: list[str], rows: Iterable[list[object]]) -> Iterator[str]:
    """Yield a CSV file's text in chunks, so that a large one is never all in memory."""
    text = io.StringIO("\N{BYTE ORDER MARK}")  # without it Excel garbles Chinese names
    text.seek(1)
    # Every cell is quoted, or a name's own semicolon would split it where that is the separator.
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    writer.writerow(header)
    for row in rows:
        writer.writerow(row)
        if text.tell() > _CHUNK_CHARS:
            yield text.getvalue()
            text.seek(0)
            text.truncate()
    yield text.getvalue()
