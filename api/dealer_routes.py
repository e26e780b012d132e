"""A dealer's taps, and what only a dealer may look at."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Header, HTTPException, Response

from paigow.api.board import Board
from paigow.api.bodies import Json, JsonRoute
from paigow.api.tap_forms import TapForm
from paigow.rules import InputError
from paigow.rules.forms import Form
from paigow.table.book.sheet import sheet_json

Key = Annotated[str, Header(alias="Idempotency-Key", max_length=100)]


class UndoForm(Form):
    tap: int


def tap_routes(board: Board) -> APIRouter:
    """Each answers with the new state."""
    router = APIRouter(prefix="/api", route_class=JsonRoute)

    def add(kind: Any) -> None:
        def tap(form: kind, key: Key = "") -> Json:
            return board.tap(key, lambda desk: desk.tap(kind.words, form.act))

        router.post(f"/{kind.route}", name=kind.__name__, description=kind.__doc__)(tap)

    for kind in TapForm.__subclasses__():
        add(kind)

    @router.post("/undo")
    def undo(form: UndoForm, key: Key = "") -> Json:
        """Take back the last tap, which the state's `evening.undo` names."""
        return board.tap(key, lambda desk: desk.undo(form.tap))

    return router


def looking_routes(board: Board) -> APIRouter:
    router = APIRouter(prefix="/api")

    @router.get("/sheet")
    def sheet() -> Json:
        """The evening's rounds, and who pays whom."""
        if (book := board.book) is None:
            raise InputError("no table is set up")
        return sheet_json(book)

    @router.get("/crops/{tile}", response_class=Response)
    def crop(tile: int) -> Response:
        return _picture(board.crops.jpeg(tile), "no such tile in the latest round")

    @router.get("/spot", response_class=Response)
    def spot(round: int, seat: str, at: Literal["close", "settlement"]) -> Response:
        return _picture(board.spot_pictures.jpeg(round, seat, at), "no such picture is kept")

    return router


def _picture(jpeg: bytes | None, if_missing: str) -> Response:
    if jpeg is None:
        raise HTTPException(404, if_missing)
    return Response(jpeg, media_type="image/jpeg", headers={"Cache-Control": "no-store"})
