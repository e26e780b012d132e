"""Frames from still pictures, each held long enough to be read as lying at rest."""

import re
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path

from paigow.rules.errors import InputError
from paigow.vision.arrays import Pixels
from paigow.vision.frames import Frame
from paigow.vision.images import load_image

_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".tif", ".tiff", ".bmp")
_PER_S, _FRAMES_EACH = 5, 10


def pictures_in(folder: Path) -> list[Path]:
    """By name, with 9 before 10."""
    try:
        paths = [path for path in folder.iterdir() if path.suffix.lower() in _SUFFIXES]
    except OSError as error:
        raise InputError(f"{folder}: cannot be read: {error.strerror}") from None
    visible = (path for path in paths if not path.name.startswith("."))
    return sorted(visible, key=lambda p: re.sub(r"\d+", lambda n: n[0].zfill(20), p.name.lower()))


def held(images_rgb: Iterable[Pixels]) -> Iterator[Frame]:
    ticks = count()
    for image_rgb in images_rgb:
        yield from (Frame(image_rgb, next(ticks) / _PER_S) for _ in range(_FRAMES_EACH))


def folder_pictures(folder: Path) -> Iterator[Pixels]:
    """Bad files are named after the rest are done."""
    if not (paths := pictures_in(folder)):
        raise InputError(f"{folder}: there are no pictures in it")
    faults = []
    for path in paths:
        try:
            yield load_image(path)
        except InputError as error:
            faults.append(str(error))
    if faults:
        raise InputError("; ".join(faults))


def arriving_pictures(folder: Path) -> Iterator[Pixels | None]:
    """Those there, and then each that is added. The last is repeated until another comes."""
    done: dict[Path, int] = {}
    image_rgb = None
    while True:
        for path in pictures_in(folder):
            try:
                if done.get(path) != (written := path.stat().st_mtime_ns):
                    done[path] = written
                    image_rgb = load_image(path)
                    yield image_rgb
            except (InputError, OSError):
                continue  # if it is still being written, its time will change
        yield image_rgb
