import pytest
from hypothesis import given
from hypothesis import strategies as st

from paigow.rules import Hand, ruleset
from paigow.rules.hands import parse_setting
from paigow.rules.tiles import FULL_SET
from paigow.rules.verdicts import compare, judge

RULES = ruleset("traditional")


@pytest.mark.parametrize(
    ("player", "banker", "why"),
    [
        ("1-1 5-4", "6-6 4-4", "Wong against Kong: player wins"),
        ("6-6 4-4", "6-6 5-3", "Kong against Kong, both led by 6-6: tie, banker wins"),
        ("1-1 6-3", "6-6 5-4", "Wong against Wong, 1-1 under 6-6: banker wins"),
        ("2-1 6-6", "4-4 5-5", "8 against 8, 6-6 over 4-4: player wins"),
        ("6-5 5-1", "6-5 4-2", "7 against 7, both led by 6-5: tie, banker wins"),
        ("4-4 1-1", "6-3 5-5", "Kong against 9: player wins"),
        ("5-5 6-4", "6-5 6-3", "0 against 0, 5-5 over 6-5: player wins"),
        ("4-2 4-1", "3-2 2-1", "8 against 8, 4-2 over 3-2: player wins"),
        (
            "6-3 5-2",
            "5-4 4-3",
            "6 against 6, led by 6-3 and 5-4, which rank alike: tie, banker wins",
        ),
        ("4-1 3-2", "4-2 2-1", "pair of fives against Supreme: banker wins"),
    ],
)
def test_a_comparison_explains_itself(player, banker, why):
    comparison = compare(RULES, Hand.parse(player), Hand.parse(banker))

    assert comparison.why == why
    assert comparison.winner == why.split()[-2]


@pytest.mark.parametrize(
    ("player", "expected"),
    [
        ("6-5 6-2 / 4-2 2-1", ("player", "player", "win")),
        ("4-2 2-1 / 5-5 6-4", ("player", "banker", "push")),
        ("1-1 1-1 / 4-4 4-4", ("banker", "player", "push")),
        ("6-5 4-2 / 1-1 1-1", ("banker", "banker", "lose")),
    ],
)
def test_high_meets_high_and_low_meets_low(player, expected):
    verdict = judge(RULES, parse_setting(player), parse_setting("6-5 5-1 / 6-6 6-6"))

    assert (verdict.high.winner, verdict.low.winner, verdict.outcome) == expected


@given(st.permutations(FULL_SET))
def test_the_order_in_which_hands_are_given_never_matters(tiles):
    a, b, c, d = (Hand(*tiles[start : start + 2]) for start in range(0, 8, 2))

    assert judge(RULES, (a, b), (c, d)) == judge(RULES, (b, a), (d, c))
