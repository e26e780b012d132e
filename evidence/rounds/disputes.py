"""Disputing and correcting a round. Each step is a new event, and nothing is erased."""

from collections.abc import Callable
from dataclasses import replace

from paigow.common.errors import InputError
from paigow.common.toml_files import Json
from paigow.evidence.log.chain import Entry
from paigow.evidence.log.store import Store
from paigow.evidence.rounds.recorder import Recorder, page_entry
from paigow.evidence.rounds.round_record import Dossier
from paigow.table.ledger.entry import Page
from paigow.table.ledger.sheet import page_json
from paigow.table.session.session import Desk


def open_dispute(store: Store, label: str, signed: Json) -> None:
    """`signed` says who, and why. The round is then held from deletion."""
    with store.writing:
        dossier = Dossier.of(store, label)
        if not dossier.is_disputed:
            store.append([Entry(dossier.page.label, "dispute", signed)])


def close_dispute(store: Store, label: str, signed: Json) -> None:
    with store.writing:
        dossier = Dossier.of(store, label)
        if dossier.is_disputed:
            store.append([Entry(dossier.page.label, "dispute_closed", signed)])


def correct(
    recorder: Recorder,
    desk: Desk | None,
    label: str,
    change: Callable[[Page], Page],
    signed: Json,
    *,
    seen_seq: int | None,
) -> None:
    """It is logged first, so one that cannot be recorded changes nothing.

    `seen_seq` is the page that the supervisor was looking at.
    """
    store = recorder.store
    with store.writing:
        dossier = Dossier.of(store, label)
        label = dossier.page.label
        is_open = desk is not None and desk.book.has_played(label)
        before = desk.book.page(label) if desk and is_open else dossier.page
        after = corrected(dossier, before, change, seen_seq)
        effect = {"net_before": page_json(before)["net"], "net_after": page_json(after)["net"]}
        opening = [] if dossier.is_disputed else [Entry(label, "dispute", _who_and_why(signed))]
        page = page_entry(after, dossier.evening, dossier.context.seq)
        store.append([*opening, Entry(label, "correction", signed | effect), page])
        recorder.already_logged(dossier.evening, after)
    if desk:
        desk.correct(after)


def corrected(
    dossier: Dossier, before: Page, change: Callable[[Page], Page], seen_seq: int | None
) -> Page:
    after = change(before)
    if replace(after, entered=before.entered) == before:
        raise InputError("the round already stands so")
    if seen_seq not in (None, dossier.of_kind("page")[-1].seq):
        raise InputError("the round has changed since you opened it: look again")
    return replace(after, is_corrected=True)


def _who_and_why(signed: Json) -> Json:
    return {key: signed[key] for key in ("name", "login", "reason")}
