"""Reading requests' bodies within limits. JSON's numbers are read exactly."""

import asyncio
import io
import json
from collections.abc import Callable, Coroutine
from decimal import Decimal
from typing import Any, BinaryIO

from fastapi import HTTPException, Request, Response
from fastapi.routing import APIRoute
from starlette.requests import ClientDisconnect

MOST_JSON_MEGABYTES = 1
_TIMEOUT_S = 60


class _JsonRequest(Request):
    async def body(self) -> bytes:
        if not hasattr(self, "_body"):
            self._body = await read_body(self, MOST_JSON_MEGABYTES)
        return self._body

    async def json(self) -> Any:
        try:
            return json.loads(await self.body(), parse_float=Decimal)
        except (ValueError, ArithmeticError, RecursionError) as error:
            raise HTTPException(400, f"the body is not valid JSON: {error}") from None


class JsonRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_json(request: Request) -> Response:
            if request.method == "POST" and "json" not in request.headers.get("content-type", ""):
                raise HTTPException(415, "send the body with Content-Type: application/json")
            return await handle(_JsonRequest(request.scope, request.receive))

        return handle_json


async def read_body(request: Request, most_megabytes: int) -> bytes:
    body = io.BytesIO()
    await stream_body(request, body, most_megabytes, _TIMEOUT_S)
    return body.getvalue()


async def stream_body(request: Request, body: BinaryIO, most_megabytes: float, most_s: int) -> None:
    most_bytes = round(most_megabytes * 1_000_000)
    too_large = HTTPException(413, f"the upload is over {most_megabytes} MB")
    if int(request.headers.get("content-length", 0)) > most_bytes:
        raise too_large
    try:
        async with asyncio.timeout(most_s):
            async for chunk in request.stream():
                if body.tell() + len(chunk) > most_bytes:
                    raise too_large
                body.write(chunk)
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408, f"the upload did not finish in {most_s} s") from None
