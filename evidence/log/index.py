"""Adding events to a log, with the list of rounds and the tags that search goes by kept in step."""

from collections.abc import Collection, Iterator

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from paigow.common.json_types import Json
from paigow.common.text import normalize_text
from paigow.evidence.log.chain import LoggedEvent
from paigow.evidence.log.schema import OF_LOG, events, head, rounds, tags

ANY = "*"
_MARKS = {"dispute": "disputed", "correction": "corrected", "gap": "unrecorded"}
_COUNTS = "number events record_bytes media_bytes seats unsure alerts corrections"

# Built once, since a pit runs them hundreds of times a second.
_ROWS = select(rounds).where(
    rounds.c.log == OF_LOG, rounds.c.round.in_(bindparam("labels", expanding=True))
)
_CHANGE_ROW = update(rounds).where(rounds.c.log == OF_LOG, rounds.c.id == bindparam("of_id"))
_DROP_TAGS = delete(tags).where(tags.c.log == OF_LOG, tags.c.round_id == bindparam("of_id"))
_MOVE_HEAD = update(head).where(head.c.log == OF_LOG)
_ADD_EVENTS, _ADD_ROWS, _ADD_TAGS = map(insert, (events, rounds, tags))


class BatchWriter:
    """For one batch of events, within its transaction."""

    def __init__(self, connection: Connection, log: int, labels: Collection[str]) -> None:
        self._connection, self._log = connection, log
        found = connection.execute(_ROWS, {"of_log": log, "labels": list(labels)})
        self._rows = {row.round: row._asdict() for row in found}
        self._known = set(self._rows)
        self._links: list[LoggedEvent] = []
        self._tags: dict[str, set[str]] = {}  # of the rounds whose tags change

    def event_count(self, label: str) -> int:
        return int(self._rows[label]["events"]) if label in self._rows else 0

    def add(self, link: LoggedEvent, fields: Json | None) -> None:
        """With no `fields` the event is only counted."""
        self._links.append(link)
        row = self._rows.setdefault(link.round, _first_row(self._log, link))
        row["events"] += 1
        row["record_bytes"] += len(link.body or "")
        if link.kind == "withdrawn" or (link.kind == "page" and fields is None):
            row["evening"], row["number"], self._tags[link.round] = None, 0, set()
        if fields is None:
            return
        if link.kind != "expired":
            row["touched_us"] = link.time_us
        if link.kind == "page":
            _note_page(row, link, fields)
            self._tags[link.round] = set(_tags(fields))
        elif link.kind == "media":
            row["media_bytes"] += fields["bytes"]
        elif link.kind in ("dispute", "dispute_closed"):
            row["is_held"] = link.kind == "dispute"
        elif link.kind == "correction":
            row["corrections"] += 1
        elif link.kind == "expired":
            row["media_bytes"] = 0
            if fields["records"]:
                row["evening"], row["record_bytes"], self._tags[link.round] = None, 0, set()
        if (mark := _MARKS.get(link.kind)) and mark not in row["marks"].split():
            row["marks"] = f"{row['marks']} {mark}".strip()

    def save(self, head_signature: str) -> None:
        execute, rows, last = self._connection.execute, self._rows, self._links[-1]
        own, of_own = {"log": self._log}, {"of_log": self._log}
        execute(_ADD_EVENTS, [link._asdict() | own for link in self._links])
        signed = {"seq": last.seq, "hash": last.hash, "signature": head_signature}
        if not execute(_MOVE_HEAD, signed | of_own).rowcount:
            execute(insert(head), signed | own)
        which = {label: of_own | {"of_id": rows[label]["id"]} for label in self._known}
        new_tags = [
            own | {"tag": tag, "round_id": rows[label]["id"]}
            for label, each in self._tags.items()
            for tag in each
        ]
        for statement, values in (
            (_CHANGE_ROW, [rows[label] | each for label, each in which.items()]),
            (_ADD_ROWS, [row for label, row in rows.items() if label not in which]),
            (_DROP_TAGS, [which[label] for label in self._tags if label in which]),
            (_ADD_TAGS, new_tags),
        ):
            if values:
                execute(statement, values)


def seat_tag(who: str, outcome: str) -> str:
    """`who` is a seat, a player or an onlooker. Either may be ANY."""
    return f"seat {outcome} {' '.join(normalize_text(who).split())}"


def alert_tag(kind: str) -> str:
    return f"alert {kind}"


def _note_page(row: Json, link: LoggedEvent, page: Json) -> None:
    if row["evening"] is None:
        row["time_us"] = link.time_us
    row["number"] = int(link.round) if link.round.isdecimal() else 0
    row.update(evening=page["evening"], dealer=page["dealer"], alerts=len(page["alerts"]))
    if row["number"] and not page["is_corrected"]:  # a correction does not change what was read
        entered, verdicts = set(page["entered"]), page["verdicts"]
        row["seats"] = len(verdicts)
        row["unsure"] = sum(
            verdict is None or bool(entered & {seat, page["banker"]})
            for seat, verdict in verdicts.items()
        )


def _tags(page: Json) -> Iterator[str]:
    for alert in page["alerts"]:
        yield from (alert_tag(alert["kind"]), alert_tag(ANY))
    for seat, outcome in {page["banker"]: "banker", **page["outcomes"]}.items():
        onlookers = (each["onlooker"] for each in page["wagers"] if each["seat"] == seat)
        for who in {ANY, seat, page["players"].get(seat, seat), *filter(None, onlookers)}:
            yield from (seat_tag(who, outcome), seat_tag(who, ANY))


def _first_row(log: int, link: LoggedEvent) -> Json:
    counts = dict.fromkeys(_COUNTS.split(), 0)
    times = dict.fromkeys(("time_us", "touched_us"), link.time_us)
    row = {"log": log, "id": link.seq, "round": link.round, "evening": None, "is_held": False}
    return row | counts | times | {"marks": "", "dealer": ""}
