"""A history as it is stored: a snapshot, and the inputs since."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, Literal, TypedDict

from pydantic import TypeAdapter

from paigow.common.json_types import JsonObject
from paigow.table.layout.table import Table
from paigow.table.ledger.entry import LedgerEntry
from paigow.table.ledger.ledger import Ledger, find_differing
from paigow.table.ledger.stored_entry import StoredEntryJson, restore_entry, store_entry
from paigow.table.rounds.state import Play
from paigow.table.session.session import History
from paigow.table.session.state import TableState
from paigow.table.session.step import End, Gap, Input, Renumber, Restart, Tapped
from paigow.table.session.taps import ledger_taps, play_taps, tile_taps
from paigow.table.session.taps.common import Tap
from paigow.table.tracking.observation import Observation
from paigow.table.verdicts.judging import judge_round

_TAP_MODULES = (ledger_taps, play_taps, tile_taps)  # importing them makes `Tap`'s subclasses
_KINDS: dict[str, type] = {
    kind.__name__: kind
    for kind in (Observation, Gap, Restart, Renumber, End, *Tap.__subclasses__())
}

# By label, a snapshot's entries that are not as the reader will be given them, or None for those
# that the snapshot lacks.
StoredEntries = Mapping[str, StoredEntryJson | None]


class StoredInputJson(TypedDict):
    kind: str
    fields: JsonObject
    tap: tuple[int, str] | None  # its number and its words


class StoredHistoryJson(TypedDict):
    version: Literal[2]
    play: JsonObject
    evening: int
    coming: StoredEntryJson
    entries: StoredEntries
    seed: int
    sampled_percent: int
    time_s: float
    inputs: list[StoredInputJson]


def store_history(history: History, known: Sequence[LedgerEntry]) -> StoredHistoryJson:
    """Return the history as JSON, less the entries that are `known` from the log."""
    snapshot = history.states[0]
    return {
        "version": 2,
        "play": _dump(snapshot.play),
        "evening": snapshot.ledger.evening,
        "coming": store_entry(snapshot.ledger.coming),
        "entries": store_differing_entries(snapshot.ledger.entries, known),
        "seed": snapshot.seed,
        "sampled_percent": snapshot.sampled_percent,
        "time_s": snapshot.time_s,
        "inputs": list(map(store_input, history.inputs)),
    }


def store_differing_entries(
    entries: Sequence[LedgerEntry], known: Sequence[LedgerEntry]
) -> StoredEntries:
    """Return what it takes to make these entries of the `known` ones."""
    differing = find_differing(entries, known)
    return {label: store_entry(entry) if entry else None for label, entry in differing.items()}


def restore_history(
    table: Table, stored: StoredHistoryJson, known: Sequence[LedgerEntry]
) -> tuple[TableState, list[Input]]:
    """Return the snapshot and the inputs, ready for `fold`."""
    entries = [entry for entry in known if entry.label not in stored["entries"]]
    entries += [restore_entry(table, each) for each in stored["entries"].values() if each]
    ledger = Ledger.from_entries(stored["evening"], restore_entry(table, stored["coming"]), entries)
    play: Play = _adapter(Play).validate_python(stored["play"])
    snapshot = TableState(
        table,
        play,
        ledger,
        seed=int(stored["seed"]),
        sampled_percent=int(stored["sampled_percent"]),
        time_s=float(stored["time_s"]),
    )
    return with_reports(snapshot), list(map(_restore_input, stored["inputs"]))


def with_reports(state: TableState) -> TableState:
    """Judge the rounds of a state that was stored without its reports, which were told then."""
    reports = {each.number: judge_round(state.table, each) for each in state.play.rounds}
    return replace(state, reports=reports)


def store_input(given: Input) -> StoredInputJson:
    """Return an input as JSON. A history holds no `Refit` or `Correction`: it begins anew."""
    value = given.tap if isinstance(given, Tapped) else given
    tap = (given.number, given.words) if isinstance(given, Tapped) else None
    return {"kind": type(value).__name__, "fields": _dump(value), "tap": tap}


def _restore_input(stored: StoredInputJson) -> Input:
    value = _adapter(_KINDS[stored["kind"]]).validate_python(stored["fields"])
    given: Input = Tapped(*stored["tap"], value) if stored["tap"] else value
    return given


def _dump(value: object) -> JsonObject:
    kind: type = type(value)
    fields: JsonObject = _adapter(kind).dump_python(value, mode="json", exclude_defaults=True)
    return fields


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
