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
    copy_picture,
    guess_split,
)
from paigow.datasets.formats.shapes import (
    assign_pips,
    box_from_outline,
    box_from_rectangle,
    upright_bounds,
)
from paigow.datasets.store.annotations import CLASSES, TileMark, parse_class_name
from paigow.datasets.store.dataset import Picture
from paigow.vision.geometry.boxes import Box
from paigow.vision.sources.images import load_image

_CLASS_LIST_NAMES = ("classes.txt", "obj.names")
_MIN_KEPT_SHARE = 0.2  # of a box that is cut down to the picture
# The ways to shrink a box: the point that stays put, in shares across and along it from its
# centre, and whether its width and its length shrink.
_SHRINKINGS = (
    [((0, end), (False, True)) for end in (-0.5, 0.5)]
    + [((side, 0), (True, False)) for side in (-0.5, 0.5)]
    + [((side, end), (True, True)) for side in (-0.5, 0, 0.5) for end in (-0.5, 0, 0.5)]
)


def write(pictures: Iterable[Picture], out: Path, *, oriented: bool) -> None:
    """Write `images/SPLIT/`, `labels/SPLIT/` and `data.yaml`."""
    splits = set()
    for picture in pictures:
        if picture.status == "unlabelled":
            copy_picture(picture, out / UNLABELLED)
            continue
        copy_picture(picture, out / "images" / picture.split)
        splits.add(picture.split)
        folder = out / "labels" / picture.split
        folder.mkdir(parents=True, exist_ok=True)
        lines = [_format_line(mark, picture.size_wh, oriented) for mark in picture.tiles]
        (folder / f"{picture.name}.txt").write_text("".join(lines))
    # Both splits are required, so one stands in for the other if need be.
    # With no `path`, they are found from this file wherever it is moved.
    settings = {
        "train": "images/val" if splits == {"val"} else "images/train",
        "val": "images/val" if "val" in splits else "images/train",
        "names": dict(enumerate(CLASSES)),
    }
    (out / "data.yaml").write_text(yaml.safe_dump(settings, sort_keys=False))


def _format_line(mark: TileMark, size_wh: tuple[int, int], oriented: bool) -> str:
    """Return the tile's line, or "" if too little of it is in the picture."""
    box = clip_to_picture(mark.box, size_wh)
    if box is None:
        return ""
    if oriented:
        points_px = box.corners()
    else:
        top_left, bottom_right = upright_bounds(mark.box, size_wh)
        points_px = np.array([(top_left + bottom_right) / 2, bottom_right - top_left])
    shares = np.clip(points_px / size_wh, 0, 1).ravel()
    numbers = " ".join(f"{share:.6f}" for share in shares)
    return f"{CLASSES.index(mark.face)} {numbers}\n"


def clip_to_picture(box: Box, size_wh: tuple[int, int]) -> Box | None:
    """Return the largest part of the box that fits the picture, or None if too little does.

    It is cut down along its own sides, since moving one corner in would bend it.
    """
    if _fits(box, size_wh):
        return box
    fitting = []
    for anchor, shrinks in _SHRINKINGS:
        for kept_share in np.arange(0.99, _MIN_KEPT_SHARE, -0.01):
            scales = np.where(shrinks, kept_share, 1)
            x, y = box.to_picture(np.multiply(anchor, 1 - scales)).tolist()
            cut = replace(box, x=x, y=y, width=box.width * scales[0], length=box.length * scales[1])
            if _fits(cut, size_wh):
                fitting.append(cut)
                break
    largest = max(fitting, key=lambda cut: cut.area, default=None)
    if largest and largest.area >= _MIN_KEPT_SHARE * box.area:
        return largest
    return None


def _fits(box: Box, size_wh: tuple[int, int]) -> bool:
    corners = box.corners()
    return bool((corners >= 0).all() and (corners <= size_wh).all())


def find_class_lists(files: ImportFolder) -> list[Path]:
    """Return the files that may name the classes, the likeliest first."""
    settings = sorted(files.label_files(".yaml", ".yml"), key=lambda path: path.stem != "data")
    texts = files.label_files(".txt", ".names")
    return settings + [path for path in texts if path.name.lower() in _CLASS_LIST_NAMES]


