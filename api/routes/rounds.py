"""Looking through stored rounds, and disputing, correcting and exporting them."""

from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Query, Request
from fastapi.responses import FileResponse, StreamingResponse

from paigow.api.auth.access import Access
from paigow.api.http.bodies import JsonRoute
from paigow.api.http.responses import (
    EveningQuery,
    MediaResponse,
    SearchQuery,
    csv_response,
    temporary_download,
)
from paigow.api.routes.common import require_recorder
from paigow.common.json_types import Json
from paigow.evidence.export.bundle import write_bundle
from paigow.evidence.export.spreadsheets import accounts_csv, rounds_csv
from paigow.evidence.pit.messages import OrderKind
from paigow.evidence.rounds.change_forms import Correction, Signed
from paigow.evidence.rounds.round_record import RoundRecord
from paigow.evidence.rounds.search import search_rounds
from paigow.runtime.live.round_changes import change_round
from paigow.runtime.live.table_runtime import TableRuntime


def round_routes(board: TableRuntime, access: Access) -> APIRouter:
    """For a dealer, except where a supervisor is asked for."""
    router = APIRouter(prefix="/api", route_class=JsonRoute)
    supervisor = [Depends(access.require_role("supervisor"))]

    def may_see_media(request: Request, dossier: RoundRecord) -> bool:
        """Pictures can catch a hand being looked at."""
        state = board.state
        is_open = not state["cleared"] and str(state["round"]["round"]) == dossier.entry.label
        return not is_open or access.role_of(request) == "supervisor"

    @router.get("/rounds")
    def find_rounds(
        wanted: SearchQuery, before: Annotated[int | None, Query(ge=0, le=10**15)] = None
    ) -> Json:
        """Fifty at a time, the newest first. `alert` is a kind, or * for any."""
        store = require_recorder(board).store
        return search_rounds(store, wanted, before) | {"head": str(store.head())}

    @router.get("/rounds/{label}")
    def one_round(label: str, request: Request) -> Json:
        dossier = RoundRecord.load(require_recorder(board).store, label)
        return dossier.to_json(with_media=may_see_media(request, dossier))

    @router.get("/rounds/{label}/media/{name}", response_class=FileResponse)
    def media(label: str, name: str, request: Request) -> FileResponse:
        store = require_recorder(board).store
        dossier = RoundRecord.load(store, label)
        if not may_see_media(request, dossier):
            raise HTTPException(403, "until the round is over, only a supervisor sees its pictures")
        is_logged = any(link.fields["file"] == name for link in dossier.media)
        if not (
            is_logged and (path := store.media.round_folder(dossier.entry.label) / name).is_file()
        ):
            raise HTTPException(404, "the round has no such file")
        return MediaResponse(path, name)

    def changed(label: str, kind: OrderKind, form: Signed, request: Request) -> Json:
        change_round(
            board,
            require_recorder(board),
            label,
            kind,
            form,
            form.attribution(access.name_of(request)),
        )
        return one_round(label, request)

    @router.post("/rounds/{label}/dispute")
    def open_dispute(label: str, form: Signed, request: Request) -> Json:
        """Holds the round from deletion."""
        return changed(label, "dispute", form, request)

    @router.post("/rounds/{label}/close", dependencies=supervisor)
    def close_dispute(label: str, form: Signed, request: Request) -> Json:
        return changed(label, "close", form, request)

    @router.post("/rounds/{label}/correction", dependencies=supervisor)
    def correct(label: str, form: Correction, request: Request) -> Json:
        return changed(label, "correction", form, request)

    @router.get("/rounds/{label}/export", dependencies=supervisor, response_class=FileResponse)
    def export(label: str) -> FileResponse:
        store = require_recorder(board).store
        name = f"round-{RoundRecord.load(store, label).entry.label}.zip"
        with temporary_download(name, store.media.scratch) as (file, response):
            write_bundle(store, label, file)
        return response

    @router.get("/rounds.csv", dependencies=supervisor, response_class=StreamingResponse)
    def rounds_spreadsheet(evening: EveningQuery = None) -> StreamingResponse:
        return csv_response(rounds_csv(require_recorder(board).store, evening), "rounds")

    @router.get("/accounts.csv", dependencies=supervisor, response_class=StreamingResponse)
    def accounts_spreadsheet(evening: EveningQuery = None) -> StreamingResponse:
        return csv_response(accounts_csv(require_recorder(board).store, evening), "accounts")

    return router
