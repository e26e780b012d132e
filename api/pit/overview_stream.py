"""The pit's overview as a stream. It is read from the database, whichever process was sent it."""

import asyncio
import json
import math
import time
from collections.abc import AsyncIterator, Callable
from threading import Event

from fastapi.concurrency import run_in_threadpool

from paigow.api.http.sse import HEARTBEAT_S, format_event
from paigow.common.errors import InputError
from paigow.common.json_types import Json
from paigow.evidence.log.database import Database
from paigow.evidence.pit.overview import load_overview

_POLL_S = 0.2


class OverviewStream:
    """However many pages are open, the database is asked at most five times a second."""

    def __init__(self, database: Database, closing: Event) -> None:
        self._database, self._closing = database, closing
        self._reading = asyncio.Lock()
        self._latest: Json = {}
        self._read_s = -math.inf

    async def _next(self, seen: Json | None) -> Json:
        async with self._reading:
            wait_s = self._read_s + _POLL_S - time.monotonic()
            if self._latest is seen or wait_s <= 0:
                await asyncio.sleep(max(0, wait_s))
                try:
                    self._latest = await run_in_threadpool(load_overview, self._database)
                except InputError:
                    self._latest = {}
                self._read_s = time.monotonic()
            return self._latest

    async def stream(self, may_go_on: Callable[[], bool]) -> AsyncIterator[str]:
        """Everything at first, and then what has changed."""
        now, beat_s = None, -math.inf
        told: Json = {"tables": {}}
        while not self._closing.is_set():
            if not (now := await self._next(now)):
                yield format_event("state", json.dumps({"status": "no_database"}))
                told = {"tables": {}}
                continue
            changes = {key: now[key] for key in ("alerts", "disputes") if now[key] != told.get(key)}
            if tables := [e for e in now["tables"] if e != told["tables"].get(e["table"])]:
                changes["tables"] = tables
            if changes:
                yield format_event("state", json.dumps(changes))
                told = now | {"tables": {each["table"]: each for each in now["tables"]}}
            if time.monotonic() - beat_s >= HEARTBEAT_S:
                if not await run_in_threadpool(_holds, may_go_on):
                    return
                beat_s = time.monotonic()
                yield format_event("heartbeat", "{}")


def _holds(check: Callable[[], bool]) -> bool:
    try:
        return check()
    except InputError:
        return False
