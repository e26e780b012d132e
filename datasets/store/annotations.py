"""What is marked on a picture. Places are pixels of the upright picture."""

from dataclasses import asdict
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import AfterValidator, BaseModel, Field, FiniteFloat

from paigow.common.errors import InputError
from paigow.common.text import normalize_text, quote_text
from paigow.rules import Tile
from paigow.rules.tiles import FACES
from paigow.vision.arrays import Floats
from paigow.vision.geometry.boxes import Box

BACK, UNREADABLE = "back", "unreadable"
CLASSES = (*map(str, FACES), BACK, UNREADABLE)
MAX_TILES, MAX_PIPS = 500, 24

Labeller = Literal["model", "person"]
# An enrolled picture's labels are a model's, borne out by their making one whole set.
Status = Literal["unlabelled", "proposed", "enrolled", "confirmed", "discarded"]
Split = Literal["train", "val"]
TRUSTED: tuple[Status, ...] = ("enrolled", "confirmed")
WAITING: tuple[Status, ...] = ("unlabelled", "proposed")

_Place = Annotated[FiniteFloat, Field(ge=-1e6, le=1e6)]
_Size = Annotated[FiniteFloat, Field(ge=0.1, le=1e6)]


def parse_class_name(text: str) -> str:
    if normalize_text(text) in CLASSES:
        return normalize_text(text)
    try:
        return str(Tile.parse(text))
    except InputError:
        raise InputError(
            f"unknown class {quote_text(text)}: give a face such as 6-5, or {BACK}, or {UNREADABLE}"
        ) from None


class PipMark(BaseModel, frozen=True, extra="forbid"):
    x: _Place
    y: _Place
    radius: _Size
    red: bool


class TileMark(BaseModel, frozen=True, extra="forbid"):
    """Its box is as `Box`. No pips means that they are not marked."""

    face: Annotated[str, Field(max_length=100), AfterValidator(parse_class_name)]
    x: _Place
    y: _Place
    length: _Size
    width: _Size
    angle: _Place
    covered: bool = False
    by: Labeller = "person"
    confidence: Annotated[FiniteFloat, Field(ge=0, le=1)] = 1.0
    pips: Annotated[tuple[PipMark, ...], Field(max_length=MAX_PIPS)] = ()

    @classmethod
    def from_box(cls, face: str, box: Box, **details: object) -> Self:
        place = {
            key: round(value, 5 if key == "angle" else 2) for key, value in asdict(box).items()
        }
        if not all(abs(value) <= 1e6 for value in place.values()):
            raise InputError("a box lies far outside any picture")
        if box.width < 0.1:
            raise InputError("a box has no size")
        return cls.model_validate({"face": parse_class_name(face), **place, **details})

    @property
    def box(self) -> Box:
        return Box.long_side_first(self.x, self.y, self.length, self.width, self.angle)

    @property
    def tile(self) -> Tile | None:
        return None if self.face in (BACK, UNREADABLE) else FACES[CLASSES.index(self.face)]

    @property
    def pips_px(self) -> Floats:
        """A row each: x, y, radius, 1 if red."""
        return np.array([[p.x, p.y, p.radius, p.red] for p in self.pips], float).reshape(-1, 4)
