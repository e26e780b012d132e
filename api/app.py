"""The dashboard's app: its pages, who may use what, and its reports on itself."""

from typing import Annotated, Literal

from fastapi import APIRouter, Depends, FastAPI, Header, Request, Response
from fastapi.responses import JSONResponse, StreamingResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from paigow.api.auth.access import Access
from paigow.api.auth.users import Role
from paigow.api.http.public_routes import PUBLIC_TABLE_ROUTES, mark_private_routes
from paigow.api.http.sse import event_stream_response
from paigow.api.routes.cases import case_routes
from paigow.api.routes.dealer import dealer_view_routes, tap_routes
from paigow.api.routes.events import stream_events
from paigow.api.routes.labels import label_routes
from paigow.api.routes.login import create_app_with_login
from paigow.api.routes.photo import photo_routes
from paigow.api.routes.rounds import round_routes
from paigow.api.routes.rules import rules_routes
from paigow.api.routes.setup import setup_routes
from paigow.datasets.store.dataset import NoSuchPictureError, StaleRevisionError
from paigow.evidence.log.database import UnwritableError
from paigow.rules.rulesets import RuleSet
from paigow.runtime.live.camera_setup import CameraSetup
from paigow.runtime.live.table_runtime import TableRuntime

_PAGES: dict[str, Role] = {
    "index": "dealer",
    "sheet": "dealer",
    "history": "dealer",
    "round": "dealer",
    "label": "dealer",
    "case": "supervisor",
    "display": "viewer",
    "tap": "viewer",
    "ranks": "viewer",
    "setup": "supervisor",
}
_UNWELL = ("lost", "dark", "frozen", "failed")


def create_app(
    board: TableRuntime, rules: RuleSet, access: Access, rig: CameraSetup | None
) -> FastAPI:
    app = create_app_with_login(access, _PAGES, fallback="display")
    mark_private_routes(app, PUBLIC_TABLE_ROUTES)

    def in_force() -> RuleSet:
        return board.table.rules if board.table else rules

    guarded: list[tuple[APIRouter, Role]] = [
        (_watching_routes(board, access), "viewer"),
        (rules_routes(rules, in_force), "viewer"),
        (tap_routes(board, access), "dealer"),
        (dealer_view_routes(board), "dealer"),
        (photo_routes(board), "dealer"),
        (round_routes(board, access), "dealer"),
        (label_routes(board), "dealer"),
        (case_routes(board, access, in_force), "supervisor"),
        (setup_routes(board, rig, rules), "supervisor"),
    ]
    for router, role in guarded:
        app.include_router(router, dependencies=[Depends(access.require_role(role))])

    @app.exception_handler(NoSuchPictureError)
    def not_stored(request: Request, error: Exception) -> JSONResponse:
        return JSONResponse({"detail": str(error)}, 404)

    @app.exception_handler(StaleRevisionError)
    def in_conflict(request: Request, error: Exception) -> JSONResponse:
        return JSONResponse({"detail": str(error)}, 409)

    @app.exception_handler(UnwritableError)
    @app.exception_handler(OSError)
    def not_written(request: Request, error: Exception) -> JSONResponse:
        cause = getattr(error, "strerror", None) or error
        return JSONResponse({"detail": f"the store cannot be written: {cause}"}, 507)

    @app.get("/healthz")
    def health() -> JSONResponse:
        """503 while the camera is lost, dark or frozen, or reading or recording fails."""
        status, evidence = board.state["status"], board.state["evidence"]
        unrecorded = {"unrecorded": True} if evidence and evidence["trouble"] else {}
        is_well = status not in _UNWELL and not unrecorded
        return JSONResponse({"status": status, **unrecorded}, 200 if is_well else 503)

    return app


def _watching_routes(board: TableRuntime, access: Access) -> APIRouter:
    router = APIRouter()

    @router.get("/api/events")
    def events(
        request: Request,
        view: Literal["dealer", "players"] = "dealer",
        pictures: bool = True,
        after: str = "",
        last_event_id: Annotated[str, Header()] = "",
    ) -> StreamingResponse:
        """Server-sent events. A viewer always gets the players' view."""
        role = access.role_of(request)
        for_players = view == "players" or role in (None, "viewer")
        messages = stream_events(
            board,
            last_event_id or after,
            for_players=for_players,
            pictures=pictures and not for_players,
            may_go_on=lambda: access.role_of(request) == role,
        )
        return event_stream_response(messages)

    @router.get("/metrics", response_class=Response)
    def metrics() -> Response:
        return Response(generate_latest(board.metrics.registry), media_type=CONTENT_TYPE_LATEST)

    return router
