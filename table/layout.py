"""The table file: the rules, the first banker, and where each seat lies in the picture."""

import re
import tomllib
import unicodedata
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any

from paigow.rules.errors import InputError
from paigow.rules.ranking import RuleSet, ruleset
from paigow.rules.text import folded, quoted, suggestion
from paigow.table.shapes import contains, edges_cross, signed_area
from paigow.vision.files import read_text
from paigow.vision.sighting import Point

FILE_VERSION = 1
_MOST_MEGABYTES = 1
_MOST_SEATS = 16
_MOST_CORNERS = 32
_LONGEST_NAME = 40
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
    # Text pasted from a page or typed in Chinese has spaces that TOML does not know.
    text = re.sub("[\u00a0\u3000]", " ", read_text(path, _MOST_MEGABYTES))
    try:
        return _table(tomllib.loads(text))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not valid TOML: {error}") from None


def seat_named(name: str, seat_names: list[str]) -> str:
    for seat_name in seat_names:
        if folded(seat_name) == folded(name):
            return seat_name
    raise InputError(f"banker {quoted(name)} is not a seat. {suggestion(name, seat_names)}")


def _table(document: dict[str, Any]) -> Table:
    # Before the keys, which a later version may add to.
    if (version := str(document.get("version", FILE_VERSION))) != str(FILE_VERSION):
        raise InputError(
            f"version {quoted(version)} is not one that can be read: {FILE_VERSION} is"
        )
    _, rules, banker, entries = _values(document, ("version", "rules", "banker", "seats"), "")
    if not isinstance(entries, list) or not 2 <= len(entries) <= _MOST_SEATS:
        raise InputError(f"a table needs 2 to {_MOST_SEATS} [[seats]]")
    seats = tuple(_seat(entry, number) for number, entry in enumerate(entries, start=1))
    for first, second in combinations(seats, 2):
        if folded(first.name) == folded(second.name):
            raise InputError(f"two seats are named {quoted(first.name)}")
    first_banker = seat_named(_name(banker, "banker"), [seat.name for seat in seats])
    return Table(ruleset(_name(rules, "rules")), first_banker, seats)


def _values(section: object, keys: tuple[str, ...], where: str) -> list[Any]:
    if not isinstance(section, dict):
        raise InputError(f"{where}expected {' and '.join(keys)}")
    values = {}
    for key, value in section.items():
        if folded(key) not in keys:
            raise InputError(f"{where}unknown key {quoted(key)}. {suggestion(key, keys)}")
        if folded(key) in values:
            raise InputError(f"{where}{quoted(key)} is given twice")
        values[folded(key)] = value
    if missing := [key for key in keys if key not in values]:
        raise InputError(f"{where}{quoted(missing[0])} is missing")
    return [values[key] for key in keys]


def _name(value: object, what: str) -> str:
    name = " ".join(str(value).split()) if type(value) in (str, int) else ""
    if not 0 < len(name) <= _LONGEST_NAME or any(unicodedata.category(c) == "Cc" for c in name):
        raise InputError(f"{what} must be text of 1 to {_LONGEST_NAME} printable characters")
    return name


def _seat(entry: object, number: int) -> Seat:
    name, area = _values(entry, ("name", "area"), f"seat {number}: ")
    name = _name(name, f"seat {number}: name")
    return Seat(name, _area(area, f"seat {quoted(name)}: area"))


def _area(corners: object, what: str) -> tuple[Point, ...]:
    if not (isinstance(corners, list) and 3 <= len(corners) <= _MOST_CORNERS):
        raise InputError(f"{what} must be a list of 3 to {_MOST_CORNERS} corners, each [x, y]")
    for corner in corners:
        if not isinstance(corner, list) or [type(n) in (int, float) for n in corner] != [True] * 2:
            raise InputError(f"{what} has {quoted(corner)} where a corner [x, y] should be")
        if not all(-_OVERHANG <= share <= 1 + _OVERHANG for share in corner):
            raise InputError(
                f"{what} has {quoted(corner)}, but takes fractions of the frame, 0 to 1"
            )
    area = tuple((float(x), float(y)) for x, y in corners)
    if edges_cross(area):
        raise InputError(f"{what} crosses itself: list its corners in order around it")
    if abs(signed_area(area)) < 1e-6:
        raise InputError(f"{what} encloses nothing")
    return area
