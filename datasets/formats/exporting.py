"""Writing a dataset for another tool."""

import csv
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from paigow.common.errors import InputError
from paigow.datasets.formats import coco, cvat, label_studio, yolo
from paigow.datasets.store.annotations import TRUSTED, WAITING
from paigow.datasets.store.dataset import Dataset, Picture

# What no format has a place for. An import reads it back, so a model's labels stay a model's.
SIDECAR_FILE, SIDECAR_COLUMNS = "pictures.csv", ("name", "recording", "split", "status")
WRITERS: dict[str, Callable[[Iterable[Picture], Path], None]] = {
    "yolo-obb": partial(yolo.write, oriented=True),
    "yolo": partial(yolo.write, oriented=False),
    "coco": coco.write,
    "cvat": cvat.write,
    "label-studio": label_studio.write,
}


def export_dataset(
    dataset: Dataset, out: Path, format_name: str, *, unreviewed: bool
) -> list[Picture]:
    """`out` appears whole or not at all."""
    pictures = list(dataset.pictures((*TRUSTED, *WAITING) if unreviewed else TRUSTED))
    if not pictures:
        advice = "review some, or pass --unreviewed" if dataset.queue() else "add some"
        raise InputError(f"{dataset.folder}: it has no confirmed pictures: {advice}")
    try:
        if out.exists() and not (out.is_dir() and not any(out.iterdir())):
            raise InputError(f"{out}: it exists already. Name a new or empty folder")
        out.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=out, prefix=".") as scratch:
            WRITERS[format_name](pictures, Path(scratch))
            with Path(scratch, SIDECAR_FILE).open("w", newline="", encoding="utf-8") as file:
                rows = ([getattr(each, column) for column in SIDECAR_COLUMNS] for each in pictures)
                csv.writer(file).writerows([SIDECAR_COLUMNS, *rows])
            for path in list(Path(scratch).iterdir()):
                path.rename(out / path.name)
    except OSError as error:
        raise InputError(f"{out}: cannot be written: {error.strerror}") from error
    return pictures
