"""Looking through stored rounds, and disputing, correcting and exporting them."""

from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, HTTPException, Query, Request
from fastapi.responses import FileResponse, StreamingResponse
from pydantic import AwareDatetime, Field, field_validator
from starlette.background import BackgroundTask

from paigow.api.access import Access
from paigow.api.board import Board
from paigow.api.bodies import Json, JsonRoute
from paigow.evidence import disputes
from paigow.evidence.bundle import write_bundle
from paigow.evidence.dossier import Dossier
from paigow.evidence.recorder import Recorder
from paigow.evidence.search import Search, search
from paigow.evidence.spreadsheets import accounts_csv, rounds_csv
from paigow.rules import InputError
from paigow.rules.amounts import parse_amount
from paigow.rules.forms import Form, Typed
from paigow.rules.hands import parse_setting
from paigow.rules.text import checked_name, folded
from paigow.table.book import corrections
from paigow.table.book.book import person_in, with_ruling, with_stake
from paigow.table.book.page import OWN, Page, Ruling
from paigow.table.layout import seat_named

_MOST_REASON = 1000
_MEDIA_TYPES = {".jpg": "image/jpeg", ".mp4": "video/mp4", ".json": "application/json"}
_PRIVATE = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}

Short = Annotated[str, Query(max_length=100)]
Evening = Annotated[int | None, Query(ge=1, le=10**9)]


class Signed(Form):
    name: Typed
    reason: str = Field(max_length=_MOST_REASON)

    @field_validator("reason")
    @classmethod
    def _said(cls, reason: str) -> str:
        if not (tidy := " ".join(reason.encode(errors="replace").decode().split())):
            raise InputError("it cannot be empty")
        return tidy

    def signed(self, login: str | None) -> Json:
        return {"name": checked_name(self.name, "a name"), "login": login, "reason": self.reason}


class Change(Form):
    """Whatever is given is corrected. `seat` says where a stake or a ruling is."""

    hands: dict[str, str] = Field({}, max_length=16)
    banker: str | None = None
    co_bank: bool = False
    seat: str | None = None
    onlooker: Typed | None = None
    stake: Typed | None = None
    ruling: Ruling | Literal["none"] | None = None
    void: bool | None = None

    def applied(self, page: Page) -> Page:
        def seat(typed: str | None) -> str:
            return seat_named(typed or "", page.table.seat_names, what="")

        if self.banker is not None:
            page = corrections.with_banker(page, seat(self.banker), co_bank=self.co_bank)
        if self.hands:
            each = page.table.rules.hands_each
            hands = {seat(name): parse_setting(text, each) for name, text in self.hands.items()}
            page = corrections.with_hands(page, hands)
        if self.stake is not None:
            place = (
                seat(self.seat),
                OWN if self.onlooker is None else person_in(page, self.onlooker),
            )
            page = with_stake(page, place, parse_amount(self.stake, "a stake"), late=False)
            page = corrections.with_stake_standing(page, place)
        if self.ruling is not None:
            page = with_ruling(
                page, seat(self.seat), None if self.ruling == "none" else self.ruling
            )
        return page if self.void is None else replace(page, is_void=self.void)


class Correction(Signed):
    change: Change
    seen: int | None = None  # the round's `revision` when it was looked at


def recorder_of(board: Board) -> Recorder:
    if board.recorder is None:
        raise HTTPException(404, "this server keeps no evidence: it was started with --no-store")
    return board.recorder


