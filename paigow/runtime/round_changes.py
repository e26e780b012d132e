"""Disputing or correcting a table's round, whether from its own page or from the pit."""

from fastapi import HTTPException

from paigow.common.toml_files import Json
from paigow.evidence.rounds import disputes
from paigow.evidence.rounds.change_forms import Correction, Signed
from paigow.evidence.rounds.recorder import Recorder
from paigow.evidence.rounds.round_record import Dossier
from paigow.runtime.table_runtime import Board
from paigow.table.layout.table import seat_named


def recorder_of(board: Board) -> Recorder:
    if board.recorder is None:
        raise HTTPException(404, "this server keeps no evidence: it was started with --no-store")
    return board.recorder


def change_round(board: Board, label: str, kind: str, form: Signed, signed: Json) -> None:
    recorder = recorder_of(board)
    if not isinstance(form, Correction):
        act = disputes.close_dispute if kind == "close" else disputes.open_dispute
        act(recorder.store, label, signed)
        return
    with board.still() as desk:
        disputes.correct(recorder, desk, label, form.change.applied, signed, seen_seq=form.seen)
    if board.collector:
        page = Dossier.of(recorder.store, label).page
        seats = [seat_named(name, page.table.seat_names) for name in form.change.hands]
        board.collector.corrected(page.label, seats)
