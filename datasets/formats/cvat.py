"""CVAT for images 1.1: boxes in pixels, turned clockwise about their centres. Pips are ellipses."""

import math
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
from lxml import etree
from lxml.etree import SubElement, _Element

from paigow.common.errors import InputError, prefix_errors
from paigow.common.files import read_text
from paigow.common.text import normalize_text, parse_choice, quote_text
from paigow.datasets.formats.common import (
    MAX_LABEL_MEGABYTES,
    ImportedPicture,
    ImportFolder,
    as_posix,
    copy_picture,
    guess_split,
)
from paigow.datasets.formats.shapes import (
    PIP_CLASSES,
    assign_pips,
    box_from_outline,
    box_from_rectangle,
    make_pip_mark,
)
from paigow.datasets.store.annotations import CLASSES, TRUSTED, PipMark, TileMark
from paigow.datasets.store.dataset import Picture
from paigow.vision.geometry.boxes import Box

# CVAT cannot otherwise tell a picture with no tiles from one that nobody has labelled.
_NO_TILES = "no-tiles"
_LABELS = {"rectangle": CLASSES, "ellipse": PIP_CLASSES, "tag": (_NO_TILES,)}


def write(pictures: Iterable[Picture], out: Path) -> None:
    """Write `images/` and `annotations.xml`."""
    # CVAT numbers a task's frames in the order of their names.
    frames = sorted(pictures, key=lambda picture: f"{picture.name}.jpg")
    root = etree.Element("annotations")
    SubElement(root, "version").text = "1.1"
    _add_task(SubElement(root, "meta"), len(frames))
    for number, picture in enumerate(frames):
        name = copy_picture(picture, out / "images")
        width, height = picture.size_wh
        # Only a project's images have a `subset`. Datumaro drops a task's that state one.
        attributes = {"id": str(number), "name": name, "width": str(width), "height": str(height)}
        image = SubElement(root, "image", attributes)
        for mark in picture.tiles:
            _add_tile(image, mark)
        if picture.status in TRUSTED and not picture.tiles:
            SubElement(image, "tag", label=_NO_TILES, source="manual")
    xml = etree.tostring(root, encoding="utf-8", xml_declaration=True, pretty_print=True)
    (out / "annotations.xml").write_bytes(xml)


def _add_task(meta: _Element, frame_count: int) -> None:
    task = SubElement(meta, "task")
    SubElement(task, "name").text = "paigow"
    SubElement(task, "mode").text = "annotation"
    labels = SubElement(task, "labels")
    for kind, names in _LABELS.items():
        for name in names:
            label = SubElement(labels, "label")
            SubElement(label, "name").text = name
            SubElement(label, "type").text = kind
            SubElement(label, "attributes")
    SubElement(task, "size").text = str(frame_count)


def _add_tile(image: _Element, mark: TileMark) -> None:
    source = "manual" if mark.by == "person" else "auto"

    def add_shape(kind: str, label: str, **numbers: float) -> _Element:
        attributes = {"label": label, "source": source, "occluded": "0"}
        attributes |= {key: f"{value:.2f}" for key, value in numbers.items()}
        return SubElement(image, kind, attributes)

    box = mark.box
    tile = add_shape(
        "box",
        mark.face,
        xtl=box.x - box.length / 2,
        ytl=box.y - box.width / 2,
        xbr=box.x + box.length / 2,
        ybr=box.y + box.width / 2,
        rotation=math.degrees(box.angle),
    )
    tile.set("occluded", str(int(mark.covered)))
    for pip in mark.pips:
        add_shape("ellipse", PIP_CLASSES[pip.red], cx=pip.x, cy=pip.y, rx=pip.radius, ry=pip.radius)


def read(files: ImportFolder, path: Path) -> Iterator[ImportedPicture]:
    """Yield the pictures of one XML file."""
    root = _parse_xml(path)
    track = next(root.iterchildren("track"), None)
    if track is not None:
        where = _locate(path, track)
        raise InputError(f'{where}: these are tracks: export them as "CVAT for images"')
    for image in root.iterchildren("image"):
        yield _read_image(files, path, image)


def _locate(path: Path, element: _Element) -> str:
    return f"{path}, line {element.sourceline}"


def _parse_xml(path: Path) -> _Element:
    text = read_text(path, MAX_LABEL_MEGABYTES)
    if "<!DOCTYPE" in text:
        raise InputError(f"{path}: a DOCTYPE is refused, since its entities can expand without end")
    # The declaration may name an encoding that an editor has since changed.
    text = re.sub(r"^\s*<\?xml[^>]*\?>", "", text, count=1)
    try:
        root = etree.fromstring(text, etree.XMLParser(resolve_entities=False, no_network=True))
    except (etree.XMLSyntaxError, ValueError) as error:
        line = getattr(error, "lineno", 1)
        raise InputError(f"{path}, line {line}: not XML, or cut off") from None
    if root.tag != "annotations":
        raise InputError(f"{path}: not CVAT's XML, which begins with <annotations>")
    return root


def _read_image(files: ImportFolder, path: Path, image: _Element) -> ImportedPicture:
    shapes = []
    for element in image.iterchildren("*"):
        with prefix_errors(_locate(path, element)):
            shapes.append(_read_shape(element))
    tiles = [shape for shape in shapes if isinstance(shape, TileMark)]
    pips = [shape for shape in shapes if isinstance(shape, PipMark)]
    where = _locate(path, image)
    name = image.get("name", "")
    split = guess_split(image.get("subset"))
    with prefix_errors(where):
        tiles = assign_pips(tiles, pips)
        width, height = _read_numbers(image, "width", "height")
        found = files.find_picture(name, path, split)
    return ImportedPicture(
        where=where,
        name=as_posix(name).stem,
        image=found,
        size_wh=(round(width), round(height)),
        status="confirmed" if shapes else "unlabelled",
        tiles=tiles,
        split=split,
        states_labeller=True,
    )


def _read_shape(element: _Element) -> TileMark | PipMark | None:
    """Return a tile or a pip, or None for the tag that says that there are no tiles."""
    label = element.get("label", "")
    if element.tag == "tag":
        parse_choice(label, [_NO_TILES], "unknown tag")
        return None
    if element.tag == "ellipse":
        x, y, radius_x, radius_y = _read_numbers(element, "cx", "cy", "rx", "ry")
        return make_pip_mark(label, x, y, (radius_x + radius_y) / 2)
    box = _read_box(element)
    by = "model" if element.get("source") == "auto" else "person"
    return TileMark.from_box(label, box, covered=element.get("occluded") == "1", by=by)


def _read_box(element: _Element) -> Box:
    if element.tag == "box":
        left, top, right, bottom = _read_numbers(element, "xtl", "ytl", "xbr", "ybr")
        degrees = _parse_number(element.get("rotation") or "0", "rotation")
        return box_from_rectangle(left, top, right - left, bottom - top, degrees)
    if element.tag == "polygon":
        words = re.split("[;,]", element.get("points", ""))
        values = [_parse_number(word, "points") for word in words]
        if len(values) % 2:
            raise InputError("a polygon has an odd count of numbers")
        return box_from_outline(np.reshape(values, (-1, 2)))
    raise InputError(f"a {quote_text(element.tag)} is not read: use boxes, polygons and ellipses")


def _read_numbers(element: _Element, *keys: str) -> list[float]:
    return [_parse_number(element.get(key, ""), key) for key in keys]


def _parse_number(text: str, key: str) -> float:
    with suppress(ValueError):
        number = float(normalize_text(text))
        if math.isfinite(number):
            return number
    raise InputError(f"{key} must be a number, not {quote_text(text)}")
