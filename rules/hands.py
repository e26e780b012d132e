"""Two tiles make a hand, and two hands a seat's setting."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self

from paigow.rules.errors import InputError
from paigow.rules.text import quoted
from paigow.rules.tiles import FACES, FULL_SET, Tile, parse_tiles


@dataclass(frozen=True, slots=True, init=False)
class Hand:
    """Two tiles, the better first. Hands have no `<`: rank belongs to a rule set.

    >>> print(Hand.parse("4-2 6-5"))
    6-5 4-2
    """

    tiles: tuple[Tile, Tile]

    def __init__(self, first: Tile, second: Tile, /) -> None:
        check_one_set({"the hand": (first, second)})
        object.__setattr__(self, "tiles", tuple(sorted((first, second), key=FACES.index)))

    def __str__(self) -> str:
        return " ".join(map(str, self.tiles))

    @classmethod
    def parse(cls, text: str) -> Self:
        tiles = parse_tiles(text)
        if len(tiles) != 2:
            raise InputError(f"a hand is two tiles, but {quoted(text.strip())} has {len(tiles)}")
        return cls(*tiles)


Setting = tuple[Hand, Hand]


def parse_setting(text: str) -> Setting:
    """Two hands with a slash between, in either order."""
    groups = text.replace("\N{FULLWIDTH SOLIDUS}", "/").split("/")
    if len(groups) != 2:
        raise InputError(f'{quoted(text)} is not two hands: write them as "6-5 5-1 / 6-6 6-6"')
    return Hand.parse(groups[0]), Hand.parse(groups[1])


def tiles_of(setting: Setting) -> tuple[Tile, ...]:
    return setting[0].tiles + setting[1].tiles


def surplus(tiles: Iterable[Tile]) -> dict[Tile, str]:
    """Each face that appears more often than a set holds it, with that said in words."""
    return {
        face: f"{face} appears {count} times, but a set holds {FULL_SET.count(face)}"
        for face, count in Counter(tiles).items()
        if count > FULL_SET.count(face)
    }


def check_one_set(holdings: Mapping[str, tuple[Tile, ...]]) -> None:
    for face, fault in surplus(tile for tiles in holdings.values() for tile in tiles).items():
        holders = (
            f"{who} has {held.count(face)}" for who, held in holdings.items() if face in held
        )
        raise InputError(f"{fault} ({', '.join(holders)})")
