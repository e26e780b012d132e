"""Disputing and correcting a round. Each step is a new event, and nothing is erased."""

from collections.abc import Callable
from dataclasses import replace

from paigow.common.errors import InputError
from paigow.common.json_types import Json
from paigow.evidence.log.chain import PendingEvent
from paigow.evidence.log.store import Store
from paigow.evidence.rounds.recorder import Recorder, entry_event
from paigow.evidence.rounds.round_record import RoundRecord
from paigow.table.ledger.entry import LedgerEntry
from paigow.table.ledger.sheet import entry_json
from paigow.table.session.session import Session


def open_dispute(store: Store, label: str, signed: Json) -> None:
    """`signed` says who, and why. The round is then held from deletion."""
    with store.write_lock:
        dossier = RoundRecord.load(store, label)
        if not dossier.is_disputed:
            store.append([PendingEvent(dossier.entry.label, "dispute", signed)])


def close_dispute(store: Store, label: str, signed: Json) -> None:
    with store.write_lock:
        dossier = RoundRecord.load(store, label)
        if dossier.is_disputed:
            store.append([PendingEvent(dossier.entry.label, "dispute_closed", signed)])


def correct_round(
    recorder: Recorder,
    desk: Session | None,
    label: str,
    change: Callable[[LedgerEntry], LedgerEntry],
    signed: Json,
    *,
    seen_seq: int | None,
) -> None:
    """It is logged first, so one that cannot be recorded changes nothing.

    `seen_seq` is the page that the supervisor was looking at.
    """
    store = recorder.store
    with store.write_lock:
        dossier = RoundRecord.load(store, label)
        label = dossier.entry.label
        is_open = desk is not None and desk.ledger.has_played(label)
        before = desk.ledger.entry(label) if desk and is_open else dossier.entry
        after = apply_correction(dossier, before, change, seen_seq)
        effect = {"net_before": entry_json(before)["net"], "net_after": entry_json(after)["net"]}
        opening = (
            [] if dossier.is_disputed else [PendingEvent(label, "dispute", _who_and_why(signed))]
        )
        page = entry_event(after, dossier.evening, dossier.context.seq)
        store.append([*opening, PendingEvent(label, "correction", signed | effect), page])
        recorder.mark_logged(dossier.evening, after)
    if desk:
        desk.correct(after)


def apply_correction(
    dossier: RoundRecord,
    before: LedgerEntry,
    change: Callable[[LedgerEntry], LedgerEntry],
    seen_seq: int | None,
) -> LedgerEntry:
    after = change(before)
    if replace(after, entered=before.entered) == before:
        raise InputError("the round already stands so")
    if seen_seq not in (None, dossier.events_of_kind("page")[-1].seq):
        raise InputError("the round has changed since you opened it: look again")
    return replace(after, is_corrected=True)


def _who_and_why(signed: Json) -> Json:
    return {key: signed[key] for key in ("name", "login", "reason")}
