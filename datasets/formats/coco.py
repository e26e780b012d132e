"""COCO: an upright `bbox`, with the oriented box as its polygon. Pips go in a key of their own."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, Field, FiniteFloat, TypeAdapter

from paigow.common.errors import InputError
from paigow.common.text import quote_text
from paigow.datasets.formats.common import (
    UNLABELLED,
    ImportedPicture,
    ImportFolder,
    JsonFile,
    as_posix,
    assign_pips,
    box_from_outline,
    box_from_rectangle,
    copy_picture,
    guess_split,
    upright_bounds,
    write_json,
)
from paigow.datasets.store.annotations import (
    CLASSES,
    MAX_PIPS,
    Labeller,
    PipMark,
    TileMark,
    parse_class_name,
)
from paigow.datasets.store.dataset import Picture
from paigow.vision.geometry.boxes import Box


class _Attributes(BaseModel):
    """CVAT's."""

    rotation: FiniteFloat = 0
    occluded: bool = False


class _Annotation(BaseModel):
    image_id: int | str
    category_id: int | str
    bbox: tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat]
    segmentation: list[list[FiniteFloat]] | dict[str, Any] | None = None
    attributes: _Attributes = _Attributes()
    by: Labeller = "person"
    pips: Annotated[list[PipMark], Field(max_length=MAX_PIPS)] = []

    def box(self) -> Box:
        polygons = self.segmentation if isinstance(self.segmentation, list) else []
        if self.attributes.rotation or not any(polygons):
            return box_from_rectangle(*self.bbox, self.attributes.rotation)
        if any(len(polygon) % 2 for polygon in polygons):
            raise InputError("a polygon has an odd count of numbers")
        return box_from_outline(np.concatenate(polygons).reshape(-1, 2))


class _Image(BaseModel):
    id: int | str
    file_name: str
    width: int
    height: int


class _Category(BaseModel):
    id: int | str
    name: str


class _Coco(BaseModel):
    images: list[_Image]
    categories: list[_Category]
    annotations: list[_Annotation] = []


def write(pictures: Iterable[Picture], out: Path) -> None:
    images, annotations, count = defaultdict(list), defaultdict(list), 0
    for picture in pictures:
        if picture.status == "unlabelled":
            copy_picture(picture, out / UNLABELLED)
            continue
        file, (width, height) = (
            copy_picture(picture, out / "images" / picture.split),
            picture.size_wh,
        )
        images[picture.split].append(
            {"id": picture.number, "file_name": file, "width": width, "height": height}
        )
        for mark in picture.tiles:
            annotations[picture.split].append(
                {"id": (count := count + 1), **_written(picture, mark)}
            )
    categories = [{"id": n, "name": name, "supercategory": ""} for n, name in enumerate(CLASSES, 1)]
    for split in images:
        content = {"info": {}, "licenses": [], "categories": categories, "images": images[split]}
        path = out / "annotations" / f"instances_{split}.json"
        write_json(path, content | {"annotations": annotations[split]})


def _written(picture: Picture, mark: TileMark) -> dict[str, object]:
    start, end = upright_bounds(mark.box, picture.size_wh)
    return {
        "image_id": picture.number,
        "category_id": CLASSES.index(mark.face) + 1,
        "bbox": np.round([*start, *(end - start)], 2).tolist(),
        "segmentation": [mark.box.corners().round(2).ravel().tolist()],
        "area": round(mark.box.area, 2),
        "iscrowd": 0,
        "attributes": {"occluded": mark.covered},
        "by": mark.by,
        "pips": [pip.model_dump() for pip in mark.pips],
    }


def read(files: ImportFolder, path: Path) -> Iterator[ImportedPicture]:
    file = JsonFile(path, TypeAdapter(_Coco))
    coco, split = file.content, guess_split(path.relative_to(files.root))
    places = {str(category.id): place for place, category in enumerate(coco.categories)}
    tiles: dict[str, list[TileMark]] = {str(image.id): [] for image in coco.images}
    if len(tiles) < len(coco.images) or len(places) < len(coco.categories):
        raise InputError(f"{path}: two pictures, or two categories, have one id")
    for place, each in enumerate(coco.annotations):
        with file.at("annotations", place):
            if str(each.category_id) not in places:
                raise InputError(
                    f"unknown class {quote_text(each.category_id)}: no category has that id"
                )
            if str(each.image_id) not in tiles:
                raise InputError(f"no picture has the id {quote_text(each.image_id)}")
        # Only when it is used, since some tools list a parent category too.
        with file.at("categories", category := places[str(each.category_id)], "name"):
            face = parse_class_name(coco.categories[category].name)
        with file.at("annotations", place):
            details = {"covered": each.attributes.occluded, "by": each.by, "pips": each.pips}
            tiles[str(each.image_id)].append(TileMark.from_box(face, each.box(), **details))
    for place, image in enumerate(coco.images):
        with file.at("images", place):
            marks = assign_pips(tiles[str(image.id)], [])
            found = files.find_picture(image.file_name, path, split)
        name, size_wh = as_posix(image.file_name).stem, (image.width, image.height)
        yield ImportedPicture(str(path), name, found, size_wh, "confirmed", marks, split)
