"""CVAT for images 1.1: boxes in pixels, turned clockwise about their centres. Pips are ellipses."""

import math
import re
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from pathlib import Path

import numpy as np
from lxml import etree
from lxml.etree import SubElement, _Element

from paigow.common.errors import InputError, prefix_errors
from paigow.common.files import read_text
from paigow.common.text import normalize_text, parse_choice, quote_text
from paigow.datasets.formats.common import (
    MAX_LABEL_MEGABYTES,
    PIP_CLASSES,
    ImportedPicture,
    ImportFolder,
    as_posix,
    assign_pips,
    box_from_outline,
    box_from_rectangle,
    copy_picture,
    guess_split,
    make_pip_mark,
)
from paigow.datasets.store.annotations import CLASSES, TRUSTED, PipMark, Status, TileMark
from paigow.datasets.store.dataset import Picture

# CVAT cannot otherwise tell a picture with no tiles from one that nobody has labelled.
_NO_TILES = "no-tiles"
_LABELS = {"rectangle": CLASSES, "ellipse": PIP_CLASSES, "tag": (_NO_TILES,)}


def write(pictures: Iterable[Picture], out: Path) -> None:
    root = etree.Element("annotations")
    SubElement(root, "version").text = "1.1"
    task = SubElement(SubElement(root, "meta"), "task")
    SubElement(task, "name").text, SubElement(task, "mode").text = "paigow", "annotation"
    labels = SubElement(task, "labels")
    for kind, name in ((kind, name) for kind, names in _LABELS.items() for name in names):
        label = SubElement(labels, "label")
        SubElement(label, "name").text, SubElement(label, "type").text = name, kind
        SubElement(label, "attributes")
    # CVAT numbers a task's frames in the order of their names.
    for frame, picture in enumerate(sorted(pictures, key=lambda each: f"{each.name}.jpg")):
        name, (width, height) = copy_picture(picture, out / "images"), picture.size_wh
        # Only a project's images have a `subset`. Datumaro drops a task's that state one.
        size = {"width": str(width), "height": str(height)}
        image = SubElement(root, "image", {"id": str(frame), "name": name, **size})
        for mark in picture.tiles:
            _write_tile(image, mark)
        if picture.status in TRUSTED and not picture.tiles:
            SubElement(image, "tag", label=_NO_TILES, source="manual")
    SubElement(task, "size").text = str(len(root.findall("image")))
    xml = etree.tostring(root, encoding="utf-8", xml_declaration=True, pretty_print=True)
    (out / "annotations.xml").write_bytes(xml)


def _write_tile(image: _Element, mark: TileMark) -> None:
    def shape(kind: str, label: str, **places: float) -> _Element:
        source = "manual" if mark.by == "person" else "auto"
        numbers = {key: f"{value:.2f}" for key, value in places.items()}
        return SubElement(
            image, kind, {"label": label, "source": source, "occluded": "0", **numbers}
        )

    box = mark.box
    x, y, along, across = box.x, box.y, box.length / 2, box.width / 2
    corners = {"xtl": x - along, "ytl": y - across, "xbr": x + along, "ybr": y + across}
    tile = shape("box", mark.face, **corners, rotation=math.degrees(box.angle))
    tile.set("occluded", str(int(mark.covered)))
    for pip in mark.pips:
        shape("ellipse", PIP_CLASSES[pip.red], cx=pip.x, cy=pip.y, rx=pip.radius, ry=pip.radius)


def read(files: ImportFolder, path: Path) -> Iterator[ImportedPicture]:
    def at(element: _Element) -> AbstractContextManager[None]:
        return prefix_errors(f"{path}, line {element.sourceline}")

    root = _parsed(path)
    for track in root.iterchildren("track"):
        with at(track):
            raise InputError('these are tracks: export them as "CVAT for images"')
    for image in root.iterchildren("image"):
        shapes: list[TileMark | PipMark | None] = []
        for element in image.iterchildren("*"):
            with at(element):
                shapes.append(_shape(element))
        with at(image):
            tiles = [each for each in shapes if isinstance(each, TileMark)]
            tiles = assign_pips(tiles, [each for each in shapes if isinstance(each, PipMark)])
            named, split = image.get("name", ""), guess_split(image.get("subset"))
            width, height = map(round, _numbers(image, "width", "height"))
            found = files.find_picture(named, path, split)
        status: Status = "confirmed" if shapes else "unlabelled"
        where = f"{path}, line {image.sourceline}"
        yield ImportedPicture(
            where, as_posix(named).stem, found, (width, height), status, tiles, split, True
        )


def _parsed(path: Path) -> _Element:
    text = read_text(path, MAX_LABEL_MEGABYTES)
    if "<!DOCTYPE" in text:
        raise InputError(f"{path}: a DOCTYPE is refused, since its entities can expand without end")
    try:
        # The declaration may name an encoding that an editor has since changed.
        bare = re.sub(r"^\s*<\?xml[^>]*\?>", "", text, count=1)
        root = etree.fromstring(bare, etree.XMLParser(resolve_entities=False, no_network=True))
    except (etree.XMLSyntaxError, ValueError) as error:
        raise InputError(
            f"{path}, line {getattr(error, 'lineno', 1)}: not XML, or cut off"
        ) from None
    if root.tag != "annotations":
        raise InputError(f"{path}: not CVAT's XML, which begins with <annotations>")
    return root


def _shape(element: _Element) -> TileMark | PipMark | None:
    label = element.get("label", "")
    if element.tag == "tag":
        parse_choice(label, [_NO_TILES], "unknown tag")
        return None
    if element.tag == "ellipse":
        x, y, one, other = _numbers(element, "cx", "cy", "rx", "ry")
        return make_pip_mark(label, x, y, (one + other) / 2)
    if element.tag == "box":
        left, top, right, bottom = _numbers(element, "xtl", "ytl", "xbr", "ybr")
        (degrees,) = _numbers(element, "rotation") if element.get("rotation") else (0,)
        box = box_from_rectangle(left, top, right - left, bottom - top, degrees)
    elif element.tag == "polygon":
        values = [_number(each, "points") for each in re.split("[;,]", element.get("points", ""))]
        if len(values) % 2:
            raise InputError("a polygon has an odd count of numbers")
        box = box_from_outline(np.reshape(values, (-1, 2)))
    else:
        raise InputError(
            f"a {quote_text(element.tag)} is not read: use boxes, polygons and ellipses"
        )
    by = "model" if element.get("source") == "auto" else "person"
    return TileMark.from_box(label, box, covered=element.get("occluded") == "1", by=by)


def _numbers(element: _Element, *keys: str) -> list[float]:
    return [_number(element.get(key, ""), key) for key in keys]


def _number(text: str, key: str) -> float:
    try:
        if math.isfinite(number := float(normalize_text(text))):
            return number
    except ValueError:
        pass
    raise InputError(f"{key} must be a number, not {quote_text(text)}")
