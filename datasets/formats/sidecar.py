"""An export's `pictures.csv`, which holds what no format has a place for.

An import reads it back, so that a model's labels stay a model's.
"""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from paigow.common.errors import InputError, prefix_errors
from paigow.common.files import read_text
from paigow.common.text import normalize_text, parse_choice
from paigow.datasets.formats.common import MAX_LABEL_MEGABYTES, ImportFolder
from paigow.datasets.store.annotations import Status
from paigow.datasets.store.dataset import Picture

_FILE = "pictures.csv"
_COLUMNS = ("name", "recording", "split", "status")


@dataclass(frozen=True, slots=True)
class SidecarRow:
    """What is listed of one picture. The defaults stand for one that is not listed."""

    recording: str = ""
    split: str = ""
    status: Status = "confirmed"


class Sidecar:
    """Reads every `pictures.csv` of an import."""

    def __init__(self, files: ImportFolder) -> None:
        self._rows: dict[str, SidecarRow] = {}
        for path in files.paths:
            if path.name == _FILE:
                self._rows.update(_read_rows(path))

    def look_up(self, picture_name: str) -> SidecarRow:
        return self._rows.get(normalize_text(picture_name), SidecarRow())


def write_sidecar(pictures: Iterable[Picture], out: Path) -> None:
    with (out / _FILE).open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(_COLUMNS)
        for picture in pictures:
            writer.writerow([picture.name, picture.recording, picture.split, picture.status])


def _read_rows(path: Path) -> Iterator[tuple[str, SidecarRow]]:
    header: list[str] = []
    for number, line in enumerate(read_text(path, MAX_LABEL_MEGABYTES).split("\n"), start=1):
        # Its values hold no quote or separator, so whichever a spreadsheet chose will do.
        cells = [cell.strip().strip('"').strip() for cell in re.split("[,;\t]", line)]
        titles = [normalize_text(cell) for cell in cells]
        if set(_COLUMNS) <= set(titles):
            header = titles
        elif header and any(cells):
            row = dict(zip(header, cells, strict=False))
            name, recording, split, status_text = (row.get(column, "") for column in _COLUMNS)
            with prefix_errors(f"{path}, line {number}"):
                status: Status = parse_choice(status_text, get_args(Status), "no status")
            yield normalize_text(name), SidecarRow(recording, split, status)
    if not header:
        raise InputError(f"{path}: it needs the columns {', '.join(_COLUMNS)}")
