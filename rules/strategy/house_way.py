"""A house's fixed way to set every deal, read from its file."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import permutations

from paigow.common.errors import InputError, prefix_errors
from paigow.common.text import quote_text
from paigow.common.toml_files import load_toml, parse_section
from paigow.rules.hands import check_fits_one_set, format_setting, parse_setting, tiles_of
from paigow.rules.rulesets import RuleSet
from paigow.rules.strategy import phrases
from paigow.rules.strategy.ways import Deal, Way, all_deals, as_deal, ways_to_set
from paigow.rules.tiles import Tile
from paigow.rules.verdicts import sort_high_first

FILE_VERSION = 1
_MOST_RULES = 100
_MOST_CONDITIONS = 8
# Nothing in play tells these apart, so one exception serves for both.
_TWINS = {
    Tile(5, 4): Tile(6, 3),
    Tile(5, 3): Tile(6, 2),
    Tile(4, 3): Tile(5, 2),
    Tile(3, 2): Tile(4, 1),
}


@dataclass(frozen=True, slots=True)
class Decision:
    way: Way
    rule: str


HouseWay = dict[Deal, Decision]


@dataclass(frozen=True, slots=True)
class _Rule:
    name: str
    pair: phrases.Kind | None
    holding: list[phrases.Kind]  # besides the pair
    conditions: list[phrases.Condition]
    play: phrases.Play

    def apply(self, deal: Deal, ways: list[Way]) -> Way | None:
        fits = self._is_held(deal, ways) and all(holds(ways) for holds in self.conditions)
        return self.play(ways) if fits else None

    def _is_held(self, deal: Deal, ways: list[Way]) -> bool:
        if self.pair is None:
            return self._is_among(deal)
        return any(
            self.pair.issuperset(hand.tiles) and self._is_among(way.setting[1 - place].tiles)
            for way in ways
            for place, hand in enumerate(way.setting)
            if phrases.is_pair(way.ranks[place])
        )

    def _is_among(self, tiles: Deal) -> bool:
        return not any(kind.isdisjoint(tiles) for kind in self.holding) and any(
            all(tile in kind for tile, kind in zip(order, self.holding, strict=True))
            for order in permutations(tiles, len(self.holding))
        )


@lru_cache(4)
def load_house_way(rules: RuleSet) -> HouseWay:
    """The decision for every deal. A file that leaves one undecided is refused."""
    if rules.tiles_each == 2:
        return {
            deal: Decision(ways_to_set(rules, deal)[0], "Two tiles are one hand")
            for deal in all_deals(2)
        }
    return load_toml(rules.house_way, FILE_VERSION, lambda file: _decide_all(rules, file))


def _decide_all(rules: RuleSet, document: Mapping[str, object]) -> HouseWay:
    values = parse_section(document, ("rules",), ("exceptions",))
    exceptions = _exceptions(rules, _listed(values.get("exceptions", [])))
    if len(entries := _listed(values["rules"])) > _MOST_RULES:
        raise InputError(f"a house way has at most {_MOST_RULES} [[rules]]")
    house_rules = [_rule(rules, entry, number) for number, entry in enumerate(entries, start=1)]
    decided, undecided = {}, []
    for deal in all_deals(4):
        ways = ways_to_set(rules, deal)
        if exception := exceptions.get(_without_twins(deal)):
            decided[deal] = Decision(
                next(w for w in ways if w.ranks == exception.ranks), "Exception"
            )
            continue
        fits = (Decision(way, rule.name) for rule in house_rules if (way := rule.apply(deal, ways)))
        if decision := next(fits, None):
            decided[deal] = decision
        else:
            undecided.append(deal)
    if undecided:
        raise InputError(
            f"no rule decides {' '.join(map(str, undecided[0]))} ({len(undecided)} such deals)."
            ' End with a rule that always fits, such as play = "best-low".'
        )
    return decided


def _exceptions(rules: RuleSet, entries: list[object]) -> dict[Deal, Way]:
    exceptions: dict[Deal, Way] = {}
    for entry in entries:
        with prefix_errors(f"exception {quote_text(entry)}"):
            setting = sort_high_first(rules, parse_setting(str(entry)))
            check_fits_one_set({"the deal": tiles_of(setting)})
            way = Way(setting, tuple(map(rules.rank, setting)))
            earlier = exceptions.setdefault(_without_twins(tiles_of(setting)), way)
            if earlier.ranks != way.ranks:
                raise InputError(f"the same deal is also set as {format_setting(earlier.setting)}")
    return exceptions


def _without_twins(tiles: Deal) -> Deal:
    return as_deal(_TWINS.get(tile, tile) for tile in tiles)


def _rule(rules: RuleSet, entry: object, number: int) -> _Rule:
    with prefix_errors(f"rule {number}"):
        values = parse_section(entry, ("play",), ("name", "pair", "holding", "when"))
        pair = phrases.parse_kind(values["pair"]) if "pair" in values else None
        holding, conditions = (_listed(values.get(key, [])) for key in ("holding", "when"))
        if len(holding) + 2 * bool(pair) > 4:
            raise InputError("it names more than four tiles: a pair counts as two")
        if len(conditions) > _MOST_CONDITIONS:
            raise InputError(f"it has more than {_MOST_CONDITIONS} conditions")
        return _Rule(
            " ".join(str(values.get("name", f"Rule {number}")).split()),
            pair,
            [phrases.parse_kind(kind) for kind in holding],
            [phrases.parse_condition(condition, rules.gee_rank) for condition in conditions],
            phrases.parse_play(values["play"]),
        )


def _listed(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]
