import pytest

from paigow.common.errors import InputError
from paigow.rules import ruleset
from paigow.rules.play.deal import plan_deal, split_dice


def plan(name, dice, /, players=None, **options):
    rules = ruleset(name).with_options(options)
    return plan_deal(rules, split_dice(rules, dice), players)


@pytest.mark.parametrize(
    ("name", "dice", "options", "first"),
    [
        ("casino", "3 3 3", {}, "banker"),
        ("casino", "665", {}, "banker"),
        ("casino", "4,3,3", {}, "1"),
        ("casino", "666", {}, "1"),
        ("casino", "111", {"players": 2}, "2"),
        ("casino", "1 1 6", {}, "7"),
        ("casino", "333", {"dice_offset": -4}, "4"),
        ("casino", "6666", {"dice": 4}, "7"),
        ("casino", "8", {"dice": "random_number"}, "7"),
        ("traditional", "122", {}, "banker"),
        ("traditional", "111", {}, "2"),
        ("family", "666", {"players": 4}, "2"),
    ],
)
def test_the_banker_counts_as_one(name, dice, options, first):
    assert plan(name, dice, **options).order[0] == first


def test_the_deal_goes_round_counterclockwise():
    assert plan("traditional", "111").order == ["2", "3", "banker", "1"]


def test_traditional_play_stakes_after_setting_and_shows_hand_by_hand():
    assert plan("traditional", "111").steps()[1:] == [
        "All lay their tiles face down.",
        "Players stake now, and onlookers beside them.",
        "Show in order: 1 high, 2 high, 3 high, banker high, 1 low, 2 low, 3 low, banker low.",
    ]


def test_a_casino_bank_shows_first_and_then_each_seat_whole():
    expected = [("banker", "high"), ("banker", "low"), ("1", "high"), ("1", "low")]

    assert plan("casino", "111").showing[:4] == expected


@pytest.mark.parametrize(
    ("name", "dice", "players", "cause"),
    [
        ("casino", "3 7 1", None, "a die is 1 to 6, not 7. The nearest is 6"),
        ("casino", "301", None, "not 0. The nearest is 1"),
        ("casino", "3 x 1", None, 'not "x"'),
        ("casino", "13", None, "throw 3 dice, not 1"),
        ("traditional", "111", 4, "1 to 3, not 4"),
        ("family", "111", None, "how many players"),
    ],
)
def test_a_bad_throw_is_named(name, dice, players, cause):
    with pytest.raises(InputError, match=cause):
        plan(name, dice, players)
