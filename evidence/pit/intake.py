"""Taking a table's delivery into the pit's copy of its log. A repeated one changes nothing."""

import json
from typing import Annotated, Any

from pydantic import BaseModel, Field
from sqlalchemy import Connection, Row, exists, insert, select, update

from paigow.common.json_types import Json
from paigow.evidence.log.chain import Head, LoggedEvent, iso_time
from paigow.evidence.log.database import Database
from paigow.evidence.log.event_log import EVENT_COLUMNS
from paigow.evidence.log.index import BatchWriter
from paigow.evidence.log.schema import OF_LOG, events, files, head, orders, tables
from paigow.evidence.log.verify import MALFORMED_ERRORS
from paigow.evidence.pit.alerts import RefusedError, now_us, raise_alert
from paigow.evidence.pit.chain_checks import check_delivery
from paigow.evidence.pit.files import mark_missing, wanted_files
from paigow.evidence.pit.messages import Delivery, Receipt, Word
from paigow.evidence.pit.orders import record_answers, waiting_orders
from paigow.evidence.rounds.ledgers import CASES_EVENING
from paigow.evidence.rounds.search import summarize_entry

_CHANGE_TABLE = update(tables).where(tables.c.log == OF_LOG)
# Most deliveries are heartbeats, which need only this one statement.
_HEAR = _CHANGE_TABLE.returning(
    tables.c.public_key,
    tables.c.latest,
    select(head.c.seq).where(head.c.log == OF_LOG).scalar_subquery().label("seq"),
    select(head.c.hash).where(head.c.log == OF_LOG).scalar_subquery().label("hash"),
    exists().where(orders.c.state == "waiting", orders.c.log == OF_LOG).label("has_orders"),
    exists().where(files.c.state == "wanted", files.c.log == OF_LOG).label("wants_files"),
)


# A signature shows who wrote an event, not that it is sound. These are the fields that reach the
# database's columns and the pages that all tables share.
class _Alert(BaseModel, strict=True):
    kind: Word
    seats: list[Word] = Field(max_length=16)
    text: str


class _Wager(BaseModel, strict=True):
    seat: Word
    onlooker: Word


class _Page(BaseModel, strict=True):
    label: Annotated[str, Field(pattern=r"^c?[0-9]{1,12}[a-z]?$")]
    evening: int = Field(ge=0, le=10**9)
    banker: Word
    dealer: Word
    players: dict[Word, Word] = Field(max_length=16)
    outcomes: dict[Word, Word] = Field(max_length=16)
    wagers: list[_Wager] = Field(max_length=200)
    alerts: list[_Alert] = Field(max_length=200)


class _Media(BaseModel, strict=True):
    sha256: Word
    bytes: int = Field(ge=0, le=10**12)


class _Dispute(BaseModel, strict=True):
    name: Word
    reason: str = Field(max_length=2000)


_SHAPES: dict[str, type[BaseModel]] = {
    "alert": _Alert,
    "page": _Page,
    "media": _Media,
    "dispute": _Dispute,
}


def receive_delivery(database: Database, log: int, delivery: Delivery) -> Receipt:
    """If its events are refused, the table's status is still taken."""
    own, status = {"of_log": log}, delivery.status.model_dump_json()
    heard = {"heard_us": now_us(), "own_seq": delivery.own_seq, "status": status}
    with database.writing() as connection:
        # This also locks the table's row, so its deliveries take turns whichever process has them.
        table = connection.execute(_HEAR, own | heard).one()
        if table.public_key not in (None, delivery.key):
            raise RefusedError("other_key", "it signs with another key: is its store new?", log)
        end = Head(table.seq or 0, table.hash or "")
        try:
            links = check_delivery(delivery, end, _hashes(connection, log, delivery, end))
            index, contents = _indexed(connection, log, links)
        except RefusedError as error:
            refusal = RefusedError(error.kind, str(error), log)
        except MALFORMED_ERRORS:
            refusal = RefusedError("malformed", f"an event after {end.seq} is malformed", log)
        else:
            if index:
                index.save(delivery.head_signature)
                _note_contents(connection, log, contents)
                latest = _latest_round(contents, table.latest)
                if (delivery.key, latest) != (table.public_key, table.latest):
                    news = {"public_key": delivery.key, "latest": latest}
                    connection.execute(_CHANGE_TABLE, own | news)
            record_answers(connection, log, delivery.answers)
            mark_missing(connection, log, delivery.missing)
            return _receipt(connection, log, delivery, table, links)
    raise refusal


