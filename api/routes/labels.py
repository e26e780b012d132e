"""What the review page asks of the dataset."""

import asyncio
import io
from dataclasses import asdict, replace
from typing import Annotated, Literal

from fastapi import APIRouter, HTTPException, Path, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse, JSONResponse
from pydantic import BaseModel, Field

from paigow.api.http.bodies import JsonRoute, read_body
from paigow.api.routes.common import require_recorder
from paigow.api.routes.photo import MAX_PHOTO_MEGABYTES
from paigow.common.errors import InputError
from paigow.common.json_types import Json
from paigow.datasets.store.annotations import (
    MAX_TILES,
    TRUSTED,
    WAITING,
    Status,
    TileMark,
    parse_class_name,
)
from paigow.datasets.store.dataset import Dataset, Origin, Picture
from paigow.datasets.store.ingest import add_picture
from paigow.datasets.store.prelabel import prelabel_box, prelabel_picture
from paigow.datasets.store.validation import find_faults
from paigow.evidence.export.training_data import keep_round
from paigow.runtime.live.picture_collector import PictureCollector, camera_origin
from paigow.runtime.live.table_runtime import TableRuntime
from paigow.vision.arrays import Pixels
from paigow.vision.geometry.boxes import cut_crop
from paigow.vision.sources.images import decode_image, encode_jpeg, load_image

_SHOWN: dict[str, tuple[Status, ...]] = {
    "waiting": WAITING,
    "all": (*WAITING, *TRUSTED),
    "discarded": ("discarded",),
}
_CROPS_AT_ONCE = 120

Number = Annotated[int, Path(ge=0, le=10**12)]


class Labels(BaseModel, extra="forbid"):
    revision: int = Field(ge=0, le=10**12)  # that they were made from
    status: Status
    tiles: list[TileMark] = Field(max_length=MAX_TILES)


class Proposal(BaseModel, extra="forbid"):
    tile: TileMark | None = None  # only its box is read


def label_routes(board: TableRuntime) -> APIRouter:
    router, forms = APIRouter(prefix="/api/dataset"), APIRouter(route_class=JsonRoute)
    uploading = asyncio.Lock()  # a decoded photo may take hundreds of megabytes

    def collector() -> PictureCollector:
        if board.collector is None:
            raise HTTPException(404, "this server has no dataset")
        return board.collector

    def dataset() -> Dataset:
        return collector().dataset

    def add(image_rgb: Pixels, origin: Origin) -> Json:
        number, is_new = add_picture(dataset(), board.reader, image_rgb, origin)
        return {"number": number, "new": is_new}

    @router.get("")
    def queue(show: Literal["waiting", "all", "discarded"] = "waiting") -> JSONResponse:
        """Pictures' numbers, the most doubtful first."""
        has_camera = board.preview is not None
        return JSONResponse({"queue": dataset().queue(_SHOWN[show]), "camera": has_camera})

    @router.post("/pictures")
    async def upload(request: Request, name: Annotated[str, Query(max_length=200)] = "") -> Json:
        """Adds the picture that is the request's body."""
        async with uploading:
            file = io.BytesIO(await read_body(request, MAX_PHOTO_MEGABYTES))
            origin = Origin(name.rpartition(".")[0] or name, "file")
            return await run_in_threadpool(lambda: add(decode_image(file, "the upload"), origin))

    @forms.post("/camera")
    def from_camera() -> Json:
        if (snapshot := board.preview) is None:
            raise InputError("no camera is giving a picture")
        return add(snapshot.frame.image_rgb, camera_origin("camera"))

    @router.get("/pictures/{number}")
    def one_picture(number: Number) -> Json:
        return described(dataset().picture(number))

    def described(picture: Picture) -> Json:
        fields = {k: getattr(picture, k) for k in ("number", "name", "split", "status", "revision")}
        return fields | {
            "size": picture.size_wh,
            "file": picture.path.name,
            "tiles": [mark.model_dump() for mark in picture.tiles],
            "faults": [asdict(fault) for fault in find_faults(picture.tiles, picture.size_wh)],
            "next_frame": dataset().next_frame(picture),
        }

    @forms.post("/pictures/{number}")
    def label(number: Number, labels: Labels) -> Json:
        """409 if someone else has saved since `revision`. Confirmed tiles become a person's."""
        picture, tiles = dataset().picture(number), labels.tiles
        if labels.status == "confirmed":
            tiles = [mark.model_copy(update={"by": "person", "confidence": 1.0}) for mark in tiles]
        # An answer may be lost after the labels were saved, and the page then sends them again.
        if (picture.status, list(picture.tiles)) != (labels.status, tiles):
            with dataset().transaction() as change:
                change.set_labels(number, labels.revision, labels.status, tiles)
            # Not read back, or a save made just after this one would be overwritten.
            picture = replace(
                picture, status=labels.status, tiles=tuple(tiles), revision=labels.revision + 1
            )
        return described(picture)

    @forms.post("/pictures/{number}/proposal")
    def proposal(number: Number, form: Proposal) -> Json:
        """What the models make of the picture, or of one box. Nothing is saved."""
        image_rgb = load_image(dataset().picture(number).path)
        if form.tile and form.tile.box.length > 2 * max(image_rgb.shape):
            raise InputError("the box is far larger than the picture")
        reader = board.reader
        tiles = (
            [prelabel_box(reader, image_rgb, form.tile.box)]
            if form.tile
            else prelabel_picture(reader, image_rgb)
        )
        return {"tiles": [mark.model_dump() for mark in tiles]}

    @router.get("/pictures/{number}/image", response_class=FileResponse)
    def image(number: Number) -> FileResponse:
        if not (path := dataset().picture(number).path).is_file():
            raise HTTPException(404, "the picture's file is missing")
        cached = {"Cache-Control": "private, max-age=3600"}
        return FileResponse(path, media_type="image/jpeg", headers=cached)

    @router.get("/pictures/{number}/crops/{place}", response_class=Response)
    def crop(number: Number, place: Number) -> Response:
        picture = dataset().picture(number)
        if place >= len(picture.tiles) or picture.tiles[place].box.width > max(picture.size_wh):
            raise HTTPException(404, "the picture has no such tile")
        crop_rgb = cut_crop(load_image(picture.path), picture.tiles[place].box)
        return Response(encode_jpeg(crop_rgb, 92), media_type="image/jpeg")

    @router.get("/crops")
    def crops(face: Annotated[str, Query(max_length=100)], after: int = 0) -> Json:
        """Where one face is labelled. `after` is the `more` of the answer before."""
        face, found = parse_class_name(face), list[Json]()
        for number in (n for n in dataset().find_by_face(face, _SHOWN["all"]) if n > after):
            if len(found) >= _CROPS_AT_ONCE:
                return {"crops": found, "more": found[-1]["number"]}
            picture = dataset().picture(number)
            about = {"number": number, "name": picture.name, "revision": picture.revision}
            marks = (each for each in enumerate(picture.tiles) if each[1].face == face)
            found += [about | {"place": place, "by": mark.by} for place, mark in marks]
        return {"crops": found, "more": None}

    @forms.post("/rounds/{label}")
    def keep(label: str) -> Json:
        """Keeps a stored round as a test."""
        return {"kept": keep_round(require_recorder(board).store, label, dataset().folder).name}

    router.include_router(forms)
    return router
