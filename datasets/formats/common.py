"""What the formats share: the files of an import, a picture as read, and copying one out."""

import os
import re
import shutil
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from paigow.common.errors import InputError
from paigow.common.text import normalize_text, quote_text
from paigow.datasets.store.annotations import Split, Status, TileMark
from paigow.datasets.store.dataset import Picture
from paigow.vision.sources.folder import PICTURE_SUFFIXES

MAX_LABEL_MEGABYTES = 200
UNLABELLED = "unlabelled"  # a folder, where a format would take them for pictures with no tiles


@dataclass(frozen=True, slots=True)
class ImportedPicture:
    """One picture and its labels, as read from another tool's files."""

    where: str  # its file and line
    name: str
    image: Path | None  # None if only labels came
    size_wh: tuple[int, int] | None  # as the labels state it
    status: Status
    tiles: Sequence[TileMark]
    split: Split | None = None
    states_labeller: bool = False  # its format tells a model's labels from a person's


class ImportFolder:
    """Lists the files under an import's folder. Labels cannot name any other.

    If `only` is given, no other file is taken for labels.
    """

    def __init__(self, root: Path, only: Path | None = None) -> None:
        self.root = root
        self._only = only
        self.paths = _list_files(root)
        self.pictures = [path for path in self.paths if path.suffix.lower() in PICTURE_SUFFIXES]
        self._by_name = defaultdict(list)
        for path in self.pictures:
            self._by_name[normalize_text(path.name)].append(path)

    def label_files(self, *suffixes: str) -> list[Path]:
        """Return the files with one of these suffixes that may hold labels."""
        paths = [self._only] if self._only else self.paths
        return [path for path in paths if path.suffix.lower() in suffixes]

    def find_picture(self, name: str, label_file: Path, split: Split | None) -> Path | None:
        """Return the picture that a label file names, if it is there.

        Several of one name are told apart by their paths, the label file's folder, or the split.
        """
        wanted = as_posix(name)
        found = self._by_name.get(normalize_text(wanted.name), [])
        tie_breaks: list[Callable[[Path], bool]] = [
            lambda path: path.parts[-len(wanted.parts) :] == wanted.parts,
            lambda path: path.is_relative_to(label_file.parent),
            lambda path: guess_split(path.relative_to(self.root).parent) == split,
        ]
        for fits in tie_breaks:
            found = [path for path in found if fits(path)] or found
        if len(found) > 1:
            raise InputError(f"{len(found)} pictures are named {quote_text(name)}")
        return found[0] if found else None


def _list_files(root: Path) -> list[Path]:
    """List the files in order, without hidden ones, or links that lead outside `root`."""
    real_root = root.resolve()
    paths = []
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = sorted(
            each for each in subfolders if not each.startswith((".", "__MACOSX"))
        )
        for name in sorted(names):
            path = Path(folder, name)
            if not name.startswith(".") and path.resolve().is_relative_to(real_root):
                paths.append(path)
    return paths


def as_posix(name: str) -> PurePosixPath:
    """Parse a path that may have been written on Windows."""
    return PurePosixPath(name.replace("\\", "/"))


def guess_split(place: object) -> Split | None:
    """Return the split that the words of a path or a subset's name suggest, if any."""
    words = set(re.split(r"[^a-z]+", normalize_text(str(place))))
    if words & {"val", "valid", "validation", "test"}:
        return "val"
    return "train" if "train" in words else None


def copy_picture(picture: Picture, folder: Path) -> str:
    """Copy a picture's file into an export's folder, and return the copy's name."""
    folder.mkdir(parents=True, exist_ok=True)
    if not picture.path.is_file():
        raise InputError(f"{picture.path} is missing. Discard {picture.name} on the review page")
    copy = folder / f"{picture.name}.jpg"
    shutil.copyfile(picture.path, copy)
    return copy.name
