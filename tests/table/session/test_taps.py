"""Against south's bank, FIRST has east lose and west push, and SECOND has both win."""

from collections import Counter
from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paigow.common.errors import InputError

from evenings import Evening
from stories import CASINO, CLEARED, DEALT, FIRST, HIGHS, NAMES, SECOND, TABLE, laid

# The house way makes these 4 and 3, against which west's low hand of 2 loses.
MISSET = SECOND | {"west": "5-2 4-3 / 6-6 5-5"}


def test_changing_the_banker_judges_and_settles_the_open_round_again():
    evening = Evening(south=10, east=25).watch((2, laid(**SECOND)))

    evening.tap("banker", seat="east", round=1)

    assert evening.balances == {"south": "-10", "east": "10"}
    assert evening.undo().balances == {"south": "-25", "east": "25"}


def test_a_hand_that_was_swept_unseen_is_entered():
    evening = Evening(east=25).play({seat: FIRST[seat] for seat in ("south", "west")})

    evening.tap("hand", round=1, seat="east", hands="4-2 6-5 / 1-1 1-1")

    assert evening.balances == {"east": "-25", "south": "25"}
    assert evening.undo().unsettled == [("1", "east", "no_verdict")]


def test_the_bankers_hand_may_be_entered_too():
    evening = Evening().play({seat: FIRST[seat] for seat in ("east", "west")})

    evening.tap("hand", round=1, seat="south", hands=FIRST["south"])

    assert evening.outcomes == {"east": "lose", "west": "push"}


def test_a_round_of_which_nothing_was_seen_is_entered_and_counted():
    evening = Evening(east=25)
    for seat in ("east", "south"):
        evening.tap("hand", round=1, seat=seat, hands=FIRST[seat]).watch(CLEARED)
    assert evening.balances["east"] == "-25"

    report = evening.play(SECOND).report

    assert (report.number, report.pile, evening.balances) == (2, 2, {})


def test_an_entered_tile_that_the_set_cannot_hold_is_an_alert():
    evening = Evening().play(FIRST).tap("hand", round=1, seat="east", hands="6-6 1-1 / 3-1 3-1")

    assert evening.alerts == [("impossible_tile", "east", "south")]


@pytest.mark.parametrize("on_table", [DEALT, FIRST], ids=["face down", "shown"])
def test_a_void_round_returns_the_stakes_and_asks_who_banks_the_next(on_table):
    evening = Evening(east=25).watch((2, laid(**on_table))).tap("void-round", round=1)
    evening.watch((2, laid(**on_table)), CLEARED)
    assert evening.steps == [("return", "25", "east")]

    assert evening.play(SECOND).outcomes == {"east": "unsure", "west": "unsure"}

    assert evening.tap("banker", seat="south", round=2).steps == [("pay", "25", "east")]


def test_undoing_the_voiding_of_an_unshown_round_leaves_no_trace():
    evening = Evening(east=25).watch((2, laid(**DEALT))).tap("void-round", round=1).undo()

    assert (evening.sheet["rounds"], evening.play(FIRST).balances["east"]) == ([], "-25")


def test_a_seat_voided_before_the_showing_is_void_in_that_round_only():
    evening = Evening(east=25).tap("ruling", round=1, seat="east", ruling="void").play(FIRST)

    assert (evening.steps, evening.play(SECOND).steps) == (
        [("return", "25", "east")],
        [("pay", "25", "east")],
    )


def test_a_ruling_is_announced_and_so_is_its_undoing():
    evening = Evening().play(FIRST).tap("ruling", round=1, seat="east", ruling="void").undo()

    told = [
        event.fields["seats"] for event in evening.session.take_events() if event.kind == "ruling"
    ]

    assert told == [[{"seat": "east", "ruling": "void"}], []]


@pytest.mark.parametrize(("reset", "outcome"), [(True, "push"), (False, "win")])
def test_a_house_hand_against_the_house_way_is_reset_or_stands(reset, outcome):
    evening = Evening(CASINO).watch((2, laid(**MISSET)))
    assert evening.alerts == [("house_way", "south")]
    assert evening.report.alerts[0].to_json()["text"].endswith("2-2 6-4 / 3-3 6-1")

    evening.tap("house-hand", round=1, reset=reset).watch((3, laid(**MISSET)))

    assert (evening.alerts, evening.outcomes["west"]) == ([], outcome)
    assert evening.undo().alerts == [("house_way", "south")]


