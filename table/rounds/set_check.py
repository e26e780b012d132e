"""The opening check: all 32 tiles face up, which is no round."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from paigow.rules import Tile
from paigow.rules.ranking import Tier
from paigow.rules.tiles import FULL_SET
from paigow.table.layout.table import Table
from paigow.table.tracking.seat_reading import read_seats, sure_faces
from paigow.vision.sighting import Sighting, View

_SPREAD_FACES = 24
_GATHERED_FACES = 3  # a shuffle leaves a few face up


@dataclass(frozen=True, slots=True)
class SetCheck:
    read: int
    missing: tuple[Tile, ...]  # or among those that could not be read
    extra: tuple[Tile, ...]
    unsure: int
    backs: int

    @classmethod
    def of(cls, tiles: Sequence[Sighting]) -> "SetCheck":
        faces, whole = sure_faces(tiles), Counter(FULL_SET)
        backs = sum(tile.face is None for tile in tiles)
        missing, extra = tuple((whole - faces).elements()), tuple((faces - whole).elements())
        return cls(faces.total(), missing, extra, len(tiles) - faces.total() - backs, backs)

    @property
    def is_complete(self) -> bool:
        return not (self.missing or self.extra or self.unsure or self.backs)

    def to_json(self) -> dict[str, object]:
        return {
            "complete": self.is_complete,
            "read": self.read,
            "missing": [str(face) for face in self.missing],
            "extra": [str(face) for face in self.extra],
            "unsure": self.unsure,
            "backs": self.backs,
        }


class SetCheckState:
    """A spread is looked for until play begins, and again whenever a dealer asks."""

    def __init__(self) -> None:
        self.is_asked = False
        self.spread_lies = False
        self.result: SetCheck | None = None
        self._has_begun = False

    @property
    def holds_play(self) -> bool:
        return self.is_asked or self.spread_lies

    @property
    def needs_scan(self) -> bool:
        return self.holds_play or not self._has_begun

    def step(self, table: Table, view: View, *, in_play: bool) -> None:
        """`in_play` if tiles have been dealt, or a round is over."""
        self._has_begun |= in_play and not self.holds_play
        if view.full_scan is not None and self.needs_scan:
            face_up = sum(tile.face is not None for tile in view.full_scan)
            if face_up >= _SPREAD_FACES and (self.holds_play or not _is_a_round(table, view)):
                self.spread_lies = True
            elif self.spread_lies and face_up <= _GATHERED_FACES:
                self.is_asked = self.spread_lies = False
            self.result = SetCheck.of(view.full_scan) if self.holds_play else None


def _is_a_round(table: Table, view: View) -> bool:
    """A full table shows 32 faces too, but in hands, and not all of them pairs."""
    readings = read_seats(table, view.full_scan or (), view.size_wh).values()
    held = [reading for reading in readings if len(reading.tiles) >= 2]
    hands = [hand for reading in held for hand in reading.setting or ()]
    whole = sum(len(reading.tiles) == table.rules.tiles_each for reading in held)
    in_pairs = bool(hands) and all(table.rules.rank(hand).tier >= Tier.PAIR for hand in hands)
    return whole >= max(2, len(held) - 1) and not in_pairs
