"""What tiles are called in English, Cantonese (as casinos spell it), Mandarin and Chinese."""

from dataclasses import asdict, dataclass

_TO_SIMPLIFIED = str.maketrans("鵝長頭風紅腳銅錘雜雙槓點", "鹅长头风红脚铜锤杂双杠点")


@dataclass(frozen=True, slots=True)
class Names:
    """Holds what one tile or hand is called in each language."""

    english: str
    cantonese: str
    mandarin: str
    chinese: str  # in traditional characters

    def to_json(self) -> dict[str, str]:
        return {**asdict(self), "simplified": self.chinese.translate(_TO_SIMPLIFIED)}


_NINE = Names("Nine", "Chop Gow", "zá jiǔ", "雜九")
_EIGHT = Names("Eight", "Chop Bot", "zá bā", "雜八")
_SEVEN = Names("Seven", "Chop Chit", "zá qī", "雜七")
_FIVE = Names("Five", "Chop Ng", "zá wǔ", "雜五")
TILE_NAMES = {
    "6-6": Names("Heaven", "Teen", "tiān", "天"),
    "1-1": Names("Earth", "Day", "dì", "地"),
    "4-4": Names("Man", "Yun", "rén", "人"),
    "3-1": Names("Goose", "Gor", "é", "鵝"),
    "5-5": Names("Plum Flower", "Mooy", "méihuā", "梅花"),
    "3-3": Names("Long", "Chong", "chángsān", "長三"),
    "2-2": Names("Board", "Bon", "bǎndèng", "板凳"),
    "6-5": Names("Hatchet", "Foo", "fǔtóu", "斧頭"),
    "6-4": Names("Partition", "Ping", "píngfēng", "屏風"),
    "6-1": Names("Long Leg Seven", "Tit", "gāojiǎo qī", "高腳七"),
    "5-1": Names("Big Head Six", "Look", "tóngchuí liù", "銅錘六"),
    "6-3": _NINE,
    "5-4": _NINE,
    "6-2": _EIGHT,
    "5-3": _EIGHT,
    "5-2": _SEVEN,
    "4-3": _SEVEN,
    "4-2": Names("Six", "Gee", "èrsì", "二四"),
    "4-1": _FIVE,
    "3-2": _FIVE,
    "2-1": Names("Three", "Gee", "dīngsān", "丁三"),
}
# Accepted when typed, but never printed.
_OTHER_NAMES = {
    "3-1": ("Harmony", "hé", "和"),
    "5-5": ("Plum",),
    "6-4": ("紅頭十",),
    "5-1": ("伶冧六", "大頭六"),
    "4-2": ("大頭六",),
}


def list_spellings(face: str) -> list[str]:
    """Return every name that may be typed for a face. Some fit two faces."""
    printed = TILE_NAMES[face].to_json().values()
    others = _OTHER_NAMES.get(face, ())
    others_simplified = [name.translate(_TO_SIMPLIFIED) for name in others]
    return list(dict.fromkeys([*printed, *others, *others_simplified]))
