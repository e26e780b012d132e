"""Label Studio's JSON: boxes in percent, turned clockwise about their top left corners.

The turn is made in pixels, since a percent across is not a percent down. Pips are keypoints.
"""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Annotated
from urllib.parse import quote, unquote

import numpy as np
from pydantic import BaseModel, Field, FiniteFloat, TypeAdapter

from paigow.common.errors import InputError
from paigow.common.json_types import JsonObject
from paigow.common.text import quote_text
from paigow.datasets.formats.common import (
    ImportedPicture,
    ImportFolder,
    as_posix,
    copy_picture,
    guess_split,
)
from paigow.datasets.formats.json_file import JsonFile, write_json
from paigow.datasets.formats.shapes import (
    PIP_CLASSES,
    assign_pips,
    box_from_outline,
    make_pip_mark,
)
from paigow.datasets.store.annotations import CLASSES, Labeller, PipMark, Status, TileMark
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
_READ_REGIONS = ("rectanglelabels", "polygonlabels", "keypointlabels")
_SHAPELESS_REGIONS = ("choices", "relation", "textarea")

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
    data: dict[str, object]
    annotations: list[_Annotation] = []
    predictions: list[_Annotation | int] = []  # an export may give only their ids


def write(pictures: Iterable[Picture], out: Path) -> None:
    """Write `images/`, `tasks.json`, and the configuration for a project that opens them."""
    tasks = []
    for picture in pictures:
        file_name = copy_picture(picture, out / "images")
        address = _LOCAL_FILES + quote(f"images/{file_name}")
        task: dict[str, object] = {"data": {"image": address, "split": picture.split}}
        if picture.status != "unlabelled":
            key = "annotations" if picture.status == "confirmed" else "predictions"
            task[key] = [{"result": list(_make_regions(picture))}]
        tasks.append(task)
    write_json(out / "tasks.json", tasks)
    config = _CONFIG.format(_format_labels(CLASSES), _format_labels(PIP_CLASSES))
    (out / "labeling-config.txt").write_text(config)


def _format_labels(names: Sequence[str]) -> str:
    return "".join(f'\n    <Label value="{name}"/>' for name in names)


def _make_regions(picture: Picture) -> Iterator[JsonObject]:
    width, height = picture.size_wh

    def make_region(
        region_id: str, control: str, kind: str, shape: JsonObject, label: str
    ) -> JsonObject:
        return {
            "id": region_id,
            "from_name": control,
            "to_name": "image",
            "type": kind,
            "original_width": width,
            "original_height": height,
            "image_rotation": 0,
            "value": {**shape, kind: [label]},
        }

    for index, mark in enumerate(picture.tiles):
        box = mark.box
        # Its length is Label Studio's width, and this corner is then the top left.
        left, top = box.corners()[1].tolist()
        rectangle = {
            "x": _to_percent(left, width),
            "y": _to_percent(top, height),
            "rotation": math.degrees(box.angle),
            "width": _to_percent(box.length, width),
            "height": _to_percent(box.width, height),
        }
        yield make_region(f"t{index}", "tile", "rectanglelabels", rectangle, mark.face)
        if mark.covered:
            yield make_region(f"t{index}", "state", "choices", rectangle, "covered")
        for pip_index, pip in enumerate(mark.pips):
            point = {
                "x": _to_percent(pip.x, width),
                "y": _to_percent(pip.y, height),
                "width": _to_percent(2 * pip.radius, width),
            }
            region_id = f"t{index}p{pip_index}"
            yield make_region(region_id, "pip", "keypointlabels", point, PIP_CLASSES[pip.red])


def _to_percent(part_px: float, whole_px: int) -> float:
    return round(100 * part_px / whole_px, 5)


def read(files: ImportFolder, path: Path) -> Iterator[ImportedPicture]:
    """Yield the picture of each task in one exported file."""
    file = JsonFile(path, TypeAdapter(list[_Task]))
    for task_index in range(len(file.content)):
        yield _read_task(files, file, task_index)


