"""Having a photo read, apart from the game in play."""

import asyncio
import io
from dataclasses import replace

from fastapi import APIRouter, HTTPException, Request
from fastapi.concurrency import run_in_threadpool

from paigow.api.http.bodies import read_body
from paigow.common.errors import InputError
from paigow.common.json_types import Json
from paigow.runtime.live.table_runtime import TableRuntime
from paigow.runtime.outputs.previews import Preview
from paigow.runtime.stills import read_still
from paigow.table.layout.table import find_seat
from paigow.table.rounds.reports import judge_picture
from paigow.vision.sources.frames import Frame
from paigow.vision.sources.images import decode_image

MAX_PHOTO_MEGABYTES = 64
_MOST_UPLOADS_AT_ONCE = 4


def photo_routes(board: TableRuntime) -> APIRouter:
    router = APIRouter(prefix="/api")
    places = asyncio.Semaphore(_MOST_UPLOADS_AT_ONCE)
    one_at_a_time = asyncio.Lock()  # a decoded photo may take hundreds of megabytes

    def read_photo(upload: bytes, banker: str | None) -> Json:
        frame = Frame(decode_image(io.BytesIO(upload), "the upload"), 0.0)
        sightings, report = read_still(board.reader, frame), None
        if table := board.table:
            table = replace(table, banker=banker or table.banker)
            report = judge_picture(table, sightings, frame.size_wh).to_json()
        return Preview(frame, sightings).to_json() | {"round": report}

    @router.post("/read")
    async def read(request: Request, banker: str | None = None) -> Json:
        """Read the picture that is the request's body. It leaves the game in play alone."""
        if banker is not None:
            if board.table is None:
                raise InputError("a banker was named, but the server has no table file")
            banker = find_seat(banker, board.table.seat_names)
        if request.headers.get("content-type", "").startswith("multipart/"):
            raise HTTPException(415, "send the picture itself as the body, not a form")
        if places.locked():
            raise HTTPException(429, f"{_MOST_UPLOADS_AT_ONCE} photos are being read: try again")
        async with places:
            upload = await read_body(request, MAX_PHOTO_MEGABYTES)
            async with one_at_a_time:
                return await run_in_threadpool(read_photo, upload, banker)

    return router
