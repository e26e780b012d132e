"""Ultralytics YOLO: a text file a picture, with boxes or oriented boxes in shares of it."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import yaml

from paigow.common.errors import InputError, prefix_errors
from paigow.common.files import read_text
from paigow.common.text import normalize_text, parse_int, quote_text
from paigow.datasets.formats.common import (
    UNLABELLED,
    ImportedPicture,
    ImportFolder,
    assign_pips,
    box_from_outline,
    box_from_rectangle,
    copy_picture,
    guess_split,
    upright_bounds,
)
from paigow.datasets.store.annotations import CLASSES, TileMark, parse_class_name
from paigow.datasets.store.dataset import Picture
from paigow.vision.geometry.boxes import Box
from paigow.vision.sources.images import load_image

_NAME_LISTS = ("classes.txt", "obj.names")
_LEAST_KEPT = 0.2  # of a box that is cut down to the picture
# Where a box may stay put while it shrinks, and whether its width and its length then do.
_SHRINKINGS = [
    *(((0, end), (0, 1)) for end in (-0.5, 0.5)),
    *(((side, 0), (1, 0)) for side in (-0.5, 0.5)),
    *(((side, end), (1, 1)) for side in (-0.5, 0, 0.5) for end in (-0.5, 0, 0.5)),
]


def write(pictures: Iterable[Picture], out: Path, *, oriented: bool) -> None:
    splits = set()
    for picture in pictures:
        if picture.status == "unlabelled":
            copy_picture(picture, out / UNLABELLED)
            continue
        copy_picture(picture, out / "images" / picture.split)
        splits.add(picture.split)
        lines = (_line(mark, picture.size_wh, oriented) for mark in picture.tiles)
        (folder := out / "labels" / picture.split).mkdir(parents=True, exist_ok=True)
        (folder / f"{picture.name}.txt").write_text("".join(lines))
    # Both are required. With no `path`, they are found from this file wherever it is moved.
    train, val = (f"images/{pick(splits, default='train')}" for pick in (min, max))
    settings = {"train": train, "val": val, "names": dict(enumerate(CLASSES))}
    (out / "data.yaml").write_text(yaml.safe_dump(settings, sort_keys=False))


def _line(mark: TileMark, size_wh: tuple[int, int], oriented: bool) -> str:
    if (box := clip_to_picture(mark.box, size_wh)) is None:
        return ""
    start, end = upright_bounds(mark.box, size_wh)
    points = box.corners() if oriented else np.array([(start + end) / 2, end - start])
    shares = np.clip(points / size_wh, 0, 1).ravel()
    return " ".join([str(CLASSES.index(mark.face)), *(f"{share:.6f}" for share in shares)]) + "\n"


def clip_to_picture(box: Box, size_wh: tuple[int, int]) -> Box | None:
    """Cut down along its own sides, since moving one corner in would bend it."""
    corners, fitting = box.corners(), []
    if (corners >= 0).all() and (corners <= size_wh).all():
        return box
    for anchor, shrinks in _SHRINKINGS:
        for kept in np.arange(0.99, _LEAST_KEPT, -0.01):
            scales = np.where(shrinks, kept, 1)
            x, y = box.to_picture(np.multiply(anchor, 1 - scales)).tolist()
            cut = replace(box, x=x, y=y, width=box.width * scales[0], length=box.length * scales[1])
            if ((corners := cut.corners()) >= 0).all() and (corners <= size_wh).all():
                fitting.append(cut)
                break
    largest = max(fitting, key=lambda each: each.area, default=None)
    return largest if largest and largest.area >= _LEAST_KEPT * box.area else None


def find_class_lists(files: ImportFolder) -> list[Path]:
    lists = [
        path for path in files.label_files(".txt", ".names") if path.name.lower() in _NAME_LISTS
    ]
    return sorted(files.label_files(".yaml", ".yml"), key=lambda path: path.stem != "data") + lists


def read(files: ImportFolder) -> Iterator[ImportedPicture]:
    names = _names(find_class_lists(files)[0])
    texts = {_key(path, files): path for path in files.paths if path.suffix.lower() == ".txt"}
    pictures = [(path, texts.get(_key(path, files))) for path in files.pictures]
    for path in set(texts.values()) - {labels for _, labels in pictures}:
        if "labels" in path.relative_to(files.root).parts and path.name.lower() not in _NAME_LISTS:
            raise InputError(f"{path}: there is no picture for it")
    for path, labels in pictures:
        split = guess_split(path.relative_to(files.root).parent)
        if labels is None:
            yield ImportedPicture(str(path), path.stem, path, None, "unlabelled", (), split)
            continue
        height, width = load_image(path).shape[:2]
        tiles = []
        for number, line in enumerate(read_text(labels, 1, may_be_empty=True).split("\n"), start=1):
            with prefix_errors(f"{labels}, line {number}"):
                tiles += (
                    [_mark(normalize_text(line).split(), names, (width, height))]
                    if line.strip()
                    else []
                )
        with prefix_errors(labels):
            yield ImportedPicture(
                str(labels), path.stem, path, None, "confirmed", assign_pips(tiles, []), split
            )


def _key(path: Path, files: ImportFolder) -> tuple[str, ...]:
    """The same for a picture and its labels."""
    parts = map(normalize_text, path.relative_to(files.root).with_suffix("").parts)
    return tuple("images" if part == "labels" else part for part in parts)


def _names(path: Path) -> dict[int, str]:
    text = read_text(path, 1)
    if path.suffix.lower() in (".txt", ".names"):
        listed = [
            (n, str(n - 1), name) for n, name in enumerate(text.rstrip().split("\n"), start=1)
        ]
    else:
        listed = _listed_in_yaml(path, text)
    names = {}
    for line, number, name in listed:
        with prefix_errors(f"{path}, line {line}"):
            names[parse_int(number, 0, 9999, "a class's number")] = parse_class_name(name)
    return names


def _listed_in_yaml(path: Path, text: str) -> list[tuple[int, str, str]]:
    """Read as plain text, since YAML would take 6:5 for a number. Nothing in it is run."""
    try:
        root = yaml.compose(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        line = getattr(getattr(error, "problem_mark", None), "line", 0) + 1
        raise InputError(f"{path}, line {line}: not YAML") from None
    settings = root.value if isinstance(root, yaml.MappingNode) else []
    names = next((node for key, node in settings if key.value == "names"), None)
    pairs = []
    if isinstance(names, yaml.MappingNode):
        pairs = [(key.value, node) for key, node in names.value]
    elif isinstance(names, yaml.SequenceNode):
        pairs = [(str(number), node) for number, node in enumerate(names.value)]
    if not pairs or not all(type(key) is type(node.value) is str for key, node in pairs):
        raise InputError(f"{path}: it has no list of `names`")
    return [(node.start_mark.line + 1, key, node.value) for key, node in pairs]


def _mark(words: list[str], names: dict[int, str], size_wh: tuple[int, int]) -> TileMark:
    try:
        number, *values = map(float, words)
    except ValueError:
        raise InputError(f"expected numbers, not {quote_text(' '.join(words))}") from None
    if len(values) not in (4, 8):
        raise InputError(f"a class and then 4 or 8 numbers were expected, not {len(values)}")
    if number not in names:
        raise InputError(f"unknown class {quote_text(words[0])}: the list has {len(names)} names")
    if not all(math.isfinite(value) and -0.5 <= value <= 1.5 for value in values):
        raise InputError("places are shares of the picture, from 0 to 1")
    points = np.reshape(values, (-1, 2)) * size_wh
    if len(points) == 4:
        return TileMark.from_box(names[int(number)], box_from_outline(points))
    (x, y), (across, down) = points.tolist()
    box = box_from_rectangle(x - across / 2, y - down / 2, across, down, 0)
    return TileMark.from_box(names[int(number)], box)
