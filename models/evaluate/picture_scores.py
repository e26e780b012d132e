"""Scoring readings of pictures against their labels."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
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
    kind: str
    label: Sighting | None
    reading: Sighting | None


@dataclass(slots=True)
class PictureScore:
    """`tiles`, `right` and `sure_right` count fully visible face-up tiles at least 20 px wide.

    The other counts take in every reading.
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
        self.pictures += 1
        labels = [tile.to_sighting() for tile in picture.tiles]
        matches = dict(_matches(labels, readings))
        misses = []
        for index, label in enumerate(labels):
            reading = readings[matches[index]] if index in matches else None
            if picture.tiles[index].face == UNREADABLE:
                # What a person cannot read, no model can be sure of.
                if reading and reading.sure:
                    self.sure, self.sure_wrong = self.sure + 1, self.sure_wrong + 1
                    misses.append(Miss("sure of the unreadable", None, reading))
                continue
            self.confusion[label.face_name, reading.face_name if reading else _NOTHING] += 1
            whole = (
                picture.tiles[index].visibility == "full" and label.width_px >= self.min_width_px
            )
            if kind := self._add_tile(label, reading, whole):
                misses.append(Miss(kind, label, reading))
        for index, reading in enumerate(readings):
            if index not in matches.values() and (reading.face or picture.complete):
                self.phantoms += 1
                self.confidences.append((reading.confidence, False))
                self.confusion[_NOTHING, reading.face_name] += 1
                self.sure += reading.sure
                self.sure_phantoms += reading.sure
                self.sure_wrong += reading.sure and reading.face is not None
                misses.append(Miss("phantom", None, reading))
        return misses

    def _add_tile(self, label: Sighting, reading: Sighting | None, whole: bool) -> str | None:
        right = reading is not None and reading.face == label.face
        sure = reading is not None and reading.sure
        self.confidences += [(reading.confidence, right)] if reading else []
        self.sure += sure
        self.sure_wrong += sure and not right
        if label.face is None:
            self.backs += 1
            self.backs_found += right
        elif whole:
            self.tiles += 1
            self.right += right
            self.sure_right += sure and right
        if reading is not None and not right:
            return "sure and wrong" if sure else "wrong"
        if label.face is None or not whole or sure:
            return None
        return "unsure" if right else "not found"

    def to_json(self) -> dict[str, int]:
        return {f.name: getattr(self, f.name) for f in fields(self) if f.default == 0}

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
    return f"{part} ({part / whole:.1%}) of {whole}" if whole else "0 of 0"


def _matches(labels: Sequence[Sighting], readings: Sequence[Sighting]) -> Iterator[tuple[int, int]]:
    """One to one, where centres are within half a tile's width."""
    costs = np.ones((len(labels), len(readings)))
    for row, column in np.ndindex(costs.shape):
        distance = math.dist(labels[row].centre_px, readings[column].centre_px)
        costs[row, column] = min(1, distance / max(labels[row].width_px / 2, 1e-6))
    for row, column in assign(costs):
        if costs[row, column] < 1:
            yield row, column
