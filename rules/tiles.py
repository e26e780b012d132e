"""The 21 faces and the set of 32."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Self

from paigow.rules.errors import InputError
from paigow.rules.text import quoted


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
            raise InputError(f"expected one tile, found {len(tiles)} in {quoted(text)}")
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

# A name listed under two faces is refused as ambiguous.
_NAMES = {
    (6, 6): "heaven, teen, tian, 天",
    (1, 1): "earth, day, di, 地",
    (4, 4): "man, yun, ren, 人",
    (3, 1): "goose, harmony, gor, e, he, 鵝, 鹅, 和",
    (5, 5): "plum flower, plum, mooy, meihua, 梅花",
    (3, 3): "long, chong, changsan, 長三, 长三",
    (2, 2): "board, bon, bandeng, 板凳",
    (6, 5): "hatchet, foo, futou, 斧頭, 斧头",
    (6, 4): "partition, ping, pingfeng, 屏風, 屏风, 紅頭十, 红头十",
    (6, 1): "long leg seven, tit, gaojiao qi, 高腳七, 高脚七",
    (5, 1): "big head six, look, tongchui liu, 銅錘六, 铜锤六, 伶冧六, 大頭六, 大头六",
    (6, 3): "nine, chop gow, za jiu, 雜九, 杂九",
    (5, 4): "nine, chop gow, za jiu, 雜九, 杂九",
    (6, 2): "eight, chop bot, za ba, 雜八, 杂八",
    (5, 3): "eight, chop bot, za ba, 雜八, 杂八",
    (5, 2): "seven, chop chit, za qi, 雜七, 杂七",
    (4, 3): "seven, chop chit, za qi, 雜七, 杂七",
    (4, 2): "six, gee, ersi, 二四, 大頭六, 大头六",
    (4, 1): "five, chop ng, za wu, 雜五, 杂五",
    (3, 2): "five, chop ng, za wu, 雜五, 杂五",
    (2, 1): "three, gee, dingsan, 丁三",
}
_LONGEST_NAME_WORDS = 3
_LONGEST_TEXT = 200
_WORD = re.compile(r"\[?\s*(\d)(?:\s*[-:]\s*)?(\d)(?![\d:-])\s*\]?|[^\s,+、]+")
_DASHES = dict.fromkeys(map(ord, "\u2010\u2011\u2012\u2013\u2014\u2212"), "-")


def _faces_named(words: list[str]) -> list[Tile]:
    wanted = re.sub("[-_]", "", "".join(words))
    return [
        Tile(*face) for face, names in _NAMES.items() if wanted in names.replace(" ", "").split(",")
    ]


def _plain(text: str) -> str:
    """Without case, tone marks, full-width forms, invisible marks or typographic dashes."""
    letters = unicodedata.normalize("NFKD", text).casefold().translate(_DASHES)
    return "".join(char for char in letters if unicodedata.category(char) not in ("Mn", "Cf"))


def parse_tiles(text: str) -> list[Tile]:
    """Every tile in a line of faces and names. The longest name that fits is taken."""
    if len(text) > _LONGEST_TEXT:
        raise InputError(f"{quoted(text)} is too long for tiles: over {_LONGEST_TEXT} characters")
    words = list(_WORD.finditer(_plain(text)))
    tiles = []
    while words:
        if words[0][1]:
            low, high = sorted(map(int, words.pop(0).groups()))
            tiles.append(Tile(high, low))
            continue
        for count in range(min(_LONGEST_NAME_WORDS, len(words)), 0, -1):
            name = [word[0] for word in words[:count]]
            if faces := _faces_named(name):
                break
        else:
            raise InputError(f"{quoted(words[0][0])} is not a tile: write a face such as 6-5")
        if len(faces) > 1:
            raise InputError(
                f"{quoted(' '.join(name))} could be {faces[0]} or {faces[1]}: write the face"
            )
        tiles.append(faces[0])
        del words[:count]
    return tiles
