"""Frames from a folder of still pictures, each held long enough to be read as lying at rest."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from paigow.common.errors import InputError
from paigow.vision.arrays import Pixels
from paigow.vision.sources.frames import Frame
from paigow.vision.sources.images import load_image

PICTURE_SUFFIXES = (".jpg", ".jpeg", ".png", ".heic", ".heif", ".webp", ".tif", ".tiff", ".bmp")
_FRAMES_PER_S = 5
_FRAMES_PER_PICTURE = 10
_FRAMES_BETWEEN_PICTURES = 11  # a gap after which no tile is taken for the last picture's


def list_pictures(folder: Path) -> list[Path]:
    """Return a folder's visible picture files by name, with 9 before 10."""
    try:
        paths = [path for path in folder.iterdir() if path.suffix.lower() in PICTURE_SUFFIXES]
    except OSError as error:
        raise InputError(f"{folder}: cannot be read: {error.strerror}") from None
    visible = (path for path in paths if not path.name.startswith("."))
    return sorted(visible, key=_natural_sort_key)


def _natural_sort_key(path: Path) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.name.lower())


def frames_from_stills(images_rgb: Iterable[Pixels]) -> Iterator[Frame]:
    """Repeat each picture as a run of frames, with a gap in time before each new one."""
    frame_number = 0
    last_rgb = None
    for image_rgb in images_rgb:
        if last_rgb is not None and image_rgb is not last_rgb:
            frame_number += _FRAMES_BETWEEN_PICTURES
        for _ in range(_FRAMES_PER_PICTURE):
            yield Frame(image_rgb, frame_number / _FRAMES_PER_S)
            frame_number += 1
        last_rgb = image_rgb


def load_folder_pictures(folder: Path) -> Iterator[Pixels]:
    """Yield a folder's pictures in order. Bad files are named in an error after the rest."""
    paths = list_pictures(folder)
    if not paths:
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
    """Yield the pictures that are there, and then each that is added or changed.

    The last is repeated until another comes. Before the first, None stands in for it.
    """
    loaded_mtimes_ns: dict[Path, int] = {}
    image_rgb = None
    while True:
        for path in list_pictures(folder):
            try:
                mtime_ns = path.stat().st_mtime_ns
                if loaded_mtimes_ns.get(path) != mtime_ns:
                    loaded_mtimes_ns[path] = mtime_ns
                    image_rgb = load_image(path)
                    yield image_rgb
            except (InputError, OSError):
                continue  # if it is still being written, its time will change
        yield image_rgb
