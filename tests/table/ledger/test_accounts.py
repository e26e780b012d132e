"""Against south's bank, FIRST has east lose and west push, and SECOND has both win."""

from dataclasses import replace

import pytest

from paigow.common.errors import InputError
from paigow.table.ledger.audit import error_interval

from evenings import Evening
from stories import CASINO, CLEARED, DEALT, FIRST, HIGHS, SECOND, TABLE, laid

BO_BEATS_ALL = {
    "east": "6-6 6-6 / 6-3 5-5",
    "south": "1-1 1-1 / 6-4 5-1",
    "west": "4-4 3-1 / 2-2 6-1",
}


def late_stakes(evening, number=-1):
    seats = evening.sheet["rounds"][number]["seats"]
    return [seat["seat"] for seat in seats if any(stake["late"] for stake in seat["stakes"])]


def test_stakes_stand_and_rest_while_their_seat_banks():
    evening = Evening(south=7, east=25, west=10).stake("east", 5, onlooker="Di")

    assert evening.play(FIRST).steps == [
        ("collect", "25", "east"),
        ("collect", "5", "Di"),
        ("return", "10", "west"),
    ]
    assert evening.play(SECOND).balances == {"south": "-10", "west": "10"}
    assert evening.play(FIRST).steps == [("return", "10", "west"), ("return", "7", "south")]


def test_a_stake_entered_after_tiles_were_shown_is_marked_late_in_that_round_only():
    evening = Evening(east=25).watch((2, laid(**HIGHS))).stake("east", 5, round=1).play(FIRST)

    assert (late_stakes(evening), evening.balances["east"]) == (["east"], "-5")
    assert (late_stakes(evening.play(SECOND)), evening.steps) == ([], [("pay", "5", "east")])


def test_a_stake_is_late_once_a_casinos_bank_is_shown_and_cannot_be_undone_unmarked():
    evening = Evening(CASINO, east=25).watch((2, laid(**DEALT | {"south": FIRST["south"]})))
    assert evening.state["undo"] is None

    assert late_stakes(evening.stake("east", 0).play(FIRST)) == ["east"]


def test_a_stake_for_the_next_round_leaves_the_one_on_the_table_alone():
    evening = Evening(east=25).watch((2, laid(**FIRST))).stake("east", 100)

    assert (late_stakes(evening), evening.balances["east"]) == ([], "-25")


def test_a_stake_put_back_as_it_was_is_not_late():
    evening = Evening(east=25).watch((2, laid(**FIRST)))

    assert late_stakes(evening.stake("east", 50, round=1).stake("east", 25, round=1)) == []


def test_a_stake_that_another_tablet_has_changed_is_not_overwritten():
    evening = Evening(east=25).stake("east", 30, was=25)

    with pytest.raises(InputError, match="just been changed to 30"):
        evening.stake("east", 50, was=25)
    evening.stake("east", 30, was=25)


def test_a_staked_seat_without_a_verdict_stays_open_until_it_is_ruled_on():
    evening = Evening(east=25, north=10).play(FIRST, SECOND)
    assert evening.unsettled == [("1", "north", "no_verdict"), ("2", "north", "no_verdict")]

    evening.tap("ruling", round=1, seat="north", ruling="win")
    evening.tap("ruling", round=2, seat="north", ruling="void")

    assert (evening.unsettled, evening.balances) == ([], {"north": "10", "south": "-10"})
    with pytest.raises(InputError, match="not the latest"):
        evening.tap("ruling", round=1, seat="east", ruling="win")


@pytest.mark.parametrize(("over_limit", "held"), [("refuse", True), ("stands", False)])
def test_a_stake_over_the_limit_is_held_until_it_is_let_stand(over_limit, held):
    table = replace(TABLE, rules=TABLE.rules.with_options({"over_limit": over_limit}))
    evening = Evening(table, east=25, west=20).tap("limit", limit=20).play(FIRST)
    assert evening.unsettled == [("1", "east", "over_limit")] * held

    evening.tap("let-stand", round=1, seat="east")

    assert (evening.unsettled, evening.balances["east"]) == ([], "-25")


def test_a_newcomer_inherits_neither_the_stake_nor_the_account():
    evening = Evening(east=25).tap("player", seat="east", player="Bo", was="east").play(FIRST)
    evening.tap("player", seat="east", player="Ed", was="Bo").play(SECOND)
    evening.tap("player", seat="west", player=" BO ", was="west").stake("west", 5)

    assert evening.balances == {"Bo": "-25", "south": "25"}
    assert evening.play(FIRST).steps == [("return", "5", "Bo")]


def test_the_bank_passes_over_a_seat_that_was_left_and_to_one_newly_taken():
    evening = Evening().play(FIRST, SECOND).tap("player", seat="east", player=None, was="east")
    assert evening.state["coming"]["banker"] == "west"

    evening.tap("player", seat="north", player="Ed", was="north")

    assert evening.state["coming"]["banker"] == "north"


