"""Irregularities, and how a dealer settles what is in doubt."""

from dataclasses import replace

import pytest

from paigow.common.errors import InputError
from paigow.rules import ruleset

from evenings import Evening
from stories import CASINO, CLEARED, FIRST, HIGHS, SECOND, laid

SHOWN = (2, laid(**FIRST))
REGROUPED = {"west": "4-4 6-3 / 5-5 4-4"}
SWAPPED = {"east": "1-1 1-1 / 6-5 6-3", "west": "4-4 4-4 / 5-5 4-2"}


def outcomes(evening):
    return list(evening.outcomes.values())


def tile_ids(evening, seat):
    (found,) = (each for each in evening.report.to_json()["seats"] if each["seat"] == seat)
    return [tile["id"] for tile in found["tiles"]]


def groups(evening, seat):
    return next(e["groups"] for e in evening.report.to_json()["seats"] if e["seat"] == seat)


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        (REGROUPED, [("reset", "west")]),
        ({"west": "4-4 4-4 / 5-5 5-5"}, [("reset", "west")]),
        ({"south": "6-6 6-5 / 6-6 5-1"}, [("reset", "south")]),
        (SWAPPED, [("moved", "east", "west"), ("moved", "west", "east")]),
    ],
)
def test_tiles_moved_after_the_verdict_are_an_alert_and_the_money_stands(after, expected):
    evening = Evening(east=25).watch((3, laid(**FIRST)), (4, laid(**FIRST | after)))

    assert (sorted(evening.alerts), outcomes(evening)) == (expected, ["lose", "push"])
    assert evening.balances == {"east": "-25", "south": "25"}


@pytest.mark.parametrize(
    ("after", "expected", "results"),
    [
        (REGROUPED, [("reset", "west")], ["lose", "unsure"]),
        ({"south": "6-6 6-5 / 6-6 5-1"}, [("reset", "south")], ["unsure", "unsure"]),
        (SWAPPED, [("moved", "east", "west"), ("moved", "west", "east")], ["unsure", "unsure"]),
    ],
)
def test_tiles_moved_as_soon_as_they_were_shown_leave_the_seat_unsure(after, expected, results):
    evening = Evening().watch((1, laid(**FIRST)), (4, laid(**FIRST | after)))

    assert (sorted(evening.alerts), outcomes(evening)) == (expected, results)


@pytest.mark.parametrize(
    ("before", "after", "expected", "results"),
    [
        (HIGHS, REGROUPED, [("reset", "west")], ["lose", "push"]),
        (HIGHS, {"west": "4-4 4-4 / 5-5"}, [("wrong_count", "west")], ["lose", "unsure"]),
        (HIGHS, {"west": "4-4 4-4 / 5-5 6-3 back"}, [("wrong_count", "west")], ["lose", "unsure"]),
        (
            HIGHS,
            {"east": "1-1 1-1 / 6-5", "west": "4-4 4-4 / 5-5 6-3 4-2"},
            [("moved", "east", "west"), ("wrong_count", "east"), ("wrong_count", "west")],
            ["unsure", "unsure"],
        ),
        (
            FIRST,
            {"north": "6-3 3-1 / 5-4 6-4"},
            [("impossible_tile", "north", "west")],
            ["lose", "unsure", "unsure"],
        ),
    ],
)
def test_an_irregularity_in_the_showing_is_an_alert(before, after, expected, results):
    evening = Evening().watch((2, laid(**before)), (4, laid(**FIRST | after)))

    assert (sorted(evening.alerts), outcomes(evening)) == (expected, results)


def test_a_tile_under_a_resting_hand_is_no_wrong_count():
    *others, hidden = laid(**FIRST)

    evening = Evening().watch((1, laid(**HIGHS)), (5, others, [hidden]))

    assert (evening.alerts, outcomes(evening)) == ([], ["lose", "pending"])


def test_a_casino_bank_set_again_after_a_player_is_opened_is_an_alert():
    evening = Evening(CASINO).watch(SHOWN, (4, laid(**FIRST | {"south": "6-6 6-5 / 6-6 5-1"})))

    assert (evening.alerts, outcomes(evening)) == ([("reset", "south")], ["lose", "push"])


def test_a_tile_of_the_first_pile_cannot_come_again_in_the_second():
    evening = Evening().watch(SHOWN, CLEARED, (2, laid(**SECOND | {"east": "3-1 3-1 / 5-4 4-2"})))

    assert outcomes(evening) == ["unsure", "win"]
    assert evening.report.alerts[0].to_json() == {
        "kind": "impossible_tile",
        "seats": ["east"],
        "text": "4-2 appears 2 times, but a set holds 1, counting the first pile",
        "because": {
            "code": "surplus_across_piles",
            "params": {"face": "4-2", "count": 2, "held": 1},
        },
    }


def test_an_unsure_tile_is_asked_about_and_settled_even_after_the_sweep():
    evening = Evening().watch((2, laid(**FIRST | {"west": "4-4 4-4 / 5-5 6-1?"})), CLEARED)
    question = evening.question
    assert (question["kind"], question["round"], question["seats"]) == ("tile", 1, ["west"])

    evening.tap("settle/tile", round=1, seat="west", tile=question["tiles"][0]["id"], face="6-3")

    assert groups(evening, "west") == [["4-4", "4-4"], ["5-5", "6-3"]]
    assert (outcomes(evening), evening.question) == (["lose", "push"], None)


def test_a_dealers_word_outlasts_what_the_camera_goes_on_seeing():
    row = (2, laid(**FIRST | {"west": "4-4 4-4 5-5 6-3 2-1?"}))
    evening = Evening().watch(row)
    first, _, third, _, phantom = tile_ids(evening, "west")

    evening.tap("settle/tile", round=1, seat="west", tile=phantom, face=None)
    assert evening.question["kind"] == "groups"
    evening.tap("settle/group", round=1, seat="west", tiles=(first, third)).watch(row)

    assert groups(evening, "west") == [["4-4", "5-5"], ["4-4", "6-3"]]
    assert evening.alerts == []


def test_a_tap_on_a_round_or_a_tile_that_has_gone_is_refused():
    evening = Evening().play(FIRST, SECOND)

    with pytest.raises(InputError, match="not the latest"):
        evening.tap("settle/tile", round=1, seat="west", tile=1, face="6-3")
    with pytest.raises(InputError, match="look again"):
        evening.tap("settle/tile", round=2, seat="west", tile=999, face="6-3")


def test_a_changed_family_hand_is_settled_by_naming_its_tile():
    before, after = (laid(south="6-5 5-1", east=hand) for hand in ("6-6 6-3", "6-6 6-4"))
    evening = Evening(replace(CASINO, rules=ruleset("family"))).watch((1, before), (4, after))
    assert (evening.alerts, outcomes(evening)) == ([("reset", "east")], ["unsure"])

    evening.tap("settle/tile", round=1, seat="east", tile=tile_ids(evening, "east")[1], face="6-3")

    assert outcomes(evening) == ["win"]
