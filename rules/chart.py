"""The chart of ranks: every hand and tile, best first, with its names."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeVar

from paigow.common.json_types import JsonObject
from paigow.common.text import format_columns
from paigow.rules.hands import all_hands
from paigow.rules.names import TILE_NAMES, Names
from paigow.rules.ranking import Rank, Tier, tile_strength
from paigow.rules.rulesets import RuleSet
from paigow.rules.tiles import CIVIL, FACES, Tile

_Item = TypeVar("_Item")

_NUMBERS = [
    ("Ling", "líng", "零"),
    ("Yut", "yī", "一"),
    ("Yee", "èr", "二"),
    ("Sam", "sān", "三"),
    ("Say", "sì", "四"),
    ("Ng", "wǔ", "五"),
    ("Look", "liù", "六"),
    ("Chit", "qī", "七"),
    ("Bot", "bā", "八"),
    ("Gow", "jiǔ", "九"),
]
_WITH_TOP_TILE = {
    Tier.WONG: Names("Wong", "Wong", "wáng", "王"),
    Tier.KONG: Names("Kong", "Gong", "gàng", "槓"),
}


@dataclass(frozen=True, slots=True)
class Rung:
    """Things that rank alike, each one tile or two, and what they are called."""

    members: list[tuple[Tile, ...]]
    names: Names

    def to_json(self) -> JsonObject:
        tiles = [[str(tile) for tile in member] for member in self.members]
        return {"tiles": tiles, "names": self.names.to_json()}

    def row(self, place: int) -> list[str]:
        tiles = ", ".join(" ".join(map(str, member)) for member in self.members)
        names = self.names
        return [str(place), tiles, names.english, names.cantonese, names.mandarin, names.chinese]


@dataclass(frozen=True, slots=True)
class Chart:
    rules_name: str
    hands: list[Rung]  # a rung of points lists no tiles
    tiles: list[Rung]
    notes: list[str]

    def to_json(self) -> JsonObject:
        return {
            "rules": self.rules_name,
            "hands": [rung.to_json() for rung in self.hands],
            "tiles": [rung.to_json() for rung in self.tiles],
            "notes": self.notes,
        }

    def describe(self) -> str:
        def listed(title: str, rungs: list[Rung]) -> str:
            heading = ["", title, "English", "Cantonese", "Mandarin", "Chinese"]
            return format_columns(
                [heading, *(rung.row(n) for n, rung in enumerate(rungs, start=1))]
            )

        parts = [listed("Hands", self.hands), "\n".join(self.notes), listed("Tiles", self.tiles)]
        return "\n\n".join([f"Pai Gow ranks, best first ({self.rules_name})", *parts])


def build_chart(rules: RuleSet) -> Chart:
    named = (hand for hand in all_hands() if rules.rank(hand).tier != Tier.POINTS)
    hands = [
        Rung([hand.tiles for hand in alike], _hand_names(rules.rank(alike[0])))
        for alike in _best_first(named, rules.rank)
    ]
    hands += [Rung([], _points_names(points)) for points in range(9, -1, -1)]
    tiles = [
        Rung([(tile,) for tile in alike], _tile_names(alike))
        for alike in _best_first(FACES, lambda tile: tile_strength(tile, rules.gee_rank))
    ]
    return Chart(rules.name, hands, tiles, _notes(rules))


def _best_first(items: Iterable[_Item], rank: Callable[[_Item], Rank | int]) -> list[list[_Item]]:
    alike = defaultdict(list)
    for item in items:
        alike[rank(item)].append(item)
    return [alike[key] for key in sorted(alike, reverse=True)]


def _tile_names(alike: list[Tile]) -> Names:
    names = {TILE_NAMES[str(tile)] for tile in alike}
    return (
        names.pop()
        if len(names) == 1
        else Names("Six, Three", "Gee", "èrsì, dīngsān", "二四、丁三")
    )


def _hand_names(rank: Rank) -> Names:
    top = TILE_NAMES[str(rank.top_tile)]
    if rank.tier == Tier.SUPREME:
        return Names("Supreme", "Gee Joon", "zhìzūn", "至尊")
    if kind := _WITH_TOP_TILE.get(rank.tier):
        return Names(
            f"{top.english} {kind.english}",
            f"{top.cantonese} {kind.cantonese}",
            f"{top.mandarin} {kind.mandarin}",
            f"{top.chinese}{kind.chinese}",
        )
    if rank.top_tile not in CIVIL:
        return Names(f"Mixed {top.english}s", top.cantonese, top.mandarin, top.chinese)
    return Names(
        f"Double {top.english}", f"{top.cantonese} Bo", f"shuāng {top.mandarin}", f"雙{top.chinese}"
    )


def _points_names(points: int) -> Names:
    cantonese, mandarin, chinese = _NUMBERS[points]
    english = "1 point" if points == 1 else f"{points} points"
    return Names(english, f"{cantonese} Dim", f"{mandarin} diǎn", f"{chinese}點")


def _notes(rules: RuleSet) -> list[str]:
    notes = [
        "Points are the last digit of the pips' sum. 4-2 and 2-1 count the better of 3 and 6.",
        "On equal points the better top tile wins. The other tile never counts.",
        "The banker wins a tie." if rules.ties == "banker" else "A tie makes the seat a push.",
    ]
    if rules.zero_zero == "banker":
        notes.append("Zero against zero goes to the banker, whatever the tiles.")
    return notes
