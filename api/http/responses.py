"""What a table and a pit share in serving stored rounds."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Annotated, BinaryIO, Literal, cast

from fastapi import Depends, Query
from fastapi.responses import FileResponse, StreamingResponse
from pydantic import AwareDatetime
from starlette.types import Receive, Scope, Send

from paigow.common.text import normalize_text
from paigow.evidence.rounds.search import RoundFilter

_MEDIA_TYPES = {
    ".jpg": "image/jpeg",
    ".mp4": "video/mp4",
    ".json": "application/json",
    ".zip": "application/zip",
}
_PRIVATE = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}

Short = Annotated[str, Query(max_length=100, pattern=r"^[^\x00]*$")]
EveningQuery = Annotated[int | None, Query(ge=1, le=10**9)]


def _wanted(
    since: AwareDatetime | None = None,
    until: AwareDatetime | None = None,
    seat: Short = "",
    outcome: Literal["", "win", "push", "lose", "void", "unsure", "banker"] = "",
    alert: Short = "",
    disputed: bool = False,
) -> RoundFilter:
    return RoundFilter(
        to_time_us(since), to_time_us(until), seat.strip(), outcome, normalize_text(alert), disputed
    )


SearchQuery = Annotated[RoundFilter, Depends(_wanted)]


def to_time_us(time: datetime | None) -> int | None:
    return None if time is None else round(time.timestamp() * 1e6)


class MediaResponse(FileResponse):
    def __init__(self, path: Path, name: str) -> None:
        suffix = Path(name).suffix
        kind = _MEDIA_TYPES.get(suffix, "application/octet-stream")
        super().__init__(path, 200, _PRIVATE, kind, filename=name if suffix == ".zip" else None)


class _PassingResponse(MediaResponse):
    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # A background task would be skipped if the browser hung up, or asked for a bad range.
        try:
            await super().__call__(scope, receive, send)
        finally:
            Path(self.path).unlink(missing_ok=True)


@contextmanager
def temporary_download(
    name: str, folder: Path | None = None
) -> Iterator[tuple[BinaryIO, FileResponse]]:
    """A file to fill, and the response that sends it and then deletes it."""
    with NamedTemporaryFile(dir=folder, delete=False) as file:
        try:
            yield cast(BinaryIO, file), _PassingResponse(Path(file.name), name)
        except BaseException:
            file.close()
            Path(file.name).unlink()
            raise


def csv_response(parts: Iterator[str], name: str) -> StreamingResponse:
    saved_as = {"Content-Disposition": f'attachment; filename="{name}.csv"'}
    return StreamingResponse(parts, media_type="text/csv", headers=saved_as)
