"""Scoring readings of pictures against their labels."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, fields

import numpy as np

from paigow.datasets.store.annotations import UNREADABLE
from paigow.datasets.store.labels_jsonl import LabelledPicture
from paigow.vision.geometry.assignment import assign
from paigow.vision.sighting import Sighting

MIN_WIDTH_PX = 20
_NOTHING = "nothing"


@dataclass(frozen=True, slots=True)
class Miss:
    """A tile that was missed, misread, left unsure or invented."""

    kind: str
    label: Sighting | None
    reading: Sighting | None


@dataclass(slots=True)
class PictureScore:
    """Counts how readings compare with labels, over any number of pictures.

    `tiles`, `right` and `sure_right` count fully visible face-up tiles at least `min_width_px`
    wide. The other counts take in every reading.
    """

    pictures: int = 0
    tiles: int = 0
    right: int = 0
    sure_right: int = 0
    sure: int = 0
    sure_wrong: int = 0  # a sure reading of another face, or a sure face where there is no tile
    phantoms: int = 0
    sure_phantoms: int = 0
    backs: int = 0
    backs_found: int = 0
    # Of each label with its reading, and of each reading with whether it was right.
    confusion: Counter[tuple[str, str]] = field(default_factory=Counter, compare=False)
    confidences: list[tuple[float, bool]] = field(default_factory=list, compare=False)
    min_width_px: float = MIN_WIDTH_PX

    def add(self, picture: LabelledPicture, readings: Sequence[Sighting]) -> list[Miss]:
        """Count one picture's readings, and return its misses."""
        self.pictures += 1
        labels = [tile.to_sighting() for tile in picture.tiles]
        matches = _match_readings(labels, readings)
        misses = []
        for index, (tile, label) in enumerate(zip(picture.tiles, labels, strict=True)):
            reading = readings[matches[index]] if index in matches else None
            if tile.face == UNREADABLE:
                miss = self._add_unreadable(reading)
            else:
                is_whole = tile.visibility == "full" and label.width_px >= self.min_width_px
                miss = self._add_tile(label, reading, is_whole)
            if miss:
                misses.append(miss)
        for index, reading in enumerate(readings):
            if index not in matches.values() and (reading.face or picture.complete):
                misses.append(self._add_phantom(reading))
        return misses

    def _add_tile(self, label: Sighting, reading: Sighting | None, is_whole: bool) -> Miss | None:
        is_right = reading is not None and reading.face == label.face
        is_sure = reading is not None and reading.sure
        self.confusion[label.face_name, reading.face_name if reading else _NOTHING] += 1
        if reading:
            self.confidences.append((reading.confidence, is_right))
        self.sure += is_sure
        self.sure_wrong += is_sure and not is_right
        if label.face is None:
            self.backs += 1
            self.backs_found += is_right
        elif is_whole:
            self.tiles += 1
            self.right += is_right
            self.sure_right += is_sure and is_right
        if reading is not None and not is_right:
            return Miss("sure and wrong" if is_sure else "wrong", label, reading)
        if label.face is None or not is_whole or is_sure:
            return None
        return Miss("unsure" if is_right else "not found", label, reading)

    def _add_unreadable(self, reading: Sighting | None) -> Miss | None:
        """Count a sure reading as wrong: what a person cannot read, no model can be sure of."""
        if not (reading and reading.sure):
            return None
        self.sure += 1
        self.sure_wrong += 1
        return Miss("sure of the unreadable", None, reading)

    def _add_phantom(self, reading: Sighting) -> Miss:
        self.phantoms += 1
        self.confidences.append((reading.confidence, False))
        self.confusion[_NOTHING, reading.face_name] += 1
        self.sure += reading.sure
        self.sure_phantoms += reading.sure
        self.sure_wrong += reading.sure and reading.face is not None
        return Miss("phantom", None, reading)

    def to_json(self) -> dict[str, int]:
        """Return the counts, which are the fields that start at 0."""
        return {each.name: getattr(self, each.name) for each in fields(self) if each.default == 0}

    def describe(self) -> str:
        return "\n".join(
            [
                f"{self.pictures} pictures, with {self.tiles} fully visible face-up tiles "
                f"at least {MIN_WIDTH_PX} px wide",
                f"found and read right  {format_share(self.right, self.tiles)}",
                f"sure and right        {format_share(self.sure_right, self.tiles)}",
                f"sure and wrong        {format_share(self.sure_wrong, self.sure)} sure readings",
                f"phantom tiles         {self.phantoms}, of which {self.sure_phantoms} sure",
                f"backs found           {format_share(self.backs_found, self.backs)}",
            ]
        )


def format_share(part: int, whole: int) -> str:
    """Write a count with its percentage, as in "3 (75.0%) of 4"."""
    return f"{part} ({part / whole:.1%}) of {whole}" if whole else "0 of 0"


def _match_readings(labels: Sequence[Sighting], readings: Sequence[Sighting]) -> dict[int, int]:
    """Map labels' indexes to readings', one to one, where centres are under half a width apart."""
    costs = np.ones((len(labels), len(readings)))
    for row, label in enumerate(labels):
        reach_px = max(label.width_px / 2, 1e-6)
        for column, reading in enumerate(readings):
            costs[row, column] = min(1, math.dist(label.centre_px, reading.centre_px) / reach_px)
    return {row: column for row, column in assign(costs) if costs[row, column] < 1}
