"""COCO: an upright `bbox`, with the oriented box as its polygon. Pips go in a key of their own."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import BaseModel, Field, FiniteFloat, TypeAdapter

from paigow.common.errors import InputError
from paigow.common.json_types import JsonObject
from paigow.common.text import quote_text
from paigow.datasets.formats.common import (
    UNLABELLED,
    ImportedPicture,
    ImportFolder,
    as_posix,
    copy_picture,
    guess_split,
)
from paigow.datasets.formats.json_file import JsonFile, write_json
from paigow.datasets.formats.shapes import (
    assign_pips,
    box_from_outline,
    box_from_rectangle,
    upright_bounds,
)
from paigow.datasets.store.annotations import (
    CLASSES,
    MAX_PIPS,
    Labeller,
    PipMark,
    Split,
    TileMark,
    parse_class_name,
)
from paigow.datasets.store.dataset import Picture
from paigow.vision.geometry.boxes import Box


class _Attributes(BaseModel):
    """What CVAT adds to an annotation."""

    rotation: FiniteFloat = 0
    occluded: bool = False


class _Annotation(BaseModel):
    image_id: int | str
    category_id: int | str
    bbox: tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat]
    segmentation: list[list[FiniteFloat]] | dict[str, object] | None = None
    attributes: _Attributes = _Attributes()
    by: Labeller = "person"
    pips: Annotated[list[PipMark], Field(max_length=MAX_PIPS)] = []

    def box(self) -> Box:
        """Return the polygon's box, unless there is no polygon, or CVAT has turned the `bbox`."""
        polygons = self.segmentation if isinstance(self.segmentation, list) else []
        if self.attributes.rotation or not any(polygons):
            left, top, width, height = self.bbox
            return box_from_rectangle(left, top, width, height, self.attributes.rotation)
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
    """Write `images/SPLIT/` and `annotations/instances_SPLIT.json`."""
    images: dict[Split, list[JsonObject]] = defaultdict(list)
    annotations: dict[Split, list[JsonObject]] = defaultdict(list)
    annotation_ids = count(1)
    for picture in pictures:
        if picture.status == "unlabelled":
            copy_picture(picture, out / UNLABELLED)
            continue
        file_name = copy_picture(picture, out / "images" / picture.split)
        width, height = picture.size_wh
        image = {"id": picture.number, "file_name": file_name, "width": width, "height": height}
        images[picture.split].append(image)
        for mark in picture.tiles:
            annotations[picture.split].append(_make_annotation(next(annotation_ids), picture, mark))
    categories = [
        {"id": number, "name": name, "supercategory": ""}
        for number, name in enumerate(CLASSES, start=1)
    ]
    for split in images:
        content = {
            "info": {},
            "licenses": [],
            "categories": categories,
            "images": images[split],
            "annotations": annotations[split],
        }
        write_json(out / "annotations" / f"instances_{split}.json", content)


def _make_annotation(annotation_id: int, picture: Picture, mark: TileMark) -> JsonObject:
    top_left, bottom_right = upright_bounds(mark.box, picture.size_wh)
    bbox = np.concatenate([top_left, bottom_right - top_left])
    return {
        "id": annotation_id,
        "image_id": picture.number,
        "category_id": CLASSES.index(mark.face) + 1,
        "bbox": bbox.round(2).tolist(),
        "segmentation": [mark.box.corners().round(2).ravel().tolist()],
        "area": round(mark.box.area, 2),
        "iscrowd": 0,
        "attributes": {"occluded": mark.covered},
        "by": mark.by,
        "pips": [pip.model_dump() for pip in mark.pips],
    }


def read(files: ImportFolder, path: Path) -> Iterator[ImportedPicture]:
    """Yield the pictures of one COCO file."""
    file = JsonFile(path, TypeAdapter(_Coco))
    split = guess_split(path.relative_to(files.root))
    tiles_by_image = _read_tiles(file)
    for index, image in enumerate(file.content.images):
        with file.at("images", index):
            tiles = assign_pips(tiles_by_image[str(image.id)], [])
            found = files.find_picture(image.file_name, path, split)
        name = as_posix(image.file_name).stem
        size_wh = image.width, image.height
        yield ImportedPicture(str(path), name, found, size_wh, "confirmed", tiles, split)


def _read_tiles(file: JsonFile[_Coco]) -> dict[str, list[TileMark]]:
    """Return each picture's tiles, by its id."""
    coco = file.content
    category_indexes = {str(category.id): index for index, category in enumerate(coco.categories)}
    tiles_by_image: dict[str, list[TileMark]] = {str(image.id): [] for image in coco.images}
    if len(tiles_by_image) < len(coco.images) or len(category_indexes) < len(coco.categories):
        raise InputError(f"{file.path}: two pictures, or two categories, have one id")
    for index, annotation in enumerate(coco.annotations):
        category_id = str(annotation.category_id)
        image_id = str(annotation.image_id)
        with file.at("annotations", index):
            if category_id not in category_indexes:
                raise InputError(
                    f"unknown class {quote_text(category_id)}: no category has that id"
                )
            if image_id not in tiles_by_image:
                raise InputError(f"no picture has the id {quote_text(image_id)}")
        # A category is checked only when it is used, since some tools list a parent category too.
        category_index = category_indexes[category_id]
        with file.at("categories", category_index, "name"):
            face = parse_class_name(coco.categories[category_index].name)
        with file.at("annotations", index):
            tile = TileMark.from_box(
                face,
                annotation.box(),
                covered=annotation.attributes.occluded,
                by=annotation.by,
                pips=annotation.pips,
            )
        tiles_by_image[image_id].append(tile)
    return tiles_by_image
