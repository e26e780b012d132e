"""Reading another tool's labels into a dataset: all of them, or none."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args

from paigow.common.errors import InputError, prefix_errors
from paigow.common.files import is_folder, open_file, read_text
from paigow.common.text import normalize_text, parse_choice, quote_text
from paigow.datasets.formats import coco, cvat, label_studio, yolo
from paigow.datasets.formats.archives import unpack
from paigow.datasets.formats.common import (
    MAX_LABEL_MEGABYTES,
    UNLABELLED,
    ImportedPicture,
    ImportFolder,
    guess_split,
)
from paigow.datasets.formats.exporting import SIDECAR_COLUMNS, SIDECAR_FILE
from paigow.datasets.store.annotations import TRUSTED, Status
from paigow.datasets.store.dataset import Dataset, Origin, Picture, SavedFile
from paigow.datasets.store.duplicates import are_near_duplicates
from paigow.datasets.store.prelabel import score_doubt
from paigow.vision.sources.images import load_image


def import_labels(folder: Path, source: Path, *, overrule: bool, unreviewed: bool) -> Counter[str]:
    """Counts the pictures `added`, `relabelled`, and `kept` as a person here had confirmed them."""
    with _opened(source) as files:
        listed = _side_list(files)
        entries = [_as_listed(entry, listed, unreviewed) for entry in _entries(files, source)]
        if not entries:
            raise InputError(f"{source}: its labels name no pictures")
        dataset, new, known = Dataset(folder, create=True), [], {}
        saved: list[SavedFile] = []
        try:
            for entry in entries:
                with prefix_errors(entry.where):
                    place = _place(dataset, entry)
                if isinstance(place, Picture):
                    known[place.number] = place, entry
                else:
                    saved.append(place)
                    recording = listed.get(normalize_text(entry.name), ("",))[0]
                    new.append((place, Origin(entry.name, "import", recording, entry.split), entry))
            counts = Counter(added=len(new), relabelled=0, kept=0)
            with dataset.transaction() as change:
                for file, origin, entry in new:
                    change.add(file, origin, entry.status, entry.tiles, score_doubt(entry.tiles))
                for picture, entry in known.values():
                    is_settled = picture.status in (*TRUSTED, "discarded")
                    if entry.status == "unlabelled" or (is_settled and not overrule):
                        counts["kept"] += 1
                    else:
                        change.set_labels(
                            picture.number, picture.revision, entry.status, entry.tiles
                        )
                        counts["relabelled"] += 1
        finally:
            dataset.remove_unused(saved)
    return counts


@contextmanager
def _opened(source: Path) -> Iterator[ImportFolder]:
    if is_folder(source):
        yield ImportFolder(source)
        return
    open_file(source).close()
    if source.suffix.lower() != ".zip":
        root = source.parent.parent if source.parent.name == "annotations" else source.parent
        yield ImportFolder(root, only=source)
        return
    with TemporaryDirectory() as scratch:
        unpack(source, Path(scratch))
        try:
            yield ImportFolder(Path(scratch))
        except InputError as error:
            raise InputError(str(error).replace(scratch, str(source))) from None


def _entries(files: ImportFolder, source: Path) -> Iterator[ImportedPicture]:
    """The format is told from the files themselves."""
    readings = [cvat.read(files, path) for path in files.label_files(".xml")]
    for path in files.label_files(".json"):
        text = read_text(path, MAX_LABEL_MEGABYTES)
        if re.match(r"\s*\[", text):
            readings.append(label_studio.read(files, path))
        elif '"images"' in text or not yolo.find_class_lists(files):
            readings.append(coco.read(files, path))
    if not readings and not yolo.find_class_lists(files):
        raise InputError(f"{source}: no data.yaml, classes.txt, JSON or XML labels are there")
    for reading in readings or [yolo.read(files)]:
        yield from reading
    for path in files.pictures if readings else ():
        if path.parent.name == UNLABELLED:
            yield ImportedPicture(str(path), path.stem, path, None, "unlabelled", ())


def _side_list(files: ImportFolder) -> dict[str, tuple[str, str, Status]]:
    """By picture: its recording, split and status."""
    listed = {}
    for path in (path for path in files.paths if path.name == SIDECAR_FILE):
        header: list[str] = []
        for number, line in enumerate(read_text(path, MAX_LABEL_MEGABYTES).split("\n"), start=1):
            # Its values hold no quote or separator, so whichever a spreadsheet chose will do.
            cells = [cell.strip().strip('"').strip() for cell in re.split("[,;\t]", line)]
            if set(SIDECAR_COLUMNS) <= set(map(normalize_text, cells)):
                header = list(map(normalize_text, cells))
            elif header and any(cells):
                row = dict(zip(header, cells, strict=False))
                name, recording, split, said = (row.get(column, "") for column in SIDECAR_COLUMNS)
                with prefix_errors(f"{path}, line {number}"):
                    status: Status = parse_choice(said, get_args(Status), "no status")
                listed[normalize_text(name)] = recording, split, status
        if not header:
            raise InputError(f"{path}: it needs the columns {', '.join(SIDECAR_COLUMNS)}")
    return listed


def _as_listed(
    entry: ImportedPicture, listed: dict[str, tuple[str, str, Status]], unreviewed: bool
) -> ImportedPicture:
    _, split, exported_as = listed.get(normalize_text(entry.name), ("", "", "confirmed"))
    status, tiles = entry.status, entry.tiles
    is_a_models = unreviewed or (
        exported_as in ("proposed", "enrolled") and not entry.states_labeller
    )
    if is_a_models and all(tile.by == "person" for tile in tiles):
        tiles = [tile.model_copy(update={"by": "model"}) for tile in tiles]
    if status == "confirmed" and (is_a_models or any(tile.by == "model" for tile in tiles)):
        status = "proposed"
    return replace(entry, status=status, tiles=tiles, split=entry.split or guess_split(split))


def _place(dataset: Dataset, entry: ImportedPicture) -> Picture | SavedFile:
    """The dataset's own picture, if these labels are for it. Else the new one, saved."""
    own = dataset.find_by_name(entry.name)
    if entry.image is None:
        if own is None:
            raise InputError(
                f"the picture {quote_text(entry.name)} is neither there nor in the dataset"
            )
        _check_size(entry, own.size_wh)
        return own
    image_rgb = load_image(entry.image)
    _check_size(entry, size_wh := (image_rgb.shape[1], image_rgb.shape[0]))
    if own and own.size_wh == size_wh and are_near_duplicates(image_rgb, load_image(own.path)):
        return own
    return dataset.save_file(image_rgb)


def _check_size(entry: ImportedPicture, size_wh: tuple[int, int]) -> None:
    if entry.size_wh and entry.size_wh != size_wh:
        stated, true = (" x ".join(map(str, each)) for each in (entry.size_wh, size_wh))
        raise InputError(
            f"{quote_text(entry.name)} is {true} upright, but was labelled as {stated}"
        )