def evidence_routes(board: Board, access: Access) -> APIRouter:
    """For a dealer, except where a supervisor is asked for."""
    router = APIRouter(prefix="/api", route_class=JsonRoute)
    supervisor = [Depends(access.needs("supervisor"))]

    def may_see_media(request: Request, dossier: Dossier) -> bool:
        """Pictures can catch a hand being looked at."""
        state = board.state
        is_open = not state["cleared"] and str(state["round"]["round"]) == dossier.page.label
        return not is_open or access.role_of(request) == "supervisor"

    @router.get("/rounds")
    def find_rounds(
        since: AwareDatetime | None = None,
        until: AwareDatetime | None = None,
        seat: Short = "",
        outcome: Literal["", "win", "push", "lose", "void", "unsure", "banker"] = "",
        alert: Short = "",
        disputed: bool = False,
        before: Annotated[int | None, Query(ge=0, le=10**15)] = None,
    ) -> Json:
        """Fifty at a time, the newest first. `alert` is a kind, or * for any."""
        store = recorder_of(board).store
        wanted = Search(
            _us(since), _us(until), seat.strip(), outcome, folded(alert), disputed, before
        )
        return search(store, wanted) | {"head": str(store.head())}

    @router.get("/rounds/{label}")
    def one_round(label: str, request: Request) -> Json:
        dossier = Dossier.of(recorder_of(board).store, label)
        return dossier.to_json(with_media=may_see_media(request, dossier))

    @router.get("/rounds/{label}/media/{name}", response_class=FileResponse)
    def media(label: str, name: str, request: Request) -> FileResponse:
        store = recorder_of(board).store
        dossier = Dossier.of(store, label)
        if not may_see_media(request, dossier):
            raise HTTPException(403, "until the round is over, only a supervisor sees its pictures")
        is_logged = any(link.fields["file"] == name for link in dossier.media)
        if not (is_logged and (path := store.media_folder(dossier.page.label) / name).is_file()):
            raise HTTPException(404, "the round has no such file")
        kind = _MEDIA_TYPES.get(path.suffix, "application/octet-stream")
        return FileResponse(path, media_type=kind, headers=_PRIVATE)

    @router.post("/rounds/{label}/dispute")
    def open_dispute(label: str, form: Signed, request: Request) -> Json:
        """Holds the round from deletion."""
        disputes.open_dispute(recorder_of(board).store, label, form.signed(access.name_of(request)))
        return one_round(label, request)

    @router.post("/rounds/{label}/close", dependencies=supervisor)
    def close_dispute(label: str, form: Signed, request: Request) -> Json:
        disputes.close_dispute(
            recorder_of(board).store, label, form.signed(access.name_of(request))
        )
        return one_round(label, request)

    @router.post("/rounds/{label}/correction", dependencies=supervisor)
    def correct(label: str, form: Correction, request: Request) -> Json:
        change = form.change.model_dump(mode="json", exclude_defaults=True)
        signed = form.signed(access.name_of(request)) | {"change": change}
        with board.still() as desk:
            disputes.correct(
                recorder_of(board), desk, label, form.change.applied, signed, seen_seq=form.seen
            )
        if board.collector:
            page = Dossier.of(recorder_of(board).store, label).page
            seats = [seat_named(name, page.table.seat_names) for name in form.change.hands]
            board.collector.corrected(page.label, seats)
        return one_round(label, request)

    @router.get("/rounds/{label}/export", dependencies=supervisor, response_class=FileResponse)
    def export(label: str) -> FileResponse:
        store = recorder_of(board).store
        name, path = f"round-{Dossier.of(store, label).page.label}.zip", store.scratch_file(".zip")
        try:
            with path.open("wb") as file:
                write_bundle(store, label, file)
        except BaseException:
            path.unlink()
            raise
        return FileResponse(path, filename=name, background=BackgroundTask(Path.unlink, path))

    @router.get("/{what}.csv", dependencies=supervisor, response_class=StreamingResponse)
    def spreadsheet(
        what: Literal["rounds", "accounts"], evening: Evening = None
    ) -> StreamingResponse:
        parts = (rounds_csv if what == "rounds" else accounts_csv)(
            recorder_of(board).store, evening
        )
        saved_as = {"Content-Disposition": f'attachment; filename="{what}.csv"'}
        return StreamingResponse(parts, media_type="text/csv", headers=saved_as)

    return router


def _us(time: datetime | None) -> int | None:
    return None if time is None else round(time.timestamp() * 1e6)