def _hashes(connection: Connection, log: int, delivery: Delivery, end: Head) -> dict[int, str]:
    if not 0 < (first := max(delivery.after_seq, 1)) < end.seq:
        return {end.seq: end.hash}
    overlap = events.c.seq.between(first, delivery.after_seq + len(delivery.links))
    rows = connection.execute(select(*EVENT_COLUMNS).where(events.c.log == log, overlap))
    return {link.seq: link.hash for link in map(LoggedEvent._make, rows)}


def _indexed(
    connection: Connection, log: int, links: list[LoggedEvent]
) -> tuple[BatchWriter | None, list[tuple[LoggedEvent, Json]]]:
    """Nothing is written yet."""
    if not links:
        return None, []
    index, contents = BatchWriter(connection, log, {link.round for link in links}), []
    for link in links:
        # What a table deletes, the pit keeps.
        fields = None if link.body is None or link.kind == "expired" else link.fields
        if fields is not None:
            if shape := _SHAPES.get(link.kind):
                shape.model_validate(fields)
            if "\0" in (link.body or "") or (link.kind == "page" and fields["label"] != link.round):
                raise ValueError
            contents.append((link, fields))
        index.add(link, fields)
    return index, contents


def _note_contents(
    connection: Connection, log: int, contents: list[tuple[LoggedEvent, Json]]
) -> None:
    wanted = []
    for link, fields in contents:
        if link.kind == "alert":
            text, seats = fields["text"].encode(errors="replace").decode(), fields["seats"]
            about = link.round, ", ".join(seats)[:200]
            raise_alert(connection, log, fields["kind"], text[:1000], link.time_us, *about)
        elif link.kind == "media":
            about_file = {"sha256": fields["sha256"], "bytes": fields["bytes"], "state": "wanted"}
            place = {"log": log, "seq": link.seq, "round": link.round, "time_us": now_us()}
            wanted.append(place | about_file)
    if wanted:
        connection.execute(insert(files), wanted)


def _latest_round(contents: list[tuple[LoggedEvent, Json]], stored: str | None) -> str | None:
    latest: Json | None = json.loads(stored or "null")
    for link, fields in contents:
        if link.kind == "withdrawn" and latest and latest["round"] == link.round:
            latest = None
        elif link.kind == "page" and link.round.isdecimal() and fields["evening"] != CASES_EVENING:
            if not latest or int(link.round) > int(latest["round"]):
                latest = {"time": iso_time(link.time_us), "round": link.round}
            if link.round == latest["round"]:
                latest |= summarize_entry(fields)
    return json.dumps(latest) if latest else None


def _receipt(
    connection: Connection, log: int, delivery: Delivery, table: Row[Any], links: list[LoggedEvent]
) -> Receipt:
    receipt = Receipt(seq=links[-1].seq if links else table.seq or 0)
    if delivery.told_seq is None:
        return receipt
    if table.wants_files or any(link.kind == "media" for link in links):
        receipt.wanted = wanted_files(connection, log)
    # Orders go only to a table that has just shown its whole log to be the pit's copy.
    is_level = receipt.seq == delivery.own_seq == delivery.after_seq + len(delivery.links)
    if table.has_orders and is_level:
        receipt.orders = waiting_orders(connection, log)
    return receipt
