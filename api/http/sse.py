"""Formatting and sending server-sent events."""

from collections.abc import AsyncIterator

from fastapi.responses import StreamingResponse

HEARTBEAT_S = 1.0
_UNBUFFERED_HEADERS = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}


def format_event(kind: str, data: str) -> str:
    """Return one event as it goes on the wire. `data` is a single line."""
    return f"event: {kind}\ndata: {data}\n\n"


def event_stream_response(messages: AsyncIterator[str]) -> StreamingResponse:
    """Return a response that streams the events, and asks proxies not to buffer them."""
    return StreamingResponse(messages, media_type="text/event-stream", headers=_UNBUFFERED_HEADERS)
