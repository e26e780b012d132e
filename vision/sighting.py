"""What vision hands on: tiles as seen in one frame. No pixels, so `table` may import it."""

import math
from dataclasses import dataclass

from paigow.rules import Tile

Point = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Sighting:
    face: Tile | None  # None for a back; the best guess when not sure
    corners_px: tuple[Point, ...]  # four, in order around the tile, a short edge first
    confidence: float
    sure: bool

    @property
    def centre_px(self) -> Point:
        xs, ys = zip(*self.corners_px, strict=True)
        return sum(xs) / 4, sum(ys) / 4

    @property
    def width_px(self) -> float:
        return math.dist(*self.corners_px[:2])

    @property
    def face_name(self) -> str:
        return str(self.face or "back")

    @property
    def status(self) -> str:
        return "sure" if self.sure else "unsure"

    def to_json(self) -> dict[str, object]:
        return {
            "face": self.face_name,
            "corners": [[round(x, 1), round(y, 1)] for x, y in self.corners_px],
            "confidence": round(self.confidence, 3),
            "status": self.status,
        }


@dataclass(frozen=True, slots=True)
class View:
    """One frame's sightings."""

    time_s: float
    size_wh: tuple[int, int]
    sightings: tuple[Sighting, ...]
    fresh: bool = True  # false when they are carried over from an unchanged picture