def _read_task(
    files: ImportFolder, file: JsonFile[list[_Task]], task_index: int
) -> ImportedPicture:
    task = file.content[task_index]
    key, annotation_index, regions = _find_latest_annotation(task)
    by: Labeller = "person" if key == "annotations" else "model"
    covered_ids = {region.id for region in regions if "covered" in region.value.choices}
    tiles = []
    pips = []
    size_wh = None
    for region_index, region in enumerate(regions):
        if region.type in _SHAPELESS_REGIONS:
            continue
        size_wh = region.original_width, region.original_height
        with file.at(task_index, key, annotation_index, "result", region_index):
            label = _read_label(region)
            if region.type == "keypointlabels":
                pips.append(_read_pip(region, label))
            else:
                covered = region.id in covered_ids
                tiles.append(TileMark.from_box(label, _read_box(region), covered=covered, by=by))
    with file.at(task_index):
        name = _read_picture_name(task)
        original_name = _strip_upload_prefix(name)
        split = guess_split(task.data.get("split"))
        found = files.find_picture(name, file.path, split)
        if found is None:
            found = files.find_picture(original_name, file.path, split)
        tiles = assign_pips(tiles, pips)
    statuses: dict[str, Status] = {"annotations": "confirmed", "predictions": "proposed"}
    return ImportedPicture(
        where=str(file.path),
        name=as_posix(original_name).stem,
        image=found,
        size_wh=size_wh,
        status=statuses.get(key, "unlabelled"),
        tiles=tiles,
        split=split,
        states_labeller=True,
    )


def _find_latest_annotation(task: _Task) -> tuple[str, int, list[_Region]]:
    """Find a person's last annotation, or else the last prediction.

    Return the task's key for it, its index there, and its regions. With neither, the key is "".
    """
    for key, annotations in (("annotations", task.annotations), ("predictions", task.predictions)):
        for index in reversed(range(len(annotations))):
            annotation = annotations[index]
            if isinstance(annotation, _Annotation) and not annotation.was_cancelled:
                return key, index, annotation.result
    return "", 0, []


def _read_picture_name(task: _Task) -> str:
    """Return the path in the first of the task's addresses that names a picture."""
    for address in task.data.values():
        if not isinstance(address, str):
            continue
        local_path = address.partition("?d=")[2]
        name = unquote(local_path or address.split("?")[0])
        if name.lower().endswith(PICTURE_SUFFIXES):
            return name
    raise InputError("the task names no picture")


def _strip_upload_prefix(name: str) -> str:
    """Remove the eight digits that Label Studio puts before the name of an uploaded file."""
    if "upload" not in name:
        return name
    return re.sub("^[0-9a-f]{8}-", "", as_posix(name).name)


def _read_label(region: _Region) -> str:
    """Check that the region can be read, and return its one label."""
    if region.type not in _READ_REGIONS:
        raise InputError(f"a {quote_text(region.type)} is not read: use RectangleLabels")
    if not (region.original_width and region.original_height):
        raise InputError("original_width or original_height is missing")
    labels: list[str] = getattr(region.value, region.type)
    if len(labels) != 1:
        raise InputError(f"a region has {len(labels)} labels, not one")
    return labels[0]


def _read_position_px(region: _Region) -> tuple[float, float]:
    value = region.value
    if value.x is None or value.y is None:
        raise InputError("x or y is missing")
    return value.x * region.original_width / 100, value.y * region.original_height / 100


def _read_pip(region: _Region, label: str) -> PipMark:
    x, y = _read_position_px(region)
    radius_px = region.value.width * region.original_width / 200
    return make_pip_mark(label, x, y, radius_px)


def _read_box(region: _Region) -> Box:
    value = region.value
    if region.type == "polygonlabels":
        px_per_percent = region.original_width / 100, region.original_height / 100
        return box_from_outline(np.reshape(value.points, (-1, 2)) * px_per_percent)
    left, top = _read_position_px(region)
    across = value.width * region.original_width / 100
    down = value.height * region.original_height / 100
    angle = math.radians(value.rotation)
    x = left + (across * math.cos(angle) - down * math.sin(angle)) / 2
    y = top + (across * math.sin(angle) + down * math.cos(angle)) / 2
    return Box.long_side_first(x, y, across, down, angle)
