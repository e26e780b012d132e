"""What a dealer may do: settle doubts, name the banker, and have a photo read."""

import asyncio
import io
from dataclasses import replace

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool

from paigow.api.board import Board, Json
from paigow.api.bodies import JsonRoute, limited_body
from paigow.api.snapshots import Snapshot
from paigow.rules import InputError, Tile
from paigow.rules.forms import Form
from paigow.rules.text import whole_number
from paigow.table.layout import seat_named
from paigow.table.reports import judge_picture
from paigow.vision.frames import Frame
from paigow.vision.images import decode_image

_MOST_UPLOAD_MEGABYTES = 64
_MOST_UPLOADS_AT_ONCE = 4


class TileForm(Form):
    round: int
    seat: str
    tile: int
    face: str | None


class GroupForm(Form):
    round: int
    seat: str
    tiles: tuple[int, int]


class BankerForm(Form):
    seat: str
    pile: int = 1
    round: int | None = None


class SeatsFitForm(Form):
    pass


def tap_routes(board: Board) -> APIRouter:
    """Each answers with the new state. Sent twice, a tap changes nothing more."""
    router = APIRouter(prefix="/api", route_class=JsonRoute)

    @router.post("/settle/tile")
    def settle_tile(form: TileForm) -> Json:
        """Name a tile's face, or with null say that it is no tile."""
        face = None if form.face is None else Tile.parse(form.face)
        with board.tap() as game:
            game.seat_record(form.round, form.seat).settle_tile(form.tile, face)
        return board.state

    @router.post("/settle/group")
    def settle_group(form: GroupForm) -> Json:
        """Name two tiles that make one of the seat's groups."""
        with board.tap() as game:
            game.seat_record(form.round, form.seat).settle_groups(form.tiles)
        return board.state

    @router.post("/banker")
    def name_banker(form: BankerForm) -> Json:
        """For the latest round if its number is given, and otherwise for the next."""
        with board.tap() as game:
            pile = whole_number(form.pile, 1, game.table.rules.piles, "the pile")
            game.name_banker(seat_named(form.seat, game.table.seat_names), pile, form.round)
        return board.state

    @router.post("/seats-fit")
    def confirm_seats(form: SeatsFitForm) -> Json:
        """After a bump, say that the outlines still fit the seats."""
        with board.tap() as game:
            game.confirm_seats()
        return board.state

    @router.get("/crops/{tile}", response_class=Response)
    def crop(tile: int) -> Response:
        if (jpeg := board.crops.jpeg(tile)) is None:
            raise HTTPException(404, "no such tile in the latest round")
        return Response(jpeg, media_type="image/jpeg", headers={"Cache-Control": "no-store"})

    return router


def photo_routes(board: Board) -> APIRouter:
    router = APIRouter(prefix="/api")
    places = asyncio.Semaphore(_MOST_UPLOADS_AT_ONCE)
    one_at_a_time = asyncio.Lock()  # a decoded photo may take hundreds of megabytes

    def read_photo(upload: bytes, banker: str | None) -> Json:
        frame = Frame(decode_image(io.BytesIO(upload), "the upload"), 0.0)
        sightings, report = board.reader.read(frame.image_rgb), None
        if table := board.table:
            table = replace(table, banker=banker or table.banker)
            report = judge_picture(table, sightings, frame.size_wh).to_json()
        return Snapshot(frame, sightings).to_json() | {"round": report}

    @router.post("/read")
    async def read(request: Request, banker: str | None = None) -> Json:
        """Read the picture that is the request's body. It leaves the game in play alone."""
        if banker is not None:
            if board.table is None:
                raise InputError("a banker was named, but the server has no table file")
            banker = seat_named(banker, board.table.seat_names)
        if request.headers.get("content-type", "").startswith("multipart/"):
            raise HTTPException(415, "send the picture itself as the body, not a form")
        if places.locked():
            raise HTTPException(429, f"{_MOST_UPLOADS_AT_ONCE} photos are being read: try again")
        async with places:
            upload = await limited_body(request, _MOST_UPLOAD_MEGABYTES)
            async with one_at_a_time:
                return await run_in_threadpool(read_photo, upload, banker)

    return router
