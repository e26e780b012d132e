"""The pit's app: its pages, who may use what, and its reports."""

import gc
import logging
import time
from collections import Counter
from functools import lru_cache
from threading import Event, Semaphore, Thread
from typing import Annotated

from fastapi import APIRouter, Depends, FastAPI, HTTPException, Request, Response
from fastapi.responses import JSONResponse, StreamingResponse
from prometheus_client import (
    CONTENT_TYPE_LATEST,
    CollectorRegistry,
    Gauge,
    ProcessCollector,
    generate_latest,
)
from pydantic import AwareDatetime, BaseModel, Field

from paigow.api.auth.access import Access
from paigow.api.auth.users import Role, UserStore
from paigow.api.http.bodies import JsonRoute
from paigow.api.http.public_routes import PUBLIC_PIT_ROUTES, mark_private_routes
from paigow.api.http.responses import csv_response, to_time_us
from paigow.api.http.server import ServerOptions, Site, run_site
from paigow.api.http.sse import event_stream_response
from paigow.api.pit.intake_routes import intake_routes
from paigow.api.pit.logins import PitSessions, PitUsers
from paigow.api.pit.overview_stream import OverviewStream
from paigow.api.pit.round_routes import round_routes
from paigow.api.routes.login import create_app_with_login
from paigow.common.errors import InputError
from paigow.common.json_types import Json
from paigow.evidence.log.chain import NO_ROUND
from paigow.evidence.log.database import Database, UnreachableError, UnwritableError
from paigow.evidence.pit.alerts import NO_TABLE, delete_old_alerts, mark_dismissed
from paigow.evidence.pit.files import expire_files
from paigow.evidence.pit.messages import Sentence, Word
from paigow.evidence.pit.overview import load_overview
from paigow.evidence.pit.reports import build_report, report_csv

_PAGES: dict[str, Role] = {
    "pit": "viewer",
    "reports": "supervisor",
    "history": "supervisor",
    "round": "supervisor",
    "sheet": "supervisor",
}
_TIDY_EVERY_S = 300.0


class Dismissal(BaseModel):
    table: Annotated[int, Field(ge=1, le=10**9)] | None
    round: Word | None
    kind: Word
    seats: Sentence


def serve_pit(database: Database, network: ServerOptions, keep_days: float) -> None:
    closing = Event()
    site = Site(
        "Pit", lambda users: create_pit_app(database, users, closing), PitUsers(database), closing
    )
    tidier = Thread(target=_tidy, args=(database, keep_days, closing), daemon=True)
    gc.freeze()  # or each full collection, through all that is imported, would stall every table
    run_site(site, network, tidier.start)


def _tidy(database: Database, keep_days: float, closing: Event) -> None:
    has_more = True
    while not closing.wait(1 if has_more else _TIDY_EVERY_S):
        try:
            with database.writing_exclusively() as connection:
                delete_old_alerts(connection)
                has_more = expire_files(connection, keep_days) > 0
        except InputError as error:
            has_more = False
            logging.getLogger(__name__).warning("old media was not deleted: %s", error)


def create_pit_app(database: Database, users: UserStore | None, closing: Event) -> FastAPI:
    # A browser shares cookies between ports, so one named as a table's would end that login.
    access = Access(users, PitSessions(database), "paigow_pit_session")
    app = create_app_with_login(access, _PAGES)
    mark_private_routes(app, PUBLIC_PIT_ROUTES)
    app.include_router(intake_routes(database))
    guarded: list[tuple[APIRouter, Role]] = [
        (_watching_routes(database, access, closing), "viewer"),
        (_supervising_routes(database), "supervisor"),
        (round_routes(database, access), "supervisor"),
    ]
    for router, role in guarded:
        app.include_router(router, dependencies=[Depends(access.require_role(role))])

    @app.exception_handler(UnreachableError)
    @app.exception_handler(UnwritableError)
    @app.exception_handler(OSError)
    def unavailable(request: Request, error: Exception) -> JSONResponse:
        # Whoever asks may not have logged in, so the database's address is left out.
        _log_once(str(error), time.monotonic() // 60)
        cause = getattr(error, "strerror", None) or "the database is down or full"
        return JSONResponse({"detail": cause}, 503)

    @app.get("/healthz")
    def health() -> Json:
        """503 while the database cannot be reached."""
        database.revision()
        return {"status": "ok"}

    return app


@lru_cache(64)
def _log_once(cause: str, minute: float) -> None:
    logging.getLogger(__name__).warning("requests are failing: %s", cause)


def _watching_routes(database: Database, access: Access, closing: Event) -> APIRouter:
    router, live = APIRouter(), OverviewStream(database, closing)

    @router.get("/api/tables")
    def tables() -> Json:
        """Every table's state, with the standing alerts and the open disputes."""
        return load_overview(database)

    @router.get("/api/events")
    def events(request: Request) -> StreamingResponse:
        """Server-sent events. Each `state` has those parts of /api/tables that have changed."""
        return event_stream_response(live.stream(lambda: access.role_of(request) is not None))

    @router.get("/metrics", response_class=Response)
    def metrics() -> Response:
        registry, now = CollectorRegistry(), load_overview(database)["tables"]
        ProcessCollector(registry=registry)
        by_link = Gauge("paigow_pit_tables", "By their link.", ["link"], registry=registry)
        links = Counter(table["link"] for table in now)
        for link in ("new", "live", "silent", "revoked"):
            by_link.labels(link).set(links[link])
        for name, key in (("events_behind", "behind"), ("open_disputes", "disputes")):
            total = sum(table[key] for table in now)
            Gauge(f"paigow_pit_{name}", "Of all tables.", registry=registry).set(total)
        return Response(generate_latest(registry), media_type=CONTENT_TYPE_LATEST)

    return router


def _supervising_routes(database: Database) -> APIRouter:
    router, places = APIRouter(prefix="/api", route_class=JsonRoute), Semaphore(2)

    @router.get("/report")
    def figures(since: AwareDatetime | None = None, until: AwareDatetime | None = None) -> Json:
        """By table and by dealer. Of the last 24 hours, unless told."""
        if not places.acquire(blocking=False):
            raise HTTPException(429, "two other reports are being made: try again")
        try:
            return build_report(database, to_time_us(since), to_time_us(until))
        finally:
            places.release()

    @router.get("/report.csv", response_class=StreamingResponse)
    def spreadsheet(found: Annotated[Json, Depends(figures)]) -> StreamingResponse:
        return csv_response(report_csv(found), "report")

    @router.post("/alerts/dismiss")
    def dismiss_alert(form: Dismissal) -> Json:
        mark_dismissed(
            database, form.table or NO_TABLE, form.round or NO_ROUND, form.kind, form.seats
        )
        return {}

    return router
