"""Label Studio's JSON: boxes in percent, turned clockwise about their top left corners.

The turn is made in pixels, since a percent across is not a percent down. Pips are keypoints.
"""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote, unquote

import numpy as np
from pydantic import BaseModel, Field, FiniteFloat, TypeAdapter

from paigow.common.errors import InputError
from paigow.common.text import quote_text
from paigow.datasets.formats.common import (
    PIP_CLASSES,
    ImportedPicture,
    ImportFolder,
    JsonFile,
    as_posix,
    assign_pips,
    box_from_outline,
    copy_picture,
    guess_split,
    make_pip_mark,
    write_json,
)
from paigow.datasets.store.annotations import CLASSES, Labeller, Status, TileMark
from paigow.datasets.store.dataset import Picture
from paigow.vision.geometry.boxes import Box
from paigow.vision.sources.folder import PICTURE_SUFFIXES

_LOCAL_FILES = "/data/local-files/?d="
_CONFIG = """<View>
  <Image name="image" value="$image" zoom="true"/>
  <RectangleLabels name="tile" toName="image" canRotate="true">{}
  </RectangleLabels>
  <Choices name="state" toName="image" perRegion="true"><Choice value="covered"/></Choices>
  <KeyPointLabels name="pip" toName="image">{}
  </KeyPointLabels>
</View>
"""
_Percent = Annotated[FiniteFloat, Field(ge=-1e4, le=1e4)]
_Side = Annotated[int, Field(ge=0, le=10**6)]


class _Value(BaseModel):
    x: _Percent | None = None
    y: _Percent | None = None
    width: _Percent = 0
    height: _Percent = 0
    rotation: FiniteFloat = 0
    points: list[tuple[_Percent, _Percent]] = []
    rectanglelabels: list[str] = []
    polygonlabels: list[str] = []
    keypointlabels: list[str] = []
    choices: list[str] = []


class _Region(BaseModel):
    id: str | int = ""
    type: str
    original_width: _Side = 0
    original_height: _Side = 0
    value: _Value = _Value()


class _Annotation(BaseModel):
    result: list[_Region] = []
    was_cancelled: bool = False


class _Task(BaseModel):
    data: dict[str, Any]
    annotations: list[_Annotation] = []
    predictions: list[_Annotation | int] = []  # an export may give only their ids


def write(pictures: Iterable[Picture], out: Path) -> None:
    tasks = []
    for picture in pictures:
        address = _LOCAL_FILES + quote(f"images/{copy_picture(picture, out / 'images')}")
        task: dict[str, object] = {"data": {"image": address, "split": picture.split}}
        if picture.status != "unlabelled":
            key = "annotations" if picture.status == "confirmed" else "predictions"
            task[key] = [{"result": list(_regions(picture))}]
        tasks.append(task)
    write_json(out / "tasks.json", tasks)
    labels = (
        "".join(f'\n    <Label value="{n}"/>' for n in each) for each in (CLASSES, PIP_CLASSES)
    )
    (out / "labeling-config.txt").write_text(_CONFIG.format(*labels))


def _regions(picture: Picture) -> Iterator[dict[str, object]]:
    width, height = picture.size_wh

    def region(key: str, control: str, kind: str, value: dict[str, Any]) -> dict[str, object]:
        size = {"original_width": width, "original_height": height, "image_rotation": 0}
        names = {"id": key, "from_name": control, "to_name": "image", "type": kind}
        return {**names, **size, "value": value}

    def percent(x: float, y: float, keys: Sequence[str] = "xy") -> dict[str, float]:
        return {keys[0]: round(100 * x / width, 5), keys[1]: round(100 * y / height, 5)}

    for place, mark in enumerate(picture.tiles):
        box = mark.box
        # Its length is Label Studio's width, and this corner is then the top left.
        value = percent(*box.corners()[1].tolist()) | {"rotation": math.degrees(box.angle)}
        value |= percent(box.length, box.width, ("width", "height"))
        yield region(
            f"t{place}", "tile", "rectanglelabels", {**value, "rectanglelabels": [mark.face]}
        )
        if mark.covered:
            yield region(f"t{place}", "state", "choices", {**value, "choices": ["covered"]})
        for nth, pip in enumerate(mark.pips):
            point = percent(pip.x, pip.y) | {"width": round(200 * pip.radius / width, 5)}
            labels = {"keypointlabels": [PIP_CLASSES[pip.red]]}
            yield region(f"t{place}p{nth}", "pip", "keypointlabels", {**point, **labels})


