"""What lies at a seat: a setting, or the reason why none can be given."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from paigow.rules import Hand, Tile
from paigow.rules.hands import Setting, find_surplus_faces, tiles_of
from paigow.rules.rulesets import RuleSet
from paigow.rules.verdicts import sort_high_first
from paigow.table.layout.table import Table
from paigow.table.tracking.groups import Pairing, find_pairing, possible_pairings
from paigow.vision.sighting import Sighting

UNCLEAR_GROUPS = "the tiles do not lie as two clear groups"
IN_TWO_AREAS = "a tile lies in two seats' areas"


@dataclass(frozen=True, slots=True)
class SeatReading:
    tiles: tuple[Sighting, ...]
    setting: Setting | None = None  # the high hand first
    doubt: str = ""  # given whenever there is no setting
    track_ids: tuple[int, ...] = ()  # of the tiles' tracks
    first: Hand | None = None  # the group that was shown before the other
    pending: bool = False  # the seat may yet be shown, so the doubt is no verdict

    @property
    def faces(self) -> Counter[Tile]:
        return Counter(tiles_of(self.setting)) if self.setting else sure_faces(self.tiles)

    def with_doubt(self, doubt: str) -> "SeatReading":
        return replace(self, setting=None, doubt=doubt, first=None, pending=False)


def sure_faces(tiles: Sequence[Sighting]) -> Counter[Tile]:
    return Counter(tile.face for tile in tiles if tile.face and tile.sure)


def read_seats(
    table: Table, tiles: Sequence[Sighting], size_wh: tuple[int, int]
) -> dict[str, SeatReading]:
    """From one picture. An empty seat is left out."""
    holders = [table.seats_at(tile.centre_px, size_wh) for tile in tiles]
    too_many = find_surplus_faces(sure_faces(tiles).elements())
    readings = {}
    for name in table.seat_names:
        held = [(tile, names) for tile, names in zip(tiles, holders, strict=True) if name in names]
        if not held:
            continue
        reading = read_seat(table.rules, tuple(tile for tile, _ in held))
        if any(len(names) > 1 for _, names in held):
            reading = reading.with_doubt(IN_TWO_AREAS)
        elif reading.setting and (faults := [too_many[f] for f in reading.faces if f in too_many]):
            reading = reading.with_doubt(faults[0])
        readings[name] = reading
    return readings


def read_seat(
    rules: RuleSet,
    tiles: tuple[Sighting, ...],
    first: Hand | None = None,
    pairing: Pairing | None = None,
) -> SeatReading:
    """A `pairing` is a person's word. Where the tiles lie unclearly, the `first` group tells."""
    faces = [tile.face for tile in tiles if tile.face and tile.sure]
    backs = sum(tile.face is None for tile in tiles)
    dealt = rules.tiles_each
    if len(tiles) != dealt:
        doubt = f"{_tiles(len(tiles))} in sight, not {dealt}"
    elif backs:
        doubt = f"{_tiles(backs)} face down"
    elif len(faces) < dealt:
        guesses = ", ".join(tile.face_name for tile in tiles if not tile.sure)
        doubt = f"{_tiles(dealt - len(faces))} not read for sure (perhaps {guesses})"
    elif faults := find_surplus_faces(faces):
        doubt = next(iter(faults.values()))
    elif dealt == 2:
        return SeatReading(tiles, (Hand(*faces),))
    elif pairing := pairing or find_pairing(tiles) or _keeping(first, tiles, faces):
        return SeatReading(tiles, sort_high_first(rules, _hands(faces, pairing)))
    else:
        doubt = UNCLEAR_GROUPS
    return SeatReading(tiles, doubt=doubt)


def _keeping(first: Hand | None, tiles: Sequence[Sighting], faces: list[Tile]) -> Pairing | None:
    pairings = possible_pairings(tiles) if first else []
    return next((pairing for pairing in pairings if first in _hands(faces, pairing)), None)


def _hands(faces: Sequence[Tile], pairing: Pairing) -> list[Hand]:
    return [Hand(faces[a], faces[b]) for a, b in pairing]


def _tiles(count: int) -> str:
    return "1 tile" if count == 1 else f"{count} tiles"
