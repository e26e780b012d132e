"""Keeping the list of rounds, and the tags that search goes by, in step with the log."""

from collections.abc import Collection, Iterator

from sqlalchemy import Connection, delete, insert, select

from paigow.evidence.chain import Json, Link
from paigow.evidence.schema import rounds, tags
from paigow.rules.text import folded

ANY = "*"
_MARKS = {"dispute": "disputed", "correction": "corrected", "gap": "unrecorded"}


class Index:
    """For one batch of events, within its transaction."""

    def __init__(self, connection: Connection, labels: Collection[str]) -> None:
        self._connection = connection
        found = connection.execute(select(rounds).where(rounds.c.round.in_(labels)))
        self._rows = {row.round: row._asdict() for row in found}
        self._pages: dict[str, Json | None] = {}  # of the rounds whose tags change

    def count(self, label: str) -> int:
        return int(self._rows[label]["events"]) if label in self._rows else 0

    def note(self, link: Link, fields: Json) -> None:
        row = self._rows.setdefault(link.round, _first_row(link))
        row["events"] += 1
        row["record_bytes"] += len(link.body or "")
        if link.kind != "expired":
            row["touched_us"] = link.time_us
        if link.kind == "page":
            if row["evening"] is None:
                row["time_us"] = link.time_us
            row["evening"], self._pages[link.round] = fields["evening"], fields
            row["number"] = int(link.round) if link.round.isdecimal() else 0
        elif link.kind == "withdrawn":
            row["evening"], row["number"], self._pages[link.round] = None, 0, None
        elif link.kind == "media":
            row["media_bytes"] += fields["bytes"]
        elif link.kind in ("dispute", "dispute_closed"):
            row["is_held"] = link.kind == "dispute"
        elif link.kind == "expired":
            row["media_bytes"] = 0
            if fields["records"]:
                row["evening"], row["record_bytes"], self._pages[link.round] = None, 0, None
        if (mark := _MARKS.get(link.kind)) and mark not in row["marks"].split():
            row["marks"] = f"{row['marks']} {mark}".strip()

    def save(self) -> None:
        execute, rows = self._connection.execute, self._rows
        execute(delete(rounds).where(rounds.c.round.in_(rows)))
        execute(insert(rounds), list(rows.values()))
        if self._pages:
            execute(delete(tags).where(tags.c.round_id.in_(rows[s]["id"] for s in self._pages)))
        new = [
            {"tag": tag, "round_id": rows[label]["id"]}
            for label, page in self._pages.items()
            for tag in set(_tags(page) if page else ())
        ]
        if new:
            execute(insert(tags), new)


def seat_tag(who: str, outcome: str) -> str:
    """`who` is a seat, a player or an onlooker. Either may be ANY."""
    return f"seat {outcome} {' '.join(folded(who).split())}"


def alert_tag(kind: str) -> str:
    return f"alert {kind}"


def _tags(page: Json) -> Iterator[str]:
    for alert in page["alerts"]:
        yield from (alert_tag(alert["kind"]), alert_tag(ANY))
    for seat, outcome in {page["banker"]: "banker", **page["outcomes"]}.items():
        onlookers = (each["onlooker"] for each in page["wagers"] if each["seat"] == seat)
        for who in {ANY, seat, page["players"].get(seat, seat), *filter(None, onlookers)}:
            yield from (seat_tag(who, outcome), seat_tag(who, ANY))


def _first_row(link: Link) -> Json:
    counts = dict.fromkeys(("number", "events", "record_bytes", "media_bytes"), 0)
    times = dict.fromkeys(("time_us", "touched_us"), link.time_us)
    row = {"id": link.seq, "round": link.round, "evening": None, "is_held": False, "marks": ""}
    return row | counts | times
