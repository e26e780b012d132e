"""What the formats share: an entry as read, boxes as tools state them, and faults with a line."""

import json
import math
import os
import re
import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any, Generic, TypeVar

import cv2
import numpy as np
from pydantic import TypeAdapter, ValidationError

from paigow.common.errors import InputError
from paigow.common.files import read_text
from paigow.common.text import normalize_text, parse_choice, quote_text
from paigow.datasets.store.annotations import (
    MAX_PIPS,
    MAX_TILES,
    PipMark,
    Split,
    Status,
    TileMark,
)
from paigow.datasets.store.dataset import Picture
from paigow.vision.arrays import Floats
from paigow.vision.geometry.boxes import Box
from paigow.vision.sources.folder import PICTURE_SUFFIXES

MAX_LABEL_MEGABYTES = 200
UNLABELLED = "unlabelled"  # a folder, where a format would take them for pictures with no tiles
PIP_CLASSES = ("pip", "red-pip")
_USUAL_PIP_WIDTHS, _LEAST_PIP_WIDTHS = 0.16, 0.05  # radii
_GAP = re.compile(r"[\s,:]*")

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class ImportedPicture:
    where: str  # its file and line
    name: str
    image: Path | None  # None if only labels came
    size_wh: tuple[int, int] | None  # as the labels state it
    status: Status
    tiles: Sequence[TileMark]
    split: Split | None = None
    states_labeller: bool = False  # its format tells a model's labels from a person's


class ImportFolder:
    """Those under an import's folder. Labels cannot name any other."""

    def __init__(self, root: Path, only: Path | None = None) -> None:
        self.root, self._only, inside = root, only, root.resolve()
        self.paths: list[Path] = []
        for folder, folders, names in os.walk(root):
            folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
            found = (Path(folder, name) for name in sorted(names) if not name.startswith("."))
            self.paths += [path for path in found if path.resolve().is_relative_to(inside)]
        self.pictures = [path for path in self.paths if path.suffix.lower() in PICTURE_SUFFIXES]
        self._by_name = defaultdict(list)
        for path in self.pictures:
            self._by_name[normalize_text(path.name)].append(path)

    def label_files(self, *suffixes: str) -> list[Path]:
        paths = [self._only] if self._only else self.paths
        return [path for path in paths if path.suffix.lower() in suffixes]

    def find_picture(self, named: str, beside: Path, split: Split | None) -> Path | None:
        """Of several with its name, the one that its path, the labels' place or the split tells."""
        wanted = as_posix(named)
        found = self._by_name.get(normalize_text(wanted.name), [])
        for fits in (
            lambda path: path.parts[-len(wanted.parts) :] == wanted.parts,
            lambda path: path.is_relative_to(beside.parent),
            lambda path: guess_split(path.relative_to(self.root).parent) == split,
        ):
            found = list(filter(fits, found)) or found
        if len(found) > 1:
            raise InputError(f"{len(found)} pictures are named {quote_text(named)}")
        return found[0] if found else None


def as_posix(named: str) -> PurePosixPath:
    return PurePosixPath(named.replace("\\", "/"))


def guess_split(place: object) -> Split | None:
    words = set(re.split(r"[^a-z]+", normalize_text(str(place))))
    if words & {"val", "valid", "validation", "test"}:
        return "val"
    return "train" if "train" in words else None


def copy_picture(picture: Picture, folder: Path) -> str:
    folder.mkdir(parents=True, exist_ok=True)
    if not picture.path.is_file():
        raise InputError(f"{picture.path} is missing. Discard {picture.name} on the review page")
    return Path(shutil.copyfile(picture.path, folder / f"{picture.name}.jpg")).name


def box_from_rectangle(left: float, top: float, across: float, down: float, degrees: float) -> Box:
    """Clockwise, as CVAT turns it."""
    if min(across, down) <= 0:
        raise InputError("a box has no size")
    return Box.long_side_first(
        left + across / 2, top + down / 2, across, down, math.radians(degrees)
    )