def read(files: ImportFolder, path: Path) -> Iterator[ImportedPicture]:
    file = JsonFile(path, TypeAdapter(list[_Task]))
    for place, task in enumerate(file.content):
        key, nth, regions = _latest(task)
        by: Labeller = "person" if key == "annotations" else "model"
        covered = {each.id for each in regions if "covered" in each.value.choices}
        tiles, pips, size_wh = [], [], None
        for index, region in enumerate(regions):
            if region.type in ("choices", "relation", "textarea"):
                continue
            with file.at(place, key, nth, "result", index):
                label, value = _label(region), region.value
                width, height = size_wh = region.original_width, region.original_height
                if region.type == "keypointlabels":
                    pips.append(make_pip_mark(label, *_anchor(region), value.width * width / 200))
                    continue
                outline = np.reshape(value.points, (-1, 2)) * (width / 100, height / 100)
                box = box_from_outline(outline) if region.type == "polygonlabels" else _box(region)
                tiles.append(TileMark.from_box(label, box, covered=region.id in covered, by=by))
        with file.at(place):
            named, split = _picture_named(task), guess_split(task.data.get("split"))
            # Label Studio puts eight digits before the name of a file that was uploaded.
            bare = re.sub("^[0-9a-f]{8}-", "", as_posix(named).name) if "upload" in named else named
            found = files.find_picture(named, path, split) or files.find_picture(bare, path, split)
            tiles = assign_pips(tiles, pips)
        status: Status = "unlabelled" if not key else "confirmed" if by == "person" else "proposed"
        yield ImportedPicture(
            str(path), as_posix(bare).stem, found, size_wh, status, tiles, split, True
        )


def _latest(task: _Task) -> tuple[str, int, list[_Region]]:
    """A person's last annotation, or else the last prediction, with its place in the task."""
    for key, each in (("annotations", task.annotations), ("predictions", task.predictions)):
        for nth, annotation in reversed(list(enumerate(each))):
            if isinstance(annotation, _Annotation) and not annotation.was_cancelled:
                return key, nth, annotation.result
    return "", 0, []


def _picture_named(task: _Task) -> str:
    for value in task.data.values():
        named = (
            unquote(value.partition("?d=")[2] or value.split("?")[0]) if type(value) is str else ""
        )
        if named.lower().endswith(PICTURE_SUFFIXES):
            return named
    raise InputError("the task names no picture")


def _label(region: _Region) -> str:
    if region.type not in ("rectanglelabels", "polygonlabels", "keypointlabels"):
        raise InputError(f"a {quote_text(region.type)} is not read: use RectangleLabels")
    if not (region.original_width and region.original_height):
        raise InputError("original_width or original_height is missing")
    labels: list[str] = getattr(region.value, region.type)
    if len(labels) != 1:
        raise InputError(f"a region has {len(labels)} labels, not one")
    return labels[0]


def _anchor(region: _Region) -> tuple[float, float]:
    x, y = region.value.x, region.value.y
    if x is None or y is None:
        raise InputError("x or y is missing")
    return x * region.original_width / 100, y * region.original_height / 100


def _box(region: _Region) -> Box:
    value, (left, top) = region.value, _anchor(region)
    across, down = (
        value.width * region.original_width / 100,
        value.height * region.original_height / 100,
    )
    cos, sin = math.cos(angle := math.radians(value.rotation)), math.sin(angle)
    x, y = left + (across * cos - down * sin) / 2, top + (across * sin + down * cos) / 2
    return Box.long_side_first(x, y, across, down, angle)
