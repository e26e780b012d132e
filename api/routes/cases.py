"""Making a case of a photo or a video. The last few uploads are held until they are saved."""

import asyncio
import secrets
from collections.abc import Callable
from functools import partial
from typing import Annotated

from fastapi import APIRouter, HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import Field

from paigow.api.auth.access import Access
from paigow.api.http.bodies import JsonRoute, stream_body
from paigow.api.routes.common import require_recorder
from paigow.common.errors import InputError, prefix_errors
from paigow.common.forms import Form, TextOrNumber
from paigow.common.json_types import Json
from paigow.common.text import parse_name
from paigow.evidence.media.uploads import MAX_UPLOAD_MEGABYTES, MAX_VIDEO_S, Upload
from paigow.evidence.rounds.cases import CaseSeat, open_case
from paigow.evidence.rounds.change_forms import Signed
from paigow.rules.hands import parse_setting, setting_to_json
from paigow.rules.rulesets import RuleSet, choose_ruleset
from paigow.runtime.live.table_runtime import TableRuntime
from paigow.runtime.outputs.previews import Preview
from paigow.runtime.stills import read_still
from paigow.table.layout.table import find_seat
from paigow.table.tracking.seat_proposals import propose_seats
from paigow.table.tracking.seat_reading import read_seat
from paigow.vision.sources.frames import Frame

_UPLOADS_HELD = 3
_UPLOAD_S = 600
_KNOWN_SUFFIXES = (
    ".jpg",
    ".jpeg",
    ".png",
    ".heic",
    ".webp",
    ".mp4",
    ".mov",
    ".mkv",
    ".webm",
    ".avi",
)
_CASE_PX = 2560  # its crops are cut from this

Seconds = Annotated[float, Field(ge=0, le=MAX_VIDEO_S)]


class MomentForm(Form):
    rules: str
    time: Seconds


class SeatForm(Form):
    name: TextOrNumber
    time: Seconds
    tiles: list[Annotated[int, Field(ge=0)]] = Field(max_length=8)  # their places in that moment
    hands: str | None


class CaseForm(Signed):
    rules: str
    banker: TextOrNumber
    seats: list[SeatForm] = Field(min_length=2, max_length=16)


def case_routes(board: TableRuntime, access: Access, own_rules: Callable[[], RuleSet]) -> APIRouter:
    router, forms = APIRouter(prefix="/api/uploads"), APIRouter(route_class=JsonRoute)
    uploads: dict[str, Upload] = {}
    working = asyncio.Lock()  # a live table needs the rest of the machine

    async def alone(upload_id: str, work: Callable[[Upload], Json]) -> Json:
        if (upload := uploads.get(upload_id)) is None:
            raise HTTPException(404, "that upload is no longer held: send it again")
        try:
            return await run_in_threadpool(work, upload)
        except InputError as error:
            raise InputError(str(error).replace(str(upload.path), "the upload")) from None

    def refuse_if_busy() -> asyncio.Lock:
        if working.locked():
            raise HTTPException(429, "another upload is being read: try again")
        return working

    @router.post("")
    async def upload(request: Request, rules: str, name: str = "") -> Json:
        """The body is the file itself. Proposes seats, from the moment that shows most tiles."""
        in_force, upload_id = choose_ruleset(rules, own_rules()), secrets.token_hex(8)
        suffix = f".{name.rpartition('.')[2].lower()}"
        async with refuse_if_busy():
            path = require_recorder(board).store.media.scratch_file(
                suffix if suffix in _KNOWN_SUFFIXES else ".upload"
            )
            try:
                with path.open("wb") as file:
                    await stream_body(request, file, MAX_UPLOAD_MEGABYTES, _UPLOAD_S)
                uploads[upload_id] = Upload(path, partial(read_still, board.reader))
                answer = await alone(upload_id, lambda up: _proposal(up, up.best_frame(), in_force))
            except BaseException:
                uploads.pop(upload_id, None)
                path.unlink()
                raise
            while len(uploads) > _UPLOADS_HELD:
                uploads.pop(next(iter(uploads))).path.unlink(missing_ok=True)
        return answer | {"upload": upload_id}

    @forms.post("/{upload_id}/moment")
    async def moment(upload_id: str, form: MomentForm) -> Json:
        rules = choose_ruleset(form.rules, own_rules())
        async with refuse_if_busy():
            return await alone(upload_id, lambda up: _proposal(up, up.frame_at(form.time), rules))

    @forms.post("/{upload_id}/case")
    async def save(upload_id: str, form: CaseForm, request: Request) -> Json:
        rules, signed = (
            choose_ruleset(form.rules, own_rules()),
            form.attribution(access.name_of(request)),
        )

        def work(upload: Upload) -> Json:
            seats = [_case_seat(upload, rules, seat) for seat in form.seats]
            banker = find_seat(form.banker, [seat.name for seat in seats])
            return {
                "round": open_case(require_recorder(board), upload, rules, seats, banker, signed)
            }

        async with refuse_if_busy():
            answer = await alone(upload_id, work)
            del uploads[upload_id]
        return answer

    router.include_router(forms)
    return router


def _proposal(upload: Upload, frame: Frame, rules: RuleSet) -> Json:
    tiles, seats = upload.read(frame).tiles, []
    for places in propose_seats(tiles, rules.tiles_each):
        reading = read_seat(rules, tuple(tiles[place] for place in places))
        groups = setting_to_json(reading.setting or ())
        seats.append({"tiles": places, "groups": groups, "doubt": reading.doubt or None})
    about = {"time": frame.time_s, "seconds": upload.seconds, "tiles_each": rules.tiles_each}
    return Preview(frame, tiles, _CASE_PX).to_json() | about | {"seats": seats}


def _case_seat(upload: Upload, rules: RuleSet, form: SeatForm) -> CaseSeat:
    name, moment = parse_name(form.name, "a name"), upload.moments.get(form.time)
    with prefix_errors(name):
        if moment is None or any(place >= len(moment.tiles) for place in form.tiles):
            raise InputError("those tiles were not read from this upload")
        setting = None if form.hands is None else parse_setting(form.hands, rules.hands_each)
    return CaseSeat(name, moment, tuple(moment.tiles[place] for place in form.tiles), setting)
