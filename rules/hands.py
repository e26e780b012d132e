"""Two tiles make a hand, and two hands a seat's setting."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Self

from paigow.common.errors import InputError
from paigow.common.text import quote_text
from paigow.rules.tiles import FACES, FULL_SET, Tile, parse_tiles


@dataclass(frozen=True, slots=True, init=False)
class Hand:
    """Two tiles, the better first. Hands have no `<`: rank belongs to a rule set.

    >>> print(Hand.parse("4-2 6-5"))
    6-5 4-2
    """

    tiles: tuple[Tile, Tile]

    def __init__(self, first: Tile, second: Tile, /) -> None:
        check_fits_one_set({"the hand": (first, second)})
        object.__setattr__(self, "tiles", tuple(sorted((first, second), key=FACES.index)))

    def __str__(self) -> str:
        return " ".join(map(str, self.tiles))

    @classmethod
    def parse(cls, text: str) -> Self:
        tiles = parse_tiles(text)
        if len(tiles) != 2:
            raise InputError(
                f"a hand is two tiles, but {quote_text(text.strip())} has {len(tiles)}"
            )
        return cls(*tiles)


def all_hands() -> list[Hand]:
    """Each combination of faces once."""
    pairs = combinations(sorted(FULL_SET, key=FACES.index), 2)
    return [Hand(*tiles) for tiles in dict.fromkeys(pairs)]


Setting = tuple[Hand, ...]  # two hands, or one where the rules deal two tiles


def parse_setting(text: str, hands: int = 2) -> Setting:
    """Hands with a slash between, in either order."""
    groups = text.replace("\N{FULLWIDTH SOLIDUS}", "/").split("/")
    if len(groups) != hands:
        wanted = (
            'two hands: write "6-5 5-1 / 6-6 6-6"' if hands == 2 else 'one hand: write "6-5 5-1"'
        )
        raise InputError(f"{quote_text(text)} is not {wanted}")
    return tuple(map(Hand.parse, groups))


def format_setting(setting: Setting) -> str:
    return " / ".join(map(str, setting))


def setting_to_json(setting: Setting) -> list[list[str]]:
    return [[str(tile) for tile in hand.tiles] for hand in setting]


def tiles_of(setting: Setting) -> tuple[Tile, ...]:
    return tuple(tile for hand in setting for tile in hand.tiles)


def find_surplus_faces(tiles: Iterable[Tile]) -> dict[Tile, str]:
    """Each face that appears more often than a set holds it, with that said in words."""
    return {
        face: f"{face} appears {count} times, but a set holds {FULL_SET.count(face)}"
        for face, count in Counter(tiles).items()
        if count > FULL_SET.count(face)
    }


def check_fits_one_set(holdings: Mapping[str, tuple[Tile, ...]]) -> None:
    for face, fault in find_surplus_faces(
        tile for tiles in holdings.values() for tile in tiles
    ).items():
        holders = (
            f"{who} has {held.count(face)}" for who, held in holdings.items() if face in held
        )
        raise InputError(f"{fault} ({', '.join(holders)})")
