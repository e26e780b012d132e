"""The server-sent events that pages follow."""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Callable

from fastapi.concurrency import run_in_threadpool

from paigow.api.http.sse import HEARTBEAT_S, format_event
from paigow.common.json_types import Json
from paigow.runtime.live.table_runtime import TableRuntime
from paigow.runtime.outputs.state import event_for_players, state_for_players

_PICTURE_S = 0.25
_POLL_S = 0.015


async def stream_events(
    board: TableRuntime,
    after: str,
    *,
    for_players: bool,
    pictures: bool,
    may_go_on: Callable[[], bool],
) -> AsyncIterator[str]:
    """Events since `after`, then the state, whenever either changes."""
    state: Json | None = None
    told, snapshot, beat_s, pictured_s = "", None, 0.0, 0.0
    while not board.closing.is_set():
        for after, event in board.events.after(after):  # noqa: B020
            fields = event_for_players(event.kind, event.fields) if for_players else event.fields
            if fields is not None:
                yield f"id: {after}\n{format_event(event.kind, json.dumps(fields))}"
        if board.state is not state:
            state = board.state
            text = json.dumps(state_for_players(state) if for_players else state)
            if text != told:
                yield format_event("state", told := text)
        now_s = time.monotonic()
        if pictures and now_s - pictured_s >= _PICTURE_S and board.preview is not snapshot:
            snapshot, pictured_s = board.preview, now_s
            if snapshot:
                yield format_event("picture", await run_in_threadpool(getattr, snapshot, "text"))
        if now_s - beat_s >= HEARTBEAT_S:
            if not await run_in_threadpool(may_go_on):
                return
            beat_s = now_s
            yield format_event("heartbeat", "{}")
        await asyncio.sleep(_POLL_S)
