"""The table file: the rules, the first banker, and where each seat lies in the picture."""

from dataclasses import dataclass
from decimal import Decimal
from itertools import combinations
from pathlib import Path

from paigow.rules.documents import Section, keyed, load_document
from paigow.rules.errors import InputError, blaming
from paigow.rules.rulesets import RuleSet, find_ruleset
from paigow.rules.text import checked_name, folded, quoted, suggestion
from paigow.table.shapes import contains, edges_cross, signed_area
from paigow.vision.sighting import Point

FILE_VERSION = 1
_MOST_SEATS = 16
_MOST_CORNERS = 32
_OVERHANG = 0.5  # an area may reach past the frame; much more is pixels or percent


@dataclass(frozen=True, slots=True)
class Seat:
    name: str
    area: tuple[Point, ...]  # fractions of the frame

    def holds(self, point_px: Point, size_wh: tuple[int, int]) -> bool:
        return contains(self.area, (point_px[0] / size_wh[0], point_px[1] / size_wh[1]))


@dataclass(frozen=True, slots=True)
class Table:
    rules: RuleSet
    banker: str  # the first
    seats: tuple[Seat, ...]  # in dealing order

    @property
    def seat_names(self) -> list[str]:
        return [seat.name for seat in self.seats]


def load_table(path: Path) -> Table:
    return load_document(path, FILE_VERSION, lambda document: _table(document, path.parent))


def seat_named(name: str, seat_names: list[str]) -> str:
    for seat_name in seat_names:
        if folded(seat_name) == folded(name):
            return seat_name
    raise InputError(f"banker {quoted(name)} is not a seat. {suggestion(name, seat_names)}")


def _table(document: Section, folder: Path) -> Table:
    values = keyed(document, ("rules", "banker", "seats"))
    entries = values["seats"]
    if not isinstance(entries, list) or not 2 <= len(entries) <= _MOST_SEATS:
        raise InputError(f"a table needs 2 to {_MOST_SEATS} [[seats]]")
    seats = tuple(_seat(entry, number) for number, entry in enumerate(entries, start=1))
    for first, second in combinations(seats, 2):
        if folded(first.name) == folded(second.name):
            raise InputError(f"two seats are named {quoted(first.name)}")
    banker = seat_named(checked_name(values["banker"], "banker"), [seat.name for seat in seats])
    return Table(find_ruleset(str(values["rules"]), folder), banker, seats)


def _seat(entry: object, number: int) -> Seat:
    with blaming(f"seat {number}"):
        values = keyed(entry, ("name", "area"))
        name = checked_name(values["name"], "name")
    return Seat(name, _area(values["area"], f"seat {quoted(name)}: area"))


def _area(corners: object, what: str) -> tuple[Point, ...]:
    if not (isinstance(corners, list) and 3 <= len(corners) <= _MOST_CORNERS):
        raise InputError(f"{what} must be a list of 3 to {_MOST_CORNERS} corners, each [x, y]")
    area = tuple(_corner(corner, what) for corner in corners)
    if edges_cross(area):
        raise InputError(f"{what} crosses itself: list its corners in order around it")
    if abs(signed_area(area)) < 1e-6:
        raise InputError(f"{what} encloses nothing")
    return area


def _corner(corner: object, what: str) -> Point:
    shown = quoted(f"[{', '.join(map(str, corner))}]" if isinstance(corner, list) else corner)
    if not isinstance(corner, list) or [type(n) in (int, Decimal) for n in corner] != [True] * 2:
        raise InputError(f"{what} has {shown} where a corner [x, y] should be")
    x, y = (float(Decimal(share)) for share in corner)
    if not all(-_OVERHANG <= share <= 1 + _OVERHANG for share in (x, y)):
        raise InputError(f"{what} has {shown}, but takes fractions of the frame, 0 to 1")
    return x, y