def read(files: ImportFolder) -> Iterator[ImportedPicture]:
    """Yield every picture in the folder. One with no text file is unlabelled."""
    classes = _read_classes(find_class_lists(files)[0])
    for path, label_file in _pair_pictures_with_labels(files):
        split = guess_split(path.relative_to(files.root).parent)
        if label_file is None:
            yield ImportedPicture(str(path), path.stem, path, None, "unlabelled", (), split)
            continue
        height, width = load_image(path).shape[:2]
        tiles = _read_tiles(label_file, classes, (width, height))
        yield ImportedPicture(str(label_file), path.stem, path, None, "confirmed", tiles, split)


def _pair_pictures_with_labels(files: ImportFolder) -> list[tuple[Path, Path | None]]:
    texts = {
        _pairing_key(path, files): path for path in files.paths if path.suffix.lower() == ".txt"
    }
    pairs = [(path, texts.get(_pairing_key(path, files))) for path in files.pictures]
    unpaired = set(texts.values()) - {label_file for _, label_file in pairs}
    for path in unpaired:
        is_under_labels = "labels" in path.relative_to(files.root).parts
        if is_under_labels and path.name.lower() not in _CLASS_LIST_NAMES:
            raise InputError(f"{path}: there is no picture for it")
    return pairs


def _pairing_key(path: Path, files: ImportFolder) -> tuple[str, ...]:
    """Return a key that is the same for a picture and for its labels."""
    parts = map(normalize_text, path.relative_to(files.root).with_suffix("").parts)
    return tuple("images" if part == "labels" else part for part in parts)


def _read_classes(path: Path) -> dict[int, str]:
    """Return our name for each of the file's classes, by its number."""
    text = read_text(path, 1)
    if path.suffix.lower() in (".txt", ".names"):
        names = text.rstrip().split("\n")
        listed = [(index + 1, str(index), name) for index, name in enumerate(names)]
    else:
        listed = _list_yaml_classes(path, text)
    classes = {}
    for line, number_text, name in listed:
        with prefix_errors(f"{path}, line {line}"):
            face = parse_class_name(name)
            number = parse_int(number_text, 0, 9999, "a class's number")
        classes[number] = face
    return classes


def _list_yaml_classes(path: Path, text: str) -> list[tuple[int, str, str]]:
    """Return each class's line, number and name.

    They are read as plain text, since YAML would take 6:5 for a number. Nothing in it is run.
    """
    try:
        root = yaml.compose(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        position = getattr(error, "problem_mark", None)
        line = getattr(position, "line", 0) + 1
        raise InputError(f"{path}, line {line}: not YAML") from None
    settings = root.value if isinstance(root, yaml.MappingNode) else []
    names = next((node for key, node in settings if key.value == "names"), None)
    pairs = []
    if isinstance(names, yaml.MappingNode):
        pairs = [(key.value, node) for key, node in names.value]
    elif isinstance(names, yaml.SequenceNode):
        pairs = [(str(number), node) for number, node in enumerate(names.value)]
    are_texts = all(isinstance(key, str) and isinstance(node.value, str) for key, node in pairs)
    if not pairs or not are_texts:
        raise InputError(f"{path}: it has no list of `names`")
    return [(node.start_mark.line + 1, key, node.value) for key, node in pairs]


def _read_tiles(path: Path, classes: dict[int, str], size_wh: tuple[int, int]) -> list[TileMark]:
    tiles = []
    for number, line in enumerate(read_text(path, 1, may_be_empty=True).split("\n"), start=1):
        if line.strip():
            with prefix_errors(f"{path}, line {number}"):
                tiles.append(_parse_line(line, classes, size_wh))
    with prefix_errors(path):
        return assign_pips(tiles, [])


def _parse_line(line: str, classes: dict[int, str], size_wh: tuple[int, int]) -> TileMark:
    words = normalize_text(line).split()
    try:
        number, *values = map(float, words)
    except ValueError:
        raise InputError(f"expected numbers, not {quote_text(' '.join(words))}") from None
    if len(values) not in (4, 8):
        raise InputError(f"a class and then 4 or 8 numbers were expected, not {len(values)}")
    if number not in classes:
        raise InputError(f"unknown class {quote_text(words[0])}: the list has {len(classes)} names")
    if not all(math.isfinite(value) and -0.5 <= value <= 1.5 for value in values):
        raise InputError("places are shares of the picture, from 0 to 1")
    points_px = np.reshape(values, (-1, 2)) * size_wh
    if len(points_px) == 4:
        box = box_from_outline(points_px)
    else:
        (x, y), (across, down) = points_px.tolist()
        box = box_from_rectangle(x - across / 2, y - down / 2, across, down, 0)
    return TileMark.from_box(classes[int(number)], box)
