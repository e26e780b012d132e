"""What vision hands on: tiles as seen in one frame. No pixels, so `table` may import it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from paigow.rules import Tile

Point = tuple[float, float]
Polygon = tuple[Point, ...]
Trouble = Literal["dark", "frozen"]


@dataclass(frozen=True, slots=True)
class Sighting:
    face: Tile | None  # None for a back; the best guess when not sure
    corners_px: Polygon  # four, in order around the tile, a short edge first
    confidence: float
    sure: bool
    fresh: bool = True  # false when carried over from an unchanged picture: it is no new vote
    centre_px: Point = field(init=False, compare=False)
    width_px: float = field(init=False, compare=False)

    def __post_init__(self) -> None:
        a, b, c, d = self.corners_px
        centre_px = (a[0] + b[0] + c[0] + d[0]) / 4, (a[1] + b[1] + c[1] + d[1]) / 4
        object.__setattr__(self, "centre_px", centre_px)
        object.__setattr__(self, "width_px", math.dist(a, b))

    @property
    def face_name(self) -> str:
        return str(self.face or "back")

    @property
    def status(self) -> str:
        return "sure" if self.sure else "unsure"

    def as_unsure(self) -> "Sighting":
        return replace(self, sure=False, confidence=min(self.confidence, 0.5))

    def to_json(self) -> dict[str, object]:
        return {
            "face": self.face_name,
            "corners": [[round(x, 1), round(y, 1)] for x, y in self.corners_px],
            "confidence": round(self.confidence, 3),
            "status": self.status,
        }


def position_key(tile: Sighting) -> float:
    """Orders a seat's tiles left to right or top to bottom, so that each keeps its place."""
    x, y = tile.centre_px
    return x + y / 2


@dataclass(frozen=True, slots=True)
class DieSighting:
    value: int
    centre_px: Point
    width_px: float
    sure: bool

    def to_json(self) -> dict[str, object]:
        centre = [round(at, 1) for at in self.centre_px]
        return {"value": self.value, "centre": centre, "status": "sure" if self.sure else "unsure"}


@dataclass(frozen=True, slots=True)
class Throw:
    number: int  # the same for as long as the dice lie as they do, even after an arm has passed
    values: tuple[int, ...]
    sure: bool
    rested_s: float


@dataclass(frozen=True, slots=True)
class SpotSighting:
    """A clear look at a betting spot."""

    arrangement: int  # the same while its chips lie as they did
    picture: int  # names this look's picture
    rested_s: float  # it has looked so since then


@dataclass(frozen=True, slots=True)
class View:
    """One frame's sightings."""

    time_s: float
    size_wh: tuple[int, int]
    sightings: tuple[Sighting, ...]
    covered_px: tuple[Point, ...] = ()  # where a tile lay, and the bare table does not show
    bumped_widths: float = 0.0  # how far the whole picture has just jumped, in tile widths
    trouble: Trouble | None = None
    throw: Throw | None = None
    spots: Mapping[str, SpotSighting] = field(default_factory=dict)  # by seat, if clear and still
    full_scan: tuple[Sighting, ...] | None = (
        None  # every tile in the picture, if that is being read
    )
