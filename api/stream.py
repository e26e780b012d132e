"""The server-sent events that pages follow."""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Callable

from fastapi.concurrency import run_in_threadpool

from paigow.api.board import Board
from paigow.api.bodies import Json
from paigow.api.server_events import HEARTBEAT_S, message

_PICTURE_S = 0.25
_POLL_S = 0.015


async def stream(
    board: Board, after: str, *, for_players: bool, pictures: bool, may_go_on: Callable[[], bool]
) -> AsyncIterator[str]:
    """Events since `after`, then the state, whenever either changes."""
    state: Json | None = None
    told, snapshot, beat_s, pictured_s = "", None, 0.0, 0.0
    while not board.closing.is_set():
        for after, event in board.journal.after(after):  # noqa: B020
            fields = _event_for_players(event.kind, event.fields) if for_players else event.fields
            if fields is not None:
                yield f"id: {after}\n{message(event.kind, json.dumps(fields))}"
        if board.state is not state:
            state = board.state
            text = json.dumps(_state_for_players(state) if for_players else state)
            if text != told:
                yield message("state", told := text)
        now_s = time.monotonic()
        if pictures and now_s - pictured_s >= _PICTURE_S and board.snapshot is not snapshot:
            snapshot, pictured_s = board.snapshot, now_s
            if snapshot:
                yield message("picture", await run_in_threadpool(getattr, snapshot, "text"))
        if now_s - beat_s >= HEARTBEAT_S:
            if not await run_in_threadpool(may_go_on):
                return
            beat_s = now_s
            yield message("heartbeat", "{}")
        await asyncio.sleep(_POLL_S)


def _state_for_players(state: Json) -> Json:
    """The camera may catch a hand being looked at, so only compared tiles are given out."""
    report = state["round"]
    if report:
        seats = [_seat_for_players(seat) for seat in report["seats"]]
        banker = _hands(report["banker"], shown=any(seat["high"] for seat in seats))
        report = report | {"banker": banker, "seats": seats, "alerts": []}
    evening = state["evening"]
    if evening:
        pages = {key: _page_for_players(evening[key]) for key in ("coming", "latest")}
        evening = pages | {key: evening[key] for key in ("paused", "checking", "house")}
    return state | {
        "round": report,
        "problem": None,
        "evidence": None,
        "pit": None,
        "evening": evening,
    }


def _page_for_players(page: Json | None) -> Json | None:
    """Names, dice and rulings, but nobody's money."""
    if page is None:
        return None
    seats = [{key: s[key] for key in ("seat", "player", "outcome", "ruled")} for s in page["seats"]]
    return {key: page[key] for key in ("round", "banker", "co_bank", "dice", "first", "void")} | {
        "seats": seats
    }


def _event_for_players(kind: str, fields: Json) -> Json | None:
    if kind == "outcome":
        banker = _hands(fields["banker"], shown=bool(fields["high"]))
        return _seat_for_players(fields) | {"round": fields["round"], "banker": banker}
    return None if kind in ("alert", "tap") else fields


def _seat_for_players(seat: Json) -> Json:
    judged = {key: seat[key] for key in ("high", "low", "outcome", "why") if key in seat}
    return _hands(seat, shown=bool(seat["high"])) | judged


def _hands(seat: Json, *, shown: bool) -> Json:
    return {"seat": seat["seat"], "groups": seat["groups"] if shown else []}
