"""What lies at each seat: a setting, or the reason why none can be given."""

from collections.abc import Sequence
from dataclasses import dataclass

from paigow.rules import Hand, Tile
from paigow.rules.hands import Setting, surplus
from paigow.rules.verdicts import high_first
from paigow.table.groups import pair_up
from paigow.table.layout import Table
from paigow.vision.sighting import Sighting


@dataclass(frozen=True, slots=True)
class SeatReading:
    tiles: tuple[Sighting, ...]
    setting: Setting | None = None  # the high hand first
    doubt: str = ""  # given whenever there is no setting

    @property
    def faces(self) -> list[Tile]:
        return [tile.face for tile in self.tiles if tile.face and tile.sure]

    @property
    def face_up(self) -> int:
        return sum(tile.face is not None for tile in self.tiles)


def read_seats(
    table: Table, tiles: Sequence[Sighting], size_wh: tuple[int, int]
) -> dict[str, SeatReading]:
    """An empty seat is left out."""
    holders = [[s.name for s in table.seats if s.holds(tile.centre_px, size_wh)] for tile in tiles]
    too_many = surplus(tile.face for tile in tiles if tile.face and tile.sure)
    readings = {}
    for name in table.seat_names:
        held = [(tile, names) for tile, names in zip(tiles, holders, strict=True) if name in names]
        own = tuple(tile for tile, _ in held)
        if any(len(names) > 1 for _, names in held):
            readings[name] = SeatReading(own, doubt="a tile lies in two seats' areas")
        elif own:
            readings[name] = _read_seat(table, own, too_many)
    return readings


def _read_seat(table: Table, tiles: tuple[Sighting, ...], too_many: dict[Tile, str]) -> SeatReading:
    faces = SeatReading(tiles).faces
    backs = sum(tile.face is None for tile in tiles)
    dealt = table.rules.tiles_each
    if len(tiles) != dealt:
        doubt = f"{_tiles(len(tiles))} in sight, not {dealt}"
    elif backs:
        doubt = f"{_tiles(backs)} face down"
    elif len(faces) < dealt:
        guesses = ", ".join(tile.face_name for tile in tiles if not tile.sure)
        doubt = f"{_tiles(dealt - len(faces))} not read for sure (perhaps {guesses})"
    elif faults := [too_many[face] for face in faces if face in too_many]:
        doubt = faults[0]
    elif dealt == 2:
        return SeatReading(tiles, (Hand(*faces),))
    elif pairing := pair_up(tiles):
        first, second = (Hand(faces[a], faces[b]) for a, b in pairing)
        return SeatReading(tiles, high_first(table.rules, (first, second)))
    else:
        doubt = "the tiles do not lie as two clear groups"
    return SeatReading(tiles, doubt=doubt)


def _tiles(count: int) -> str:
    return "1 tile" if count == 1 else f"{count} tiles"
