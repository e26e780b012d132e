"""The dashboard's routes."""

import asyncio
import io
import time
from collections.abc import AsyncIterator
from pathlib import Path

from fastapi import FastAPI, HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse, StreamingResponse
from fastapi.staticfiles import StaticFiles

from paigow.api.board import Board, Json
from paigow.api.bodies import limited_body
from paigow.api.rules_routes import rules_routes
from paigow.rules import InputError
from paigow.rules.forms import first_fault
from paigow.rules.rulesets import RuleSet
from paigow.table.layout import seat_named
from paigow.vision.frames import Frame
from paigow.vision.images import decode_image

MOST_UPLOAD_MEGABYTES = 64
MOST_UPLOADS_AT_ONCE = 4
_HEARTBEAT_S = 1.0
_POLL_S = 0.05
_STATIC = Path(__file__).parent / "static"
_PAGE_POLICY = {"Content-Security-Policy": "default-src 'self'; img-src 'self' data:"}
_UNBUFFERED = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}


def create_app(board: Board, rules: RuleSet) -> FastAPI:
    # FastAPI's own documentation pages load scripts from a CDN.
    app = FastAPI(title="paigow", docs_url=None, redoc_url=None)
    app.mount("/static", StaticFiles(directory=_STATIC))
    app.include_router(rules_routes(rules))
    places = asyncio.Semaphore(MOST_UPLOADS_AT_ONCE)
    one_at_a_time = asyncio.Lock()  # a decoded photo may take hundreds of megabytes

    @app.exception_handler(InputError)
    def refuse(request: Request, error: InputError) -> JSONResponse:
        return JSONResponse({"detail": str(error)}, status_code=400)

    @app.exception_handler(RequestValidationError)
    def refuse_form(request: Request, error: RequestValidationError) -> JSONResponse:
        return refuse(request, first_fault(error.errors()))

    @app.get("/", include_in_schema=False)
    @app.get("/tap", include_in_schema=False)
    @app.get("/ranks", include_in_schema=False)
    def page(request: Request) -> FileResponse:
        name = request.scope["route"].path.strip("/") or "index"
        return FileResponse(_STATIC / f"{name}.html", headers=_PAGE_POLICY)

    @app.get("/api/events")
    def events() -> StreamingResponse:
        """Server-sent events: `state` holds all that the page shows; `heartbeat` fills silences."""
        return StreamingResponse(
            _events(board), media_type="text/event-stream", headers=_UNBUFFERED
        )

    @app.post("/api/read")
    async def read(request: Request, banker: str | None = None) -> Json:
        """Read the picture that is the request's body, and judge it if there is a table file."""
        if banker is not None:
            if board.table is None:
                raise InputError("a banker was named, but the server has no table file")
            banker = seat_named(banker, board.table.seat_names)
        if places.locked():
            raise HTTPException(429, f"{MOST_UPLOADS_AT_ONCE} photos are being read: try again")
        async with places:
            upload = await _upload(request)
            async with one_at_a_time:
                image_rgb = await run_in_threadpool(decode_image, upload, "the upload")
                return await run_in_threadpool(board.read_picture, Frame(image_rgb, 0.0), banker)

    return app


async def _events(board: Board) -> AsyncIterator[str]:
    sent, sent_s = "", 0.0
    while not board.closing.is_set():
        if board.state_json != sent:
            sent, sent_s = board.state_json, time.monotonic()
            yield f"event: state\ndata: {sent}\n\n"
        elif time.monotonic() - sent_s >= _HEARTBEAT_S:
            sent_s = time.monotonic()
            yield "event: heartbeat\ndata: {}\n\n"
        await asyncio.sleep(_POLL_S)


async def _upload(request: Request) -> io.BytesIO:
    if request.headers.get("content-type", "").startswith("multipart/"):
        raise HTTPException(415, "send the picture itself as the body, not a form")
    return io.BytesIO(await limited_body(request, MOST_UPLOAD_MEGABYTES))