@pytest.mark.parametrize(("co_bank", "alerts"), [(False, []), (True, [("house_way", "east")])])
def test_a_player_banker_may_set_as_they_like(co_bank, alerts):
    hands = {"east": MISSET["south"], "south": MISSET["east"]}

    evening = Evening(CASINO).tap("banker", seat="east", co_bank=co_bank).play(hands)

    assert evening.alerts == alerts


def test_no_house_way_binds_a_bank_that_rotates():
    assert Evening().play(MISSET).alerts == []


def test_a_round_played_during_a_pause_is_not_judged_and_puts_the_banker_in_doubt():
    evening = Evening().tap("pause", paused=True).play(SECOND).tap("pause", paused=False)
    assert evening.report is None

    assert evening.play(FIRST).outcomes == {"east": "unsure", "west": "unsure"}


def test_a_pause_in_which_nothing_was_played_costs_no_question():
    evening = Evening().watch((2, laid(**HIGHS))).tap("pause", paused=True)

    evening.watch((60, laid(**FIRST))).tap("pause", paused=False).play(FIRST)

    assert evening.outcomes == {"east": "lose", "west": "push"}


def test_a_missed_round_goes_before_the_one_on_the_table():
    evening = Evening(east=25).play(FIRST).watch((2, laid(**SECOND)))
    results, stakes = [{"seat": "east", "result": "lose"}], [{"seat": "east", "amount": 5}]

    evening.tap("missed-round", banker="west", results=results, stakes=stakes)

    assert [entry["round"] for entry in evening.sheet["rounds"]] == ["1", "1a", "2"]
    assert evening.balances == {"east": "-30", "south": "25", "west": "5"}
    assert evening.undo().balances == {}


def test_only_the_last_tap_is_undone_and_only_once():
    evening = Evening(east=25).stake("east", 50)
    last = evening.state["undo"]["tap"]
    evening.session.undo(last)

    with pytest.raises(InputError, match="no longer the last"):
        evening.session.undo(last)
    assert evening.play(FIRST).balances["east"] == "-25"


SEATS, ROUNDS = st.sampled_from(NAMES), st.sampled_from([0, 1])
NAME = st.sampled_from(["Bo", "bo", "Di", None])
RESULT = st.sampled_from(["win", "lose", "void"])
TAPS = {
    "stake": {"round": ROUNDS, "seat": SEATS, "onlooker": NAME, "amount": st.integers(0, 30)},
    "player": {"seat": SEATS, "player": NAME, "was": SEATS | NAME},
    "banker": {"seat": SEATS, "round": ROUNDS | st.none(), "co_bank": st.booleans()},
    "ruling": {"round": ROUNDS, "seat": SEATS, "ruling": RESULT},
    "hand": {"round": ROUNDS, "seat": SEATS, "hands": st.just("5-3 3-2 / 4-1 2-1")},
    "void-round": {"round": ROUNDS},
    "missed-round": {
        "banker": SEATS,
        "results": st.lists(st.fixed_dictionaries({"seat": SEATS, "result": RESULT}), max_size=2),
    },
    "limit": {"limit": st.just(10)},
    "end-evening": {},
}
STEPS = st.one_of(
    st.sampled_from([FIRST, SECOND, HIGHS, DEALT, {}, {}, "undo"]),
    *(st.tuples(st.just(route), st.fixed_dictionaries(body)) for route, body in TAPS.items()),
)


@given(st.sampled_from([TABLE, CASINO]), st.lists(STEPS, min_size=12, max_size=25))
def test_whatever_is_tapped_the_accounts_are_the_sum_of_the_rounds(table, steps):
    evening = Evening(table, east=25, west=7).watch((1, laid(**FIRST)))
    for step in steps:
        if isinstance(step, dict):
            evening.watch((1, laid(**step)))
        elif step == "undo":
            if evening.state["undo"]:
                evening.undo()
        else:
            route, body = step
            if body.get("round") is not None:
                body = body | {"round": evening.session.state.play.coming.number - body["round"]}
            with suppress(InputError):
                evening.tap(route, **body)

    totals, rounds = Counter(), evening.sheet["rounds"]
    for entry in (entry for played in rounds for entry in played["net"]):
        totals[entry["who"]] += Fraction(entry["amount"])
    assert sum(totals.values()) == 0
    assert {who: Fraction(each) for who, each in evening.balances.items()} == {
        who: each for who, each in totals.items() if each
    }
    labels = [entry["round"] for entry in (*rounds, evening.state["coming"])]
    assert len(set(labels)) == len(labels)


def test_a_pause_cannot_be_undone_once_hands_were_shown_during_it():
    evening = Evening().play(FIRST).tap("pause", paused=True).play(SECOND)

    assert evening.state["undo"] is None
