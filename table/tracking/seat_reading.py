"""What lies at a seat: a setting, or the reason why none can be given."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from paigow.rules import Hand, Tile
from paigow.rules.hands import Setting, tiles_of
from paigow.rules.rulesets import RuleSet
from paigow.rules.tiles import FULL_SET
from paigow.rules.verdicts import sort_high_first
from paigow.table.layout.table import Table
from paigow.table.reasons import Reason
from paigow.table.tracking.groups import Pairing, find_pairing
from paigow.vision.sighting import Sighting

UNCLEAR_GROUPS = Reason("unclear_groups")
IN_TWO_AREAS = Reason("two_areas")
ONE_SET = Counter(FULL_SET)


@dataclass(frozen=True, slots=True)
class SeatReading:
    """A seat's tiles, with their setting or a doubt."""

    tiles: tuple[Sighting, ...] = ()
    setting: Setting | None = None  # the high hand first
    doubt: Reason | None = None  # given whenever there is no setting
    track_ids: tuple[int, ...] = ()

    @property
    def faces(self) -> Counter[Tile]:
        return Counter(tiles_of(self.setting)) if self.setting else sure_faces(self.tiles)

    def with_doubt(self, doubt: Reason) -> "SeatReading":
        return replace(self, setting=None, doubt=doubt)


def sure_faces(tiles: Iterable[Sighting]) -> Counter[Tile]:
    return Counter(tile.face for tile in tiles if tile.face and tile.sure)


def find_surplus(faces: Counter[Tile], code: str = "surplus") -> dict[Tile, Reason]:
    """Return each face of which there are more than a set holds, with that as a reason."""
    return {
        face: Reason(code, {"face": str(face), "count": count, "held": ONE_SET[face]})
        for face, count in faces.items()
        if count > ONE_SET[face]
    }


def read_seats(
    table: Table, tiles: Sequence[Sighting], size_wh: tuple[int, int]
) -> dict[str, SeatReading]:
    """Read every seat that has tiles in a single picture."""
    holders = [table.seats_at(tile.centre_px, size_wh) for tile in tiles]
    surplus = find_surplus(sure_faces(tiles))
    readings = {}
    for name in table.seat_names:
        held = [(tile, names) for tile, names in zip(tiles, holders, strict=True) if name in names]
        if not held:
            continue
        reading = read_seat(table.rules, tuple(tile for tile, _ in held))
        too_many = [surplus[face] for face in reading.faces if face in surplus]
        if any(len(names) > 1 for _, names in held):
            reading = reading.with_doubt(IN_TWO_AREAS)
        elif reading.setting and too_many:
            reading = reading.with_doubt(too_many[0])
        readings[name] = reading
    return readings


def read_seat(
    rules: RuleSet, tiles: tuple[Sighting, ...], pairing: Pairing | None = None
) -> SeatReading:
    """Read one seat, taking its groups from their spacing unless a `pairing` is given."""
    faces = [tile.face for tile in tiles if tile.face and tile.sure]
    backs = sum(tile.face is None for tile in tiles)
    dealt = rules.tiles_each
    if len(tiles) != dealt:
        doubt = Reason("wrong_count", {"count": len(tiles), "dealt": dealt})
    elif backs:
        doubt = Reason("face_down", {"count": backs})
    elif len(faces) < dealt:
        guesses = ", ".join(tile.face_name for tile in tiles if not tile.sure)
        doubt = Reason("unread", {"count": dealt - len(faces), "guesses": guesses})
    elif surplus := find_surplus(Counter(faces)):
        doubt = next(iter(surplus.values()))
    elif dealt == 2:
        return SeatReading(tiles, (Hand(*faces),))
    elif pairing := pairing or find_pairing(tiles):
        hands = [Hand(faces[a], faces[b]) for a, b in pairing]
        return SeatReading(tiles, sort_high_first(rules, hands))
    else:
        doubt = UNCLEAR_GROUPS
    return SeatReading(tiles, doubt=doubt)
