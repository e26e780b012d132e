"""Frames from still pictures, each held long enough to be read as lying at rest."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from paigow.common.errors import InputError
from paigow.vision.arrays import Pixels
from paigow.vision.sources.frames import Frame
from paigow.vision.sources.images import load_image

PICTURE_SUFFIXES = (".jpg", ".jpeg", ".png", ".heic", ".heif", ".webp", ".tif", ".tiff", ".bmp")
_PER_S, _FRAMES_EACH = 5, 10
_FRAMES_BETWEEN = 11  # a gap after which no tile is taken for the last picture's


def list_pictures(folder: Path) -> list[Path]:
    """By name, with 9 before 10."""
    try:
        paths = [path for path in folder.iterdir() if path.suffix.lower() in PICTURE_SUFFIXES]
    except OSError as error:
        raise InputError(f"{folder}: cannot be read: {error.strerror}") from None
    visible = (path for path in paths if not path.name.startswith("."))
    return sorted(visible, key=lambda p: re.sub(r"\d+", lambda n: n[0].zfill(20), p.name.lower()))


def frames_from_stills(images_rgb: Iterable[Pixels]) -> Iterator[Frame]:
    tick, last_rgb = 0, None
    for image_rgb in images_rgb:
        if last_rgb is not None and image_rgb is not last_rgb:
            tick += _FRAMES_BETWEEN
        yield from (Frame(image_rgb, (tick + n) / _PER_S) for n in range(_FRAMES_EACH))
        tick, last_rgb = tick + _FRAMES_EACH, image_rgb


def load_folder_pictures(folder: Path) -> Iterator[Pixels]:
    """Bad files are named after the rest are done."""
    if not (paths := list_pictures(folder)):
        raise InputError(f"{folder}: there are no pictures in it")
    faults = []
    for path in paths:
        try:
            yield load_image(path)
        except InputError as error:
            faults.append(str(error))
    if faults:
        raise InputError("; ".join(faults))


def watch_folder(folder: Path) -> Iterator[Pixels | None]:
    """Those there, and then each that is added. The last is repeated until another comes."""
    done: dict[Path, int] = {}
    image_rgb = None
    while True:
        for path in list_pictures(folder):
            try:
                if done.get(path) != (written := path.stat().st_mtime_ns):
                    done[path] = written
                    image_rgb = load_image(path)
                    yield image_rgb
            except (InputError, OSError):
                continue  # if it is still being written, its time will change
        yield image_rgb