@pytest.mark.parametrize(
    ("co_bank", "steps", "balances"),
    [
        # The house stakes the 25 that east last staked. 5% of 55 is 2.75.
        (
            False,
            [("collect", "30", "west"), ("collect", "25", "house"), ("commission", "2.75", "east")],
            {"east": "27.25", "west": "-30", "house": "2.75"},
        ),
        # Each has half of the 30, and 5% of 15 is 0.75.
        (
            True,
            [("collect", "30", "west"), ("commission", "0.75", "east")],
            {"east": "-10.75", "west": "-30", "house": "40.75"},
        ),
    ],
)
def test_a_players_bank_in_a_casino(co_bank, steps, balances):
    evening = Evening(CASINO, east=25, west=30).play(FIRST).stake("east", 1000)

    evening.tap("banker", seat="east", co_bank=co_bank).play(BO_BEATS_ALL)

    assert (evening.steps, evening.balances) == (steps, balances)
    assert evening.state["coming"]["banker"] == "south"


def test_a_fee_is_collected_from_every_stake_that_is_not_void():
    table = replace(TABLE, rules=TABLE.rules.with_options({"fee": 1}))
    evening = Evening(table, east=25, west=10).tap("ruling", round=1, seat="west", ruling="void")

    assert evening.play(FIRST).balances == {"east": "-26", "south": "24", "house": "2"}


def test_a_table_may_play_for_verdicts_only():
    evening = Evening(east=25).tap("play-for", stakes="verdicts").play(FIRST)

    assert (evening.outcomes["east"], evening.steps, evening.balances) == ("lose", [], {})


def test_the_sheet_names_each_rounds_dealer_and_who_pays_whom():
    evening = Evening(east="0.1", west="0.2").tap("dealer", name="Lin").play(FIRST)
    sheet = evening.tap("dealer", name="Wu").play(SECOND).sheet

    assert [entry["dealer"] for entry in sheet["rounds"]] == ["Lin", "Wu"]
    assert sheet["payments"] == [{"from": "south", "to": "west", "amount": "0.20"}]


def test_ending_the_evening_clears_the_book_even_of_a_round_still_on_the_table():
    evening = Evening(east=25).watch((2, laid(**FIRST))).tap("end-evening")
    assert (evening.watch(CLEARED).sheet["rounds"], evening.balances) == ([], {})

    assert evening.undo().balances == {"east": "-25", "south": "25"}


def test_sampled_rounds_give_the_tables_error_rate():
    evening = Evening().tap("sampling", percent=100).play(FIRST).tap("sample", round=1, right=True)
    evening.play(SECOND).tap("sample", round=2, right=False).play(FIRST)
    evening.tap("sampling", percent=0).play(SECOND)

    trust = evening.state["trust"]
    assert (trust["checked"], trust["wrong"], trust["unanswered"]) == (2, 1, 1)
    with pytest.raises(InputError, match="not drawn"):
        evening.tap("sample", round=4, right=True)


@pytest.mark.parametrize(
    ("wrong", "checked", "interval"),
    # With no errors, or only errors, the open end is the root of 2.5%.
    [(0, 0, (0, 1)), (0, 100, (0, 1 - 0.025**0.01)), (1, 2, (1 - 0.975**0.5, 0.975**0.5))],
)
def test_the_interval_is_exact(wrong, checked, interval):
    assert error_interval(wrong, checked) == pytest.approx(interval)


@pytest.mark.parametrize(
    ("route", "body", "cause"),
    [
        ("stake", {"round": 1, "seat": "east", "amount": "-5"}, "cannot be negative"),
        ("stake", {"round": 1, "seat": "east", "amount": "1,000"}, 'Did you mean "1000"'),
        ("stake", {"round": 7, "seat": "east", "amount": 5}, "no round"),
        ("stake", {"round": 1, "seat": "south", "amount": 5}, "house's stake"),
        ("stake", {"round": 1, "seat": "east", "onlooker": "EAST", "amount": 5}, "own stake"),
        ("stake", {"round": 1, "seat": "east", "onlooker": "House", "amount": 5}, "cannot be a"),
        ("player", {"seat": "east", "player": "West", "was": "east"}, "already sits at west"),
        ("player", {"seat": "east", "player": "a\0", "was": "east"}, "printable"),
        ("player", {"seat": "east", "player": "Bo", "was": "Cy"}, "just changed"),
        ("player", {"seat": "south", "player": "Bo", "was": "house"}, "the house's"),
        ("ruling", {"round": 1, "seat": "east", "ruling": "win"}, "not been shown"),
        ("ruling", {"round": 1, "seat": "south", "ruling": "void"}, "void the round"),
        ("banker", {"seat": "south", "co_bank": True}, "a player and the house"),
        ("dice", {"round": 1, "dice": [1, 2, 7]}, "1 to 6"),
        ("dice", {"round": 1, "dice": [1, 2]}, "3 dice"),
        ("hand", {"round": 1, "seat": "east", "hands": "6-6 6-6 / 6-6 1-1"}, "3 times"),
        ("hand", {"round": 5, "seat": "east", "hands": FIRST["east"]}, "not the latest"),
        ("let-stand", {"round": 1, "seat": "east"}, "not over the limit"),
    ],
)
def test_a_bad_tap_names_its_cause_and_changes_nothing(route, body, cause):
    evening = Evening(CASINO, east=25)
    before = evening.state

    with pytest.raises(InputError, match=cause):
        evening.tap(route, **body)

    assert evening.watch(CLEARED).state == before
