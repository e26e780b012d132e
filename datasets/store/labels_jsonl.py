"""Reading a folder's `labels.jsonl`: one picture a line, shaped as `paigow read --json` prints."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, FiniteFloat, ValidationError

from paigow.common.errors import InputError
from paigow.common.files import read_text
from paigow.common.text import normalize_text
from paigow.datasets.store.annotations import BACK, UNREADABLE
from paigow.rules import Tile
from paigow.vision.sighting import Sighting

_MOST_MEGABYTES = 64
_Pixel = Annotated[FiniteFloat, Field(ge=-1e6, le=1e6)]
_Corners = Annotated[tuple[tuple[_Pixel, _Pixel], ...], Field(min_length=4, max_length=4)]


def _face_name(text: str) -> str:
    return (
        normalize_text(text)
        if normalize_text(text) in (BACK, UNREADABLE)
        else str(Tile.parse(text))
    )


class LabelledTile(BaseModel, frozen=True):
    face: Annotated[str, AfterValidator(_face_name)]
    corners: _Corners
    visibility: Annotated[
        Literal["full", "partial"], BeforeValidator(lambda v: normalize_text(str(v)))
    ] = "full"

    def to_sighting(self) -> Sighting:
        face = None if self.face in (BACK, UNREADABLE) else Tile.parse(self.face)
        return Sighting(face, self.corners, confidence=1.0, sure=True)


class LabelledPicture(BaseModel, frozen=True):
    image: str
    tiles: tuple[LabelledTile, ...]
    complete: bool = True  # false where some backs are not labelled


def load_labels(folder: Path) -> list[LabelledPicture]:
    path = folder / "labels.jsonl"
    pictures = []
    for number, line in enumerate(read_text(path, _MOST_MEGABYTES).split("\n"), start=1):
        if not line.strip():
            continue
        try:
            pictures.append(LabelledPicture.model_validate_json(line))
        except ValidationError as error:
            fault = error.errors()[0]
            where = "".join(f"{part}: " for part in fault["loc"])
            raise InputError(f"{path}, line {number}: {where}{fault['msg']}") from None
    if not pictures:
        raise InputError(f"{path}: it lists no pictures")
    return pictures
