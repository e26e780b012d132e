"""The 21 faces and the set of 32."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache
from typing import Self

from paigow.common.errors import InputError
from paigow.common.text import quote_text, suggest_closest
from paigow.rules.names import spellings


@dataclass(frozen=True, slots=True)
class Tile:
    """One face. Tiles have no `<`: rank belongs to a rule set.

    >>> print(Tile.parse("[5:6]"), Tile.parse("Teen"))
    6-5 6-6
    """

    high: int
    low: int

    def __post_init__(self) -> None:
        if not 1 <= self.low <= self.high <= 6:
            raise InputError(f"no tile {self}: halves are 1 to 6, high half first")

    def __str__(self) -> str:
        return f"{self.high}-{self.low}"

    @property
    def pips(self) -> int:
        return self.high + self.low

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read `6-5`, `5-6`, `6:5`, `[6:5]`, `65` or a traditional name."""
        tiles = parse_tiles(text)
        if len(tiles) != 1:
            raise InputError(f"expected one tile, found {len(tiles)} in {quote_text(text)}")
        return cls(tiles[0].high, tiles[0].low)


CIVIL = tuple(
    Tile(int(face[0]), int(face[1]))
    for face in ("66", "11", "44", "31", "55", "33", "22", "65", "64", "61", "51")
)
MILITARY = tuple(
    Tile(int(face[0]), int(face[1]))
    for face in ("63", "54", "62", "53", "52", "43", "42", "41", "32", "21")
)
FACES = CIVIL + MILITARY
FULL_SET = CIVIL + FACES

_LONGEST_NAME_WORDS = 3
_LONGEST_TEXT = 500
_WORD = re.compile(r"\[?\s*(\d)(?:\s*[-:]\s*)?(\d)(?![\d:-])\s*\]?|[^\s,+、]+")
_DASHES = dict.fromkeys(map(ord, "\u2010\u2011\u2012\u2013\u2014\u2212"), "-")


def _faces_named(words: list[str]) -> list[Tile]:
    wanted = re.sub("[-_]", "", "".join(words))
    return [face for name, face in _names() if name.replace(" ", "") == wanted]


@cache
def _names() -> list[tuple[str, Tile]]:
    return [(_plain(name), face) for face in FACES for name in spellings(str(face))]


def _nearest(words: list[str]) -> str:
    """A hint for the first of some words, which may begin a name of several."""
    if digits := re.findall(r"\d", words[0]):
        high, low = sorted((min(max(int(n), 1), 6) for n in (digits * 2)[:2]), reverse=True)
        return f'Did you mean "{high}-{low}"?'
    starts = [" ".join(words[:count]) for count in range(1, _LONGEST_NAME_WORDS + 1)]
    hints = (suggest_closest(start, (name for name, _ in _names())) for start in starts)
    return next(filter(None, hints), "Write a face such as 6-5.")


def _plain(text: str) -> str:
    """Without case, tone marks, full-width forms, invisible marks or typographic dashes."""
    letters = unicodedata.normalize("NFKD", text).casefold().translate(_DASHES)
    return "".join(char for char in letters if unicodedata.category(char) not in ("Mn", "Cf"))


def parse_tiles(text: str) -> list[Tile]:
    """Every tile in a line of faces and names. The longest name that fits is taken."""
    if len(text) > _LONGEST_TEXT:
        raise InputError(
            f"{quote_text(text)} is too long for tiles: over {_LONGEST_TEXT} characters"
        )
    words = list(_WORD.finditer(_plain(text)))
    tiles = []
    while words:
        if words[0][1]:
            low, high = sorted(map(int, words.pop(0).groups()))
            if low < 1 or high > 6:
                hint = _nearest([f"{high}{low}"])
                raise InputError(f"no tile {high}-{low}: halves are 1 to 6. {hint}")
            tiles.append(Tile(high, low))
            continue
        for count in range(min(_LONGEST_NAME_WORDS, len(words)), 0, -1):
            name = [word[0] for word in words[:count]]
            if faces := _faces_named(name):
                break
        else:
            hint = _nearest([word[0] for word in words])
            raise InputError(f"{quote_text(words[0][0])} is not a tile. {hint}")
        if len(faces) > 1:
            raise InputError(
                f"{quote_text(' '.join(name))} could be {faces[0]} or {faces[1]}: write the face"
            )
        tiles.append(faces[0])
        del words[:count]
    return tiles
