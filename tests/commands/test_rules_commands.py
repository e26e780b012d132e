"""The commands that need only the rules, run as a user runs them."""

import shlex
import subprocess
import sys

import pytest

from programs import json_lines, paigow, refusal

ROUND = 'judge --banker "65 51 / 55 64" --player "66 66 / 11 11" --player "33 22 / 63 62"'


def answer(line):
    (only,) = json_lines(paigow(*shlex.split(line), "--json"))
    return only


def test_judge_settles_stakes_in_turn_by_seat_and_beside_a_seat():
    in_turn = answer(f"{ROUND} --rules casino --stake 25 --stake 10 --stake '1:Mei Ling=7'")
    by_seat = answer(f"{ROUND} --stake 2=10")

    net = {"seat 1": "23.75", "seat 2": "-10", "Mei Ling": "6.50", "house": "-20.25"}
    assert in_turn["settlement"]["net"] == net
    assert by_seat["settlement"]["net"] == {"seat 2": "-10", "banker": "10"}
    assert "settlement" not in answer(ROUND)


@pytest.mark.parametrize(("dice", "loser"), [("114", "0"), ("111", "-5"), ("", "0")])
def test_a_short_bank_loses_no_more_than_its_money(dice, loser):
    short = f"{ROUND} --stake 25 --stake 10 --funds 5 --option short_bank=in_order --dice '{dice}'"

    net = answer(short)["settlement"]["net"]

    assert (net["banker"], net["seat 2"]) == ("-5", loser)


def test_judge_takes_one_hand_a_side_in_the_family_game():
    (seat,) = answer("judge --rules family --banker '65 51' --player 'teen day'")["seats"]

    assert (seat["high"], seat["low"], seat["outcome"]) == ("banker", None, "lose")


def test_printed_rules_and_house_way_can_be_edited_and_used(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    way = paigow("rules", "--house-way").stdout.replace("= []", '= ["66 41 / 63 52"]')
    (tmp_path / "way.toml").write_text(way)
    rules = paigow("rules", "casino").stdout.replace("foxwoods", "way.toml")
    (tmp_path / "ours.toml").write_text(rules)

    advice = answer("advise 66 63 52 41 --rules ours.toml --as banker --seen '11 11' --seen 21")

    assert (advice["cases"], advice["house_rule"]) == (12_650, "Exception")
    assert [way["hands"] for way in advice["ways"] if way["house_way"]] == [["7", "6"]]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (f"{ROUND} --stake 5", "1 of 2 players' stakes"),
        (f"{ROUND} --stake 3=5", 'no seat "3"'),
        (f"{ROUND} --stake -5 --stake 5", "the stake of seat 1 cannot be negative"),
        (f"{ROUND} --stake 1=60 --limit 50", "The most is 50"),
        (f"{ROUND} --bank cobank", 'Did you mean "co-bank"'),
        (f"{ROUND} --option tie=banker", 'Did you mean "ties"'),
        (f"{ROUND} --option ties", "has no value"),
        (f"{ROUND} --rules family", "is not one hand"),
        (f"{ROUND} --rules gone.toml", "no such file"),
        ("advise hatchett 66 11 21", 'Did you mean "hatchet"'),
        ("advise 7-1 66 11 21", 'Did you mean "6-1"'),
        ("deal 1 2 9", "The nearest is 6"),
        ("serve --rules casion", 'Did you mean "casino"'),
    ],
)
def test_bad_input_is_named_in_one_line(line, cause):
    assert cause in refusal(*shlex.split(line))


def test_judge_loads_nothing_slow():
    command = [sys.executable, "-X", "importtime", "-m", "paigow", *shlex.split(ROUND)]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    loaded = {line.split()[-1] for line in lines}

    assert "paigow.rules" in loaded
    assert not loaded & {"paigow.vision", "numpy", "pydantic", "rich"}
