"""Reading another tool's labels into a dataset: all of them, or none."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from paigow.common.errors import InputError, prefix_errors
from paigow.common.files import is_folder, open_file, read_text
from paigow.common.text import quote_text
from paigow.datasets.formats import coco, cvat, label_studio, yolo
from paigow.datasets.formats.archives import unpack
from paigow.datasets.formats.common import (
    MAX_LABEL_MEGABYTES,
    UNLABELLED,
    ImportedPicture,
    ImportFolder,
    guess_split,
)
from paigow.datasets.formats.sidecar import Sidecar, SidecarRow
from paigow.datasets.store.annotations import TRUSTED
from paigow.datasets.store.dataset import Dataset, Origin, Picture, SavedFile
from paigow.datasets.store.duplicates import are_near_duplicates
from paigow.datasets.store.prelabel import score_doubt
from paigow.vision.sources.images import load_image


def import_labels(folder: Path, source: Path, *, overrule: bool, unreviewed: bool) -> Counter[str]:
    """Import a folder, a ZIP file or one file of labels into the dataset in `folder`.

    Count the pictures `added`, `relabelled`, and `kept` as they were. Unless `overrule` is set,
    those that were confirmed or discarded here are kept. `unreviewed` takes labels for a model's.
    """
    with _open_source(source) as files:
        sidecar = Sidecar(files)
        imports = [
            _apply_sidecar(imported, sidecar.look_up(imported.name), unreviewed)
            for imported in _read_any_format(files, source)
        ]
        if not imports:
            raise InputError(f"{source}: its labels name no pictures")
        return _store(Dataset(folder, create=True), imports, sidecar, overrule)


@contextmanager
def _open_source(source: Path) -> Iterator[ImportFolder]:
    if is_folder(source):
        yield ImportFolder(source)
        return
    open_file(source).close()  # says why, if it cannot be read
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


def _read_any_format(files: ImportFolder, source: Path) -> Iterator[ImportedPicture]:
    """Yield every picture, telling the format from the files themselves."""
    readings = [cvat.read(files, path) for path in files.label_files(".xml")]
    for path in files.label_files(".json"):
        text = read_text(path, MAX_LABEL_MEGABYTES)
        if re.match(r"\s*\[", text):
            readings.append(label_studio.read(files, path))
        elif '"images"' in text or not yolo.find_class_lists(files):
            readings.append(coco.read(files, path))
    if not readings:
        if not yolo.find_class_lists(files):
            raise InputError(f"{source}: no data.yaml, classes.txt, JSON or XML labels are there")
        yield from yolo.read(files)
        return
    for reading in readings:
        yield from reading
    for path in files.pictures:
        if path.parent.name == UNLABELLED:
            yield ImportedPicture(str(path), path.stem, path, None, "unlabelled", ())


def _apply_sidecar(imported: ImportedPicture, row: SidecarRow, unreviewed: bool) -> ImportedPicture:
    """Restore what the format lost: the split, and that the labels were a model's."""
    was_a_models = row.status in ("proposed", "enrolled") and not imported.states_labeller
    is_a_models = unreviewed or was_a_models
    tiles = imported.tiles
    if is_a_models and all(tile.by == "person" for tile in tiles):
        tiles = [tile.model_copy(update={"by": "model"}) for tile in tiles]
    status = imported.status
    if status == "confirmed" and (is_a_models or any(tile.by == "model" for tile in tiles)):
        status = "proposed"
    split = imported.split or guess_split(row.split)
    return replace(imported, status=status, tiles=tiles, split=split)


def _store(
    dataset: Dataset, imports: list[ImportedPicture], sidecar: Sidecar, overrule: bool
) -> Counter[str]:
    """Save the new pictures' files, and then make every change in one transaction."""
    new: list[tuple[SavedFile, ImportedPicture]] = []
    known: dict[int, tuple[Picture, ImportedPicture]] = {}
    try:
        for imported in imports:
            with prefix_errors(imported.where):
                target = _find_or_save(dataset, imported)
            if isinstance(target, Picture):
                known[target.number] = target, imported
            else:
                new.append((target, imported))
        counts = Counter(added=len(new), relabelled=0, kept=0)
        with dataset.transaction() as transaction:
            for saved, imported in new:
                recording = sidecar.look_up(imported.name).recording
                origin = Origin(imported.name, "import", recording, imported.split)
                doubt = score_doubt(imported.tiles)
                transaction.add(saved, origin, imported.status, imported.tiles, doubt)
            for picture, imported in known.values():
                is_settled = picture.status in TRUSTED or picture.status == "discarded"
                if imported.status == "unlabelled" or (is_settled and not overrule):
                    counts["kept"] += 1
                else:
                    transaction.set_labels(
                        picture.number, picture.revision, imported.status, imported.tiles
                    )
                    counts["relabelled"] += 1
    finally:
        dataset.remove_unused([saved for saved, _ in new])
    return counts


def _find_or_save(dataset: Dataset, imported: ImportedPicture) -> Picture | SavedFile:
    """Return the dataset's own picture, if these labels are for it, or else save the new one."""
    existing = dataset.find_by_name(imported.name)
    if imported.image is None:
        if existing is None:
            name = quote_text(imported.name)
            raise InputError(f"the picture {name} is neither there nor in the dataset")
        _check_size(imported, existing.size_wh)
        return existing
    image_rgb = load_image(imported.image)
    height, width = image_rgb.shape[:2]
    _check_size(imported, (width, height))
    if (
        existing
        and existing.size_wh == (width, height)
        and are_near_duplicates(image_rgb, load_image(existing.path))
    ):
        return existing
    return dataset.save_file(image_rgb)


def _check_size(imported: ImportedPicture, size_wh: tuple[int, int]) -> None:
    if imported.size_wh and imported.size_wh != size_wh:
        width, height = size_wh
        stated_width, stated_height = imported.size_wh
        raise InputError(
            f"{quote_text(imported.name)} is {width} x {height} upright,"
            f" but was labelled as {stated_width} x {stated_height}"
        )
