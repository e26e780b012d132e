"""Saving a live table's session in its store, and reading it back.

It is saved as rows: the first holds all of it, and each later one only what has been added. So a
frame costs one input, however many lie between it and the first tap that can still be undone.
"""

import json
from dataclasses import dataclass, replace
from typing import Literal, NotRequired, TypedDict, cast

from sqlalchemy import Connection, delete, insert, select

from paigow.common.errors import InputError
from paigow.common.json_types import JsonObject
from paigow.evidence.log import schema
from paigow.evidence.log.store_reader import StoreReader
from paigow.table.session.saved_state import (
    StoredEntries,
    StoredHistoryJson,
    StoredInputJson,
    store_differing_entries,
    store_history,
    store_input,
)
from paigow.table.session.session import History, Session
from paigow.table.session.state import TableState

VERSION: Literal[2] = 2
MALFORMED = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError)
_MAX_SPARE_ROWS = 200  # beyond those that an undo needs, before the whole is written again


class DamagedSessionError(InputError):
    """The saved session makes no sense. The log may well be whole."""


class _LabelJson(TypedDict):
    label: str


class SavedSessionJson(TypedDict):
    """The first row. Every version has `context`, `evening` and the label of `coming`."""

    version: Literal[2]
    context: int  # the seq of the context that was in force
    evening: int
    coming: _LabelJson
    history: StoredHistoryJson
    seq: int  # the session knew of every correction up to here
    tap_count: int
    source_position: JsonObject | None


class _AdditionJson(TypedDict):
    """A later row. Its inputs follow the earlier ones, and its other fields replace theirs."""

    row: int  # from 1
    inputs: list[StoredInputJson]
    seq: int
    tap_count: int
    entries: NotRequired[StoredEntries]
    source_position: NotRequired[JsonObject | None]


@dataclass(frozen=True, slots=True)
class Save:
    """One row to write, and what the store holds once it is written."""

    text: str
    row: int
    snapshot: TableState
    state: TableState
    context_seq: int
    source_position: JsonObject | None

    def write(self, connection: Connection) -> None:
        """Write the row. A first row replaces all the others."""
        if self.row == 0:
            connection.execute(delete(schema.desk))
        connection.execute(insert(schema.desk), {"state": self.text})


def plan_save(session: Session, last: Save | None, context_seq: int, seq: int) -> Save:
    """Return the row that brings the store from `last` up to the session. Its log ends at `seq`."""
    history = session.undoable_history
    if last and last.context_seq == context_seq and _can_add(last, history):
        return _plan_addition(session, last, history, seq)
    snapshot, state = history.states[0], session.state
    # The log holds the snapshot's evening as it last stood, even if it has since been ended.
    ledgers = (each.ledger for each in reversed(history.states))
    logged = next(ledger for ledger in ledgers if ledger.evening == snapshot.ledger.evening)
    whole: SavedSessionJson = {
        "version": VERSION,
        "context": context_seq,
        "evening": state.ledger.evening,
        "coming": {"label": state.ledger.coming.label},
        "history": store_history(history, logged.entries),
        "seq": seq,
        "tap_count": session.tap_count,
        "source_position": session.source_position,
    }
    return Save(json.dumps(whole), 0, snapshot, state, context_seq, session.source_position)


def _can_add(last: Save, history: History) -> bool:
    """Say whether the history goes on from what was saved, in the same round and evening."""
    saved, ledger = last.state.ledger, history.states[-1].ledger
    if (saved.evening, saved.coming.label) != (ledger.evening, ledger.coming.label):
        return False
    has_room = last.row < len(history.inputs) + _MAX_SPARE_ROWS
    return has_room and history.place_of(last.state) is not None


def _plan_addition(session: Session, last: Save, history: History, seq: int) -> Save:
    ledger, position = session.state.ledger, session.source_position
    added = history.inputs[history.place_of(last.state) :]
    addition: _AdditionJson = {
        "row": last.row + 1,
        "inputs": list(map(store_input, added)),
        "seq": seq,
        "tap_count": session.tap_count,
    }
    is_same_evening = ledger.evening == last.snapshot.ledger.evening
    if is_same_evening and ledger.entries is not last.state.ledger.entries:
        addition["entries"] = store_differing_entries(last.snapshot.ledger.entries, ledger.entries)
    if position is not last.source_position:
        addition["source_position"] = position
    text = json.dumps(addition)
    return replace(last, text=text, row=last.row + 1, state=session.state, source_position=position)


def load_saved_session(store: StoreReader) -> SavedSessionJson | None:
    """Read the session that a live table last saved, if one has used this store."""
    with store.reading() as connection:
        texts = connection.scalars(select(schema.desk.c.state)).all()
    if not texts:
        return None
    try:
        rows = [json.loads(text) for text in texts]
        is_later = any(row.get("version", 1) > VERSION for row in rows)
        saved = None if is_later else join_rows(rows)
    except MALFORMED as error:
        raise DamagedSessionError(f"{store.folder}: its saved session is damaged") from error
    if saved is None:
        raise InputError(f"{store.folder}: a later paigow has used this store: upgrade this one")
    return saved


def join_rows(rows: list[JsonObject]) -> SavedSessionJson:
    """Return the first row with the additions made to it."""
    by_number = {row.get("row", 0): row for row in rows}
    saved = cast(SavedSessionJson, by_number[0])
    for number in range(1, len(rows)):
        addition = cast(_AdditionJson, by_number[number])
        history = saved["history"]
        history["inputs"] += addition["inputs"]
        history["entries"] = addition.get("entries", history["entries"])
        saved["seq"] = addition["seq"]
        saved["tap_count"] = addition["tap_count"]
        saved["source_position"] = addition.get("source_position", saved["source_position"])
    numbers = (saved["context"], *open_evenings(saved))
    if not all(isinstance(each, int) for each in numbers) or not saved["coming"]["label"].isdigit():
        raise ValueError("a number is expected")
    return saved


def open_evenings(saved: SavedSessionJson) -> set[int]:
    """Return the evening in play, and the one before it if its end can still be undone."""
    earlier = saved["history"]["evening"] if "version" in saved else saved["evening"]
    return {saved["evening"], earlier}
