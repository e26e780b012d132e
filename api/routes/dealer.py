"""A dealer's taps, and what only a dealer may look at."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Header, HTTPException, Query, Request, Response

from paigow.api.auth.access import Access
from paigow.api.http.bodies import JsonRoute
from paigow.api.schemas.taps import TapForm
from paigow.common.errors import InputError
from paigow.common.forms import Form
from paigow.common.json_types import Json
from paigow.evidence.rounds.ledgers import load_ledger, rounds_with_gaps
from paigow.runtime.live.table_runtime import TableRuntime
from paigow.table.ledger.sheet import sheet_json
from paigow.table.session.events import Event
from paigow.table.session.session import Session

Key = Annotated[str, Header(alias="Idempotency-Key", max_length=100)]


class UndoForm(Form):
    tap: int


def tap_routes(board: TableRuntime, access: Access) -> APIRouter:
    """Each answers with the new state."""
    router = APIRouter(prefix="/api", route_class=JsonRoute)

    def told(
        request: Request, key: str, tap: tuple[str, str], form: Form, act: Callable[[Session], None]
    ) -> Json:
        """A tap is itself an event, of the round that it names or else of the one in play."""
        given, login = form.model_dump(mode="json"), access.name_of(request)

        def change(desk: Session) -> None:
            in_play = (desk.game.round_is_on_table and desk.latest_entry) or desk.ledger.coming
            label = str(given.get("round") or in_play.label)
            fields: Json = {
                "round": label,
                "tap": tap[0],
                "words": tap[1],
                "given": given,
                "login": login,
            }
            desk.emit_before(Event("tap", fields), lambda: act(desk))

        return board.tap(key, change)

    def add(kind: Any) -> None:
        def tap(form: kind, request: Request, key: Key = "") -> Json:
            return told(
                request,
                key,
                (kind.route, kind.words),
                form,
                lambda desk: desk.tap(kind.words, form.act),
            )

        router.post(f"/{kind.route}", name=kind.__name__, description=kind.__doc__)(tap)

    for kind in TapForm.__subclasses__():
        add(kind)

    @router.post("/undo")
    def undo(form: UndoForm, request: Request, key: Key = "") -> Json:
        """Take back the last tap, which the state's `evening.undo` names."""
        return told(
            request, key, ("undo", "undoing the last"), form, lambda desk: desk.undo(form.tap)
        )

    return router


def dealer_view_routes(board: TableRuntime) -> APIRouter:
    router = APIRouter(prefix="/api")

    @router.get("/sheet")
    def sheet(evening: Annotated[int | None, Query(ge=1, le=10**9)] = None) -> Json:
        """This evening's rounds, or a stored one's, and who pays whom."""
        book, recorder = board.ledger, board.recorder
        if recorder and evening and evening != (book and book.evening):
            book = load_ledger(recorder.store, evening)
        if book is None:
            raise InputError("no table is set up")
        gaps = (
            {*rounds_with_gaps(recorder.store, book.evening), *recorder.unrecorded}
            if recorder
            else ()
        )
        return sheet_json(book) | {"unrecorded": sorted(filter(book.has_played, gaps))}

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
