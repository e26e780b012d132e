"""Where tables deliver. A credential is checked before any of the body is read."""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from tempfile import SpooledTemporaryFile
from typing import Annotated, BinaryIO, cast

from fastapi import APIRouter, HTTPException, Path, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import ValidationError

from paigow.api.http.bodies import read_body, stream_body
from paigow.common.forms import to_input_error
from paigow.evidence.log.database import Database
from paigow.evidence.pit.alerts import RefusedError, record_refusal
from paigow.evidence.pit.files import LogReplica
from paigow.evidence.pit.intake import receive_delivery
from paigow.evidence.pit.messages import (
    EVENTS_ROUTE,
    FILES_ROUTE,
    MAX_DELIVERY_MEGABYTES,
    Delivery,
    Receipt,
)
from paigow.evidence.pit.roster import authenticate_table

_STATUSES = {"unknown_table": 401, "revoked": 403, "oversized": 413, "malformed": 400, "flood": 429}
_CONFLICT = 409
_AT_ONCE_FROM_A_TABLE = 4  # of each route. It needs one, but may have given up on others.
_FILE_S, _SPOOLED_BYTES = 600, 1 << 20
_NOTED_EVERY_S = 1.0


def intake_routes(database: Database) -> APIRouter:
    router = APIRouter()
    in_flight, noted_s = Counter[tuple[int, str]](), dict[tuple[int, str], float]()
    # Files are stored one at a time, so that events never queue behind them.
    storing, receiving = asyncio.Lock(), asyncio.Semaphore(4)

    @asynccontextmanager
    async def sender(request: Request) -> AsyncIterator[int]:
        token = request.headers.get("authorization", "").removeprefix("Bearer ")
        address = request.client.host if request.client else "an unknown address"
        try:
            log = await run_in_threadpool(authenticate_table, database, token, address)
            if in_flight[lane := (log, request.method)] >= _AT_ONCE_FROM_A_TABLE:
                raise RefusedError("flood", "it sends too many requests at once", log)
            in_flight[lane] += 1
            try:
                yield log
            finally:
                in_flight[lane] -= 1
        except RefusedError as refusal:
            # A flood of refusals must not become a flood of writes.
            key, now_s = (refusal.log, refusal.kind), time.monotonic()
            if key not in noted_s or now_s - noted_s[key] >= _NOTED_EVERY_S:
                noted_s[key] = now_s
                await run_in_threadpool(record_refusal, database, refusal)
            raise HTTPException(_STATUSES.get(refusal.kind, _CONFLICT), str(refusal)) from None

    @router.post(f"/{EVENTS_ROUTE}")
    async def events(request: Request) -> Receipt:
        """For tables, which send their credential as a bearer token."""
        async with sender(request) as log:
            try:
                body = await read_body(request, MAX_DELIVERY_MEGABYTES)
            except HTTPException as error:
                if error.status_code != 413:
                    raise
                raise RefusedError("oversized", error.detail, log) from None
            async with receiving:
                return await run_in_threadpool(_received, database, log, body)

    @router.put(f"/{FILES_ROUTE}/{{seq}}", status_code=204)
    async def file(seq: Annotated[int, Path(ge=1, le=10**15)], request: Request) -> None:
        """The body is the file that the table's event `seq` names."""
        async with sender(request) as log:
            copy = LogReplica(database, log)
            expected = await run_in_threadpool(copy.expected_file, seq)
            with SpooledTemporaryFile(_SPOOLED_BYTES) as spool:
                content = cast(BinaryIO, spool)
                try:
                    await stream_body(request, content, expected.bytes / 1e6, _FILE_S)
                except HTTPException as error:
                    if error.status_code != 413:
                        raise
                    fault = "is larger than was logged"
                    refusal = await run_in_threadpool(
                        copy.refuse_file, expected, "oversized", fault
                    )
                    raise refusal from None
                async with storing:
                    await run_in_threadpool(copy.store_file, expected, content)

    return router


def _received(database: Database, log: int, body: bytes) -> Receipt:
    try:
        delivery = Delivery.model_validate_json(body)
    except ValidationError as error:
        cause = to_input_error(error.errors())
        raise RefusedError("malformed", f"its delivery is malformed: {cause}", log) from None
    return receive_delivery(database, log, delivery)
