"""Expected figures were enumerated apart from this project."""

from collections import Counter
from dataclasses import astuple
from fractions import Fraction
from functools import cache
from itertools import combinations

import pytest

from paigow.common.errors import InputError
from paigow.rules import ruleset
from paigow.rules.strategy.advice import advise_from_text
from paigow.rules.strategy.odds import exact_odds
from paigow.rules.strategy.probabilities import Opponent
from paigow.rules.strategy.ways import as_deal
from paigow.rules.tiles import FULL_SET, parse_tiles
from paigow.rules.verdicts import judge

FIRST_PILE = "65 51 33 22 66 11 11 61 41 44 31 62 55 64 64 21"


@cache
def opponent(name, ties="banker"):
    return Opponent(ruleset(name).with_options({"ties": ties}))


@pytest.mark.parametrize(
    ("name", "counts", "edges"),
    [
        ("traditional", (217_211_102, 295_524_304, 223_545_594), [0.8603, 0.013, -0.8603, -1.5824]),
        ("casino", (216_884_566, 295_525_504, 223_870_930), [2.4217, 1.6253, 0.5714, -0.21]),
    ],
)
def test_the_exact_odds(name, counts, edges):
    odds = exact_odds(opponent(name))
    figures = odds.to_json()

    assert figures["cases"] == 736_281_000
    assert astuple(odds.house_way["player"]) == counts == astuple(odds.house_way["banker"])[::-1]
    assert edges == [
        round(100 * figures[role][way]["edge"], 4)
        for role in ("player", "banker")
        for way in ("house_way", "best")
    ]


def test_without_exchange_the_game_is_even():
    chances = exact_odds(opponent("traditional", "no_exchange")).house_way["player"]

    assert chances.win == chances.lose == 217_211_102


@pytest.mark.parametrize(
    ("ties", "counts"),
    [("banker", (107_370, 0, 108_390)), ("no_exchange", (107_370, 1020, 107_370))],
)
def test_the_family_game(ties, counts):
    assert astuple(exact_odds(opponent("family", ties)).house_way["player"]) == counts


@pytest.mark.parametrize("role", ["player", "banker"])
@pytest.mark.parametrize("rules", [("casino",), ("traditional", "no_exchange")])
def test_advice_agrees_with_judging_every_deal_left_in_the_second_pile(rules, role):
    against = opponent(*rules)
    tiles = "6-6 6-3 5-2 4-2"
    left = Counter(FULL_SET) - Counter(parse_tiles(f"{tiles} {FIRST_PILE}"))
    theirs = [against.house_way[as_deal(d)].way.setting for d in combinations(left.elements(), 4)]
    step = 1 if role == "player" else -1

    advice = advise_from_text(against, tiles, role, FIRST_PILE, None)

    assert (len(theirs), len(advice.ways)) == (495, 3)
    for way in advice.ways:
        sides = ((way.way.setting, other)[::step] for other in theirs)
        outcomes = Counter(judge(against.rules, *side).outcome for side in sides)
        assert astuple(way.chances)[::step] == (outcomes["win"], outcomes["push"], outcomes["lose"])


def test_the_best_way_and_the_house_way_may_differ():
    ways = advise_from_text(opponent("traditional"), "66 63 / 52 41", "player", "", None).ways

    assert [(str(w.way.setting[0]), w.is_best, w.is_house_way) for w in ways] == [
        ("6-6 6-3", True, False),
        ("6-6 5-2", False, True),
        ("6-6 4-1", False, False),
    ]


@pytest.mark.parametrize(("stake", "kept"), [(None, "0.95"), ("100", "0.95"), ("1", "0.75")])
def test_a_small_stake_pays_more_commission_through_rounding(stake, kept):
    best = advise_from_text(opponent("casino"), "42 21 66 66", "banker", "", stake).ways[0]

    assert (best.chances.win, best.value) == (20_475, Fraction(kept))


@pytest.mark.parametrize(
    ("tiles", "role", "seen", "cause"),
    [
        ("66 63 52", "player", "", "deals 4 tiles to a seat, not 3"),
        ("66 63 52 41", "player", "41", "4-1 appears 2 times"),
        ("66 63 52 41", "bankr", "", 'Did you mean "banker"'),
        ("66 63 52 42", "player", f"{FIRST_PILE} 65 51 33 22 61 44 31 55 54", "the most is 24"),
    ],
)
def test_advice_refuses_an_impossible_question(tiles, role, seen, cause):
    with pytest.raises(InputError, match=cause):
        advise_from_text(opponent("casino"), tiles, role, seen, None)
