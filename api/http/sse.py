"""The form of server-sent events."""

from collections.abc import AsyncIterator

from fastapi.responses import StreamingResponse

HEARTBEAT_S = 1.0
_UNBUFFERED = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}


def format_event(kind: str, text: str) -> str:
    return f"event: {kind}\ndata: {text}\n\n"


def event_stream_response(messages: AsyncIterator[str]) -> StreamingResponse:
    return StreamingResponse(messages, media_type="text/event-stream", headers=_UNBUFFERED)
