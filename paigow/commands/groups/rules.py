"""The commands that need only the rules core. Those that need numpy or pydantic load it late."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click
from click import argument, option

from paigow.commands.groups import options
from paigow.commands.groups.options import PATH
from paigow.commands.output import print_result
from paigow.common.errors import InputError
from paigow.common.files import read_text
from paigow.common.text import normalize_text, quote_text
from paigow.rules.amounts import parse_optional_amount
from paigow.rules.play.deal import plan_deal, split_dice
from paigow.rules.play.manual_round import ManualStake, judge_manual_round, parse_bank
from paigow.rules.rulesets import RuleSet, ruleset

group = click.Group()

_rules = option("--rules", default="traditional", help="A preset (also casino, family) or a file.")
_changes = option(
    "--option", "changes", multiple=True, help="Changes a rule: ties=no_exchange. May repeat."
)
_house_way = option("--house-way", type=PATH, help="A house way file, in place of the rules' own.")
_level_stake = option("--stake", help="Count rounding and fees as they fall on a stake this size.")


@group.command("judge")
@option("--banker", required=True, help='Two hands, such as "6-5 5-1 / 6-6 6-6".')
@option("--player", multiple=True, required=True, help="One a seat, from the banker's right.")
@option("--stake", multiple=True, help="AMOUNT for each player, SEAT=AMOUNT or SEAT:NAME=AMOUNT.")
@option("--bank", help="house, player or co-bank.")
@option("--funds", help="The money that a player banks with.")
@option("--limit", help="The banker's limit on each stake.")
@option("--dice", default="", help='Such as "3 4 6". A short bank is settled from their seat.')
@_rules
@_changes
@options.as_json
def _judge(
    banker: str,
    player: Sequence[str],
    stake: Sequence[str],
    bank: str | None,
    funds: str | None,
    limit: str | None,
    dice: str,
    rules: str,
    changes: Sequence[str],
    as_json: bool,
) -> None:
    """Judge typed hands, say why, and settle any stakes."""
    in_force = _in_force(rules, changes)
    stakes, thrown = _stakes(stake, len(player)), split_dice(in_force, dice)
    backing = parse_bank(in_force, bank, funds, limit)
    print_result(judge_manual_round(in_force, banker, player, stakes, backing, thrown), as_json)


@group.command("deal")
@argument("dice", nargs=-1, required=True)
@option("--players", type=int, help="Besides the banker. Needed where empty seats are skipped.")
@_rules
@_changes
@options.as_json
def _deal(
    dice: Sequence[str], players: int | None, rules: str, changes: Sequence[str], as_json: bool
) -> None:
    """Say where the dice begin the deal, and the order of showing."""
    in_force = _in_force(rules, changes)
    print_result(plan_deal(in_force, split_dice(in_force, " ".join(dice)), players), as_json)


@group.command("evening")
@argument("file", type=PATH)
@options.as_json
def _evening(file: Path, as_json: bool) -> None:
    """Settle a written evening: its rounds, the next banker, and who pays whom."""
    from paigow.rules.play.evening_file import play_file

    print_result(play_file(file), as_json)


@group.command("advise")
@argument("tiles", nargs=-1, required=True)
@option("--as", "role", default="player", help="player or banker.")
@option("--seen", multiple=True, help="Tiles out of play, such as the first pile. May repeat.")
@_level_stake
@_rules
@_changes
@_house_way
@options.as_json
def _advise(
    tiles: Sequence[str],
    role: str,
    seen: Sequence[str],
    stake: str | None,
    rules: str,
    changes: Sequence[str],
    house_way: Path | None,
    as_json: bool,
) -> None:
    """Show each way to set a deal, with its exact chances.

    TILES are those dealt, such as 6-6 6-3 5-2 4-1.
    """
    from paigow.rules.strategy.advice import advise_from_text
    from paigow.rules.strategy.probabilities import Opponent

    opponent = Opponent(_in_force(rules, changes, house_way))
    print_result(advise_from_text(opponent, " ".join(tiles), role, " ".join(seen), stake), as_json)


@group.command("odds")
@_level_stake
@_rules
@_changes
@_house_way
@options.as_json
def _odds(
    stake: str | None, rules: str, changes: Sequence[str], house_way: Path | None, as_json: bool
) -> None:
    """Work out a rule set's exact edge."""
    from paigow.rules.strategy.odds import exact_odds
    from paigow.rules.strategy.probabilities import Opponent

    amount = parse_optional_amount(stake, "the stake")
    print_result(exact_odds(Opponent(_in_force(rules, changes, house_way)), amount), as_json)


@group.command("ranks")
@_rules
@_changes
@options.as_json
def _ranks(rules: str, changes: Sequence[str], as_json: bool) -> None:
    """Print the chart of hands and tiles, with their names."""
    from paigow.rules.chart import build_chart

    print_result(build_chart(_in_force(rules, changes)), as_json)


@group.command("rules")
@argument("rules", default="traditional")
@option("--house-way", is_flag=True, help="Print its house way instead.")
def _print_rules(rules: str, house_way: bool) -> None:
    """Check a rule set and its house way, and print it as a file to edit."""
    from paigow.rules.strategy.house_way import load_house_way

    in_force = ruleset(rules)
    load_house_way(in_force)
    print(read_text(in_force.house_way, 1) if house_way else in_force.to_toml(), end="")


def _in_force(name: str, changes: Sequence[str], house_way: Path | None = None) -> RuleSet:
    values = {}
    for change in changes:
        key, equals, value = normalize_text(change).partition("=")
        if not equals:
            raise InputError(f"--option {quote_text(change)} has no value: write ties=no_exchange")
        values[key] = value
    rules = ruleset(name).with_options(values)
    return replace(rules, house_way=house_way) if house_way else rules


def _stakes(texts: Sequence[str], players: int) -> list[ManualStake]:
    bare, named = [], []
    for text in texts:
        *place, amount = re.split("[=\N{FULLWIDTH EQUALS SIGN}]", text, maxsplit=1)
        if place:
            seat, *who = re.split("[:\N{FULLWIDTH COLON}]", place[0], maxsplit=1)
            named.append(ManualStake(seat, amount, *who))
        else:
            bare.append(amount)
    if bare and len(bare) != players:
        raise InputError(
            f"--stake gives {len(bare)} of {players} players' stakes: give one for each,"
            " or name the seats, as in --stake 1=10"
        )
    return [ManualStake(str(n), amount) for n, amount in enumerate(bare, start=1)] + named