def box_from_outline(points_px: Floats) -> Box:
    """Four corners give the box that they stand for, and any other outline the least box."""
    if len(points_px) < 3 or not (np.abs(points_px) <= 1e6).all():
        raise InputError("an outline needs three points or more, near the picture")
    outline = points_px.astype(np.float32)
    (x, y), sides, degrees = cv2.minAreaRect(outline)
    if len(outline) == 4 and cv2.isContourConvex(outline) and min(sides) > 0.1:
        return Box.from_corners(points_px)
    return Box.long_side_first(x, y, sides[0], sides[1], math.radians(degrees))


def upright_bounds(box: Box, size_wh: tuple[int, int]) -> Floats:
    """Its top left and bottom right, within the picture."""
    corners = box.corners()
    bounds: Floats = np.clip([corners.min(0), corners.max(0)], 0, size_wh)
    return bounds


def make_pip_mark(label: str, x: float, y: float, radius: float) -> PipMark:
    is_red = parse_choice(label, PIP_CLASSES, "unknown class of pip") == "red-pip"
    if not max(abs(x), abs(y), radius) <= 1e6:
        raise InputError("a pip lies far outside any picture")
    return PipMark(x=x, y=y, radius=max(radius, 0.1), red=is_red)


def assign_pips(tiles: Sequence[TileMark], pips: Sequence[PipMark]) -> list[TileMark]:
    """Each pip goes to the tile that it lies in, or else is nearest to."""
    if len(tiles) > MAX_TILES or len(pips) > MAX_PIPS * len(tiles):
        raise InputError(f"a picture may have {MAX_TILES} tiles, and pips only on them")
    boxes, own = [tile.box for tile in tiles], defaultdict(list)
    centres = np.array([(pip.x, pip.y) for pip in pips]).reshape(-1, 2)
    reaches = np.array([np.abs(box.to_shares(centres)).max(1) for box in boxes])
    for pip, place in zip(pips, reaches.argmin(0).tolist() if pips else (), strict=True):
        # Some tools mark only a point.
        if pip.radius < _LEAST_PIP_WIDTHS * boxes[place].width:
            pip = pip.model_copy(update={"radius": _USUAL_PIP_WIDTHS * boxes[place].width})
        own[place].append(pip)
    if any(len(each) > MAX_PIPS for each in own.values()):
        raise InputError(f"a tile has over {MAX_PIPS} pips")
    return [
        tile.model_copy(update={"pips": tuple(own[place])}) if own[place] else tile
        for place, tile in enumerate(tiles)
    ]


def write_json(path: Path, content: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content, indent=1), "utf-8")


class JsonFile(Generic[T]):
    def __init__(self, path: Path, shape: TypeAdapter[T]) -> None:
        self.path, self._text = path, read_text(path, MAX_LABEL_MEGABYTES)
        try:
            self.content = shape.validate_python(json.loads(self._text))
        except ValidationError as error:
            fault = error.errors()[0]
            key = next((part for part in fault["loc"][::-1] if isinstance(part, str)), "the file")
            cause = fault.get("ctx", {}).get("error") or f"{key}: {fault['msg'].lower()}"
            raise InputError(f"{path}, line {self._line(fault['loc'])}: {cause}") from None
        except (ValueError, RecursionError) as error:
            line, cause = getattr(error, "lineno", 1), getattr(error, "msg", "too deep or long")
            raise InputError(f"{path}, line {line}: not JSON: {cause}") from None

    @contextmanager
    def at(self, *keys: str | int) -> Iterator[None]:
        """Blames the line on which this part of the file begins."""
        try:
            yield
        except InputError as error:
            raise InputError(f"{self.path}, line {self._line(keys)}: {error}") from None

    def _line(self, keys: Sequence[str | int]) -> int:
        text, decoder = self._text, json.JSONDecoder()

        def skip(at: int) -> int:
            return gap.end() if (gap := _GAP.match(text, at)) else at

        def members(at: int) -> Iterator[tuple[Any, int]]:
            is_object, at, nth = text[at] == "{", skip(at + 1), 0
            while text[at] not in "]}":
                key, at = decoder.raw_decode(text, at) if is_object else (nth, at)
                yield key, (at := skip(at))
                at, nth = skip(decoder.raw_decode(text, at)[1]), nth + 1

        at = skip(0)
        for wanted in keys:
            if text[at] in "[{":
                at = next((start for key, start in members(at) if key == wanted), at)
        return text.count("\n", 0, at) + 1
