"""A table's rules: a preset, or a user's file, with any options changed."""

import json
import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from paigow.common.errors import InputError, prefix_errors
from paigow.common.text import normalize_text, parse_choice, parse_int, quote_text
from paigow.common.toml_files import load_toml, parse_section
from paigow.rules.amounts import format_amount, parse_amount
from paigow.rules.hands import Hand
from paigow.rules.ranking import GeeRank, Rank, ZeroZero, rank_hand
from paigow.rules.tiles import FULL_SET

FILE_VERSION = 1
PRESETS = ("traditional", "casino", "family")
PRESET_FOLDER = Path(__file__).parent / "presets"
_SHIPPED_HOUSE_WAY = "foxwoods"


@dataclass(frozen=True, slots=True)
class RuleSet:
    """The manual explains each option. Only `rank` is public."""

    name: str
    tiles_each: int
    ties: Literal["banker", "no_exchange"]
    zero_zero: ZeroZero
    gee_rank: GeeRank
    seats: int
    empty_seats: Literal["dealt", "skipped"]
    piles: int
    dice: Literal["3", "4", "random_number"]
    dice_offset: int
    stake_time: Literal["after_setting", "before_dice"]
    showing: Literal["by_hand", "banker_first"]
    bank: Literal["rotates", "offered", "house"]
    shuffles_per_bank: int
    short_bank: Literal["covers_all", "in_order"]
    limit: Fraction | None
    over_limit: Literal["refuse", "stands"]
    commission: Fraction  # in percent
    commission_step: Fraction
    commission_rounding: Literal["up", "down"]
    fee: Fraction
    house_way: Path = PRESET_FOLDER / f"{_SHIPPED_HOUSE_WAY}.toml"
    file: Path | None = field(default=None, compare=False)  # None for a preset

    def __post_init__(self) -> None:
        if (needed := self.seats * self.tiles_each * self.piles) > len(FULL_SET):
            raise InputError(
                f"seats = {self.seats}, tiles_each = {self.tiles_each} and piles = {self.piles}"
                f" need {needed} tiles, but a set holds {len(FULL_SET)}"
            )

    def rank(self, hand: Hand) -> Rank:
        return rank_hand(hand, self.gee_rank, self.zero_zero)

    @property
    def rounds_per_bank(self) -> int:
        return self.piles * self.shuffles_per_bank

    @property
    def hands_each(self) -> int:
        return self.tiles_each // 2

    def commission_on(self, win: Fraction) -> Fraction:
        """Rounded to the step, and never more than the win."""
        commission = max(win, Fraction()) * self.commission / 100
        if not (commission and self.commission_step):
            return commission
        rounded = math.ceil if self.commission_rounding == "up" else math.floor
        return min(rounded(commission / self.commission_step) * self.commission_step, win)

    def options(self) -> dict[str, str]:
        """As they are typed."""
        values = {key: getattr(self, key) for key in _OPTIONS}
        texts = {
            key: format_amount(value) if isinstance(value, Fraction) else str(value).lower()
            for key, value in values.items()
        }
        return texts | {"commission": f"{texts['commission']}%"}

    def to_toml(self) -> str:
        shipped = self.house_way.parent == PRESET_FOLDER
        way = _SHIPPED_HOUSE_WAY if shipped else str(self.house_way.resolve())
        texts = {"version": str(FILE_VERSION), **self.options(), "house_way": way}
        values = {
            key: text if re.fullmatch(r"[\d.-]+", text) else json.dumps(text, ensure_ascii=False)
            for key, text in texts.items()
        }
        return "".join(f"{key} = {value}\n" for key, value in values.items())

    def with_options(self, options: Mapping[str, object]) -> "RuleSet":
        return replace(self, **_parsed(options))


def _word(*choices: str) -> Callable[[object, str], str]:
    return lambda value, key: parse_choice(value, choices, f"{key} cannot be")


def _count(least: int, most: int) -> Callable[[object, str], int]:
    return lambda value, key: parse_int(value, least, most, key)


def _percent(value: object, key: str) -> Fraction:
    text = normalize_text(str(value))
    percent = parse_amount(text.removesuffix("%"), key)
    if 0 < percent < 1 and not text.endswith("%"):
        raise InputError(f'{key} {text} could be "{text}%" or "{percent * 100}%": write which')
    if percent > 100:
        raise InputError(f"{key} is 0% to 100%, not {quote_text(value)}")
    return percent


_OPTIONS: dict[str, Callable[[object, str], object]] = {
    "tiles_each": lambda value, key: int(_word("4", "2")(value, key)),
    "ties": _word("banker", "no_exchange"),
    "zero_zero": _word("top_tile", "banker"),
    "gee_rank": _word("by_pips", "lowest"),
    "seats": _count(2, 16),
    "empty_seats": _word("dealt", "skipped"),
    "piles": _count(1, 2),
    "dice": _word("3", "4", "random_number"),
    "dice_offset": _count(-8, 8),
    "stake_time": _word("after_setting", "before_dice"),
    "showing": _word("by_hand", "banker_first"),
    "bank": _word("rotates", "offered", "house"),
    "shuffles_per_bank": _count(1, 100),
    "short_bank": _word("covers_all", "in_order"),
    "limit": lambda value, key: (
        None if normalize_text(str(value)) == "none" else parse_amount(value, key)
    ),
    "over_limit": _word("refuse", "stands"),
    "commission": _percent,
    "commission_step": parse_amount,
    "commission_rounding": _word("up", "down"),
    "fee": parse_amount,
}


def _parsed(options: Mapping[str, object]) -> dict[str, Any]:
    known = {parse_choice(key, _OPTIONS, "unknown option"): value for key, value in options.items()}
    return {key: _OPTIONS[key](value, key) for key, value in known.items()}


def ruleset(name: str | PathLike[str]) -> RuleSet:
    """A preset by its name, or a rules file by its path."""
    return find_ruleset(name, Path())


def find_ruleset(name: str | PathLike[str], folder: Path) -> RuleSet:
    if isinstance(name, str) and not _is_path(name):
        return load_preset(name)
    path = folder / name
    return load_toml(path, FILE_VERSION, lambda document: _from_file(document, path))


def load_preset(name: object) -> RuleSet:
    return _preset(parse_choice(name, PRESETS, "no rule set"))


def list_rulesets(*first: RuleSet) -> dict[str, RuleSet]:
    """By name: these, and then the presets."""
    return {rules.name: rules for rules in (*first, *map(load_preset, PRESETS))}


def choose_ruleset(name: str, *own: RuleSet) -> RuleSet:
    """For a request, which may name a preset or the server's own rules, but never a file."""
    offered = list_rulesets(*own)
    return offered[parse_choice(name, offered, "no rule set")]


@cache
def _preset(name: str) -> RuleSet:
    path = PRESET_FOLDER / f"{name}.toml"
    return load_toml(path, FILE_VERSION, lambda options: RuleSet(name, **_parsed(options)))


def _from_file(document: Mapping[str, object], path: Path) -> RuleSet:
    options = parse_section(document, (), ("extends", "house_way", *_OPTIONS))
    with prefix_errors("extends"):
        rules = load_preset(options.pop("extends", "traditional"))
    if _is_path(house_way := str(options.pop("house_way", _SHIPPED_HOUSE_WAY))):
        rules = replace(rules, house_way=path.parent / house_way)
    else:
        parse_choice(
            house_way, [_SHIPPED_HOUSE_WAY], "house_way is a .toml file or a name, but not"
        )
    return replace(rules.with_options(options), name=path.name, file=path)


def _is_path(text: str) -> bool:
    return any(mark in text for mark in "./\\")
