"""Irregularities, and how a dealer settles what is in doubt."""

from dataclasses import replace

import pytest

from paigow.common.errors import InputError
from paigow.rules import Tile, ruleset
from paigow.table.rounds.alerts import CAMERA_MOVED

from stories import CASINO, CLEARED, FIRST, HIGHS, SECOND, game_after, laid, play_on, summary, views

SHOWN = (2, laid(**FIRST))


def alerts(game):
    return [(alert.kind, *alert.seats) for alert in game.report.alerts]


def outcomes(game):
    return list(summary(game.report)[1].values())


@pytest.mark.parametrize(
    ("before", "after", "expected", "results"),
    [
        (FIRST, {"west": "4-4 6-3 / 5-5 4-4"}, [("reset", "west")], ["lose", "unsure"]),
        (HIGHS, {"west": "4-4 6-3 / 5-5 4-4"}, [("reset", "west")], ["lose", "unsure"]),
        (FIRST, {"west": "4-4 4-4 / 5-5 5-5"}, [("reset", "west")], ["lose", "unsure"]),
        (FIRST, {"south": "6-6 6-5 / 6-6 5-1"}, [("reset", "south")], ["unsure", "unsure"]),
        (HIGHS, {"west": "4-4 4-4 / 5-5"}, [("wrong_count", "west")], ["lose", "unsure"]),
        (HIGHS, {"west": "4-4 4-4 / 5-5 6-3 back"}, [("wrong_count", "west")], ["lose", "unsure"]),
        (
            FIRST,
            {"east": "1-1 1-1 / 6-5 6-3", "west": "4-4 4-4 / 5-5 4-2"},
            [("moved", "east", "west"), ("moved", "west", "east")],
            ["unsure", "unsure"],
        ),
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
def test_an_irregularity_is_an_alert_and_withholds_the_verdicts_it_touches(
    before, after, expected, results
):
    game = game_after((2, laid(**before)), (4, laid(**FIRST | after)))

    assert (sorted(alerts(game)), outcomes(game)) == (expected, results)


def test_a_tile_under_a_resting_hand_is_no_wrong_count():
    *others, hidden = laid(**FIRST)

    game = game_after((1, laid(**HIGHS)), (5, others, [hidden]))

    assert (alerts(game), outcomes(game)) == ([], ["lose", "pending"])


def test_a_casino_bank_set_again_after_a_player_is_opened_is_an_alert():
    game = game_after(SHOWN, (4, laid(**FIRST | {"south": "6-6 6-5 / 6-6 5-1"})), table=CASINO)

    assert alerts(game) == [("reset", "south")]


def test_a_tile_of_the_first_pile_cannot_come_again_in_the_second():
    game = game_after(SHOWN, CLEARED, (2, laid(**SECOND | {"east": "3-1 3-1 / 5-4 4-2"})))

    assert outcomes(game) == ["unsure", "win"]
    assert (
        game.report.alerts[0].text
        == "4-2 appears 2 times, but a set holds 1, counting the first pile"
    )


def test_a_second_pile_from_another_shuffle_puts_the_banker_in_doubt():
    other = {"south": FIRST["east"], "east": FIRST["west"], "west": SECOND["west"]}
    game = game_after(SHOWN, CLEARED, (2, laid(south="back", east="back")), (2, laid(**other)))
    assert (alerts(game), outcomes(game)) == ([("banker",)], ["unsure", "unsure"])

    game.name_banker("east", 1, round_number=2)

    assert (alerts(game), summary(game.report)) == ([], ("east", {"south": "push", "west": "lose"}))


def test_after_unseen_play_no_verdict_is_given_until_the_banker_is_named():
    game = game_after(SHOWN, CLEARED)
    game.doubt_banker()
    play_on(game, (2, laid(**SECOND)))
    assert outcomes(game) == ["unsure", "unsure"]

    game.name_banker("south", 2, round_number=2)

    assert outcomes(game) == ["win", "win"]


def test_a_banker_named_between_rounds_banks_the_next():
    game = game_after(SHOWN, CLEARED)

    game.name_banker("west", 1, round_number=None)
    assert game.report.banker.seat == "south"
    play_on(game, (2, laid(**SECOND)))

    assert (game.report.banker.seat, game.report.pile) == ("west", 1)


def test_after_a_bump_verdicts_wait_until_the_seats_are_confirmed():
    game = game_after((1, []))
    game.step(replace(views((0.2, []))[0], time_s=1, bumped_widths=2))
    play_on(game, SHOWN)
    assert (alerts(game), outcomes(game)) == ([("camera_moved",)], ["unsure", "unsure"])

    game.lift(CAMERA_MOVED)

    assert outcomes(game) == ["lose", "push"]


def test_an_unsure_tile_is_settled_even_after_the_sweep():
    game = game_after((2, laid(**FIRST | {"west": "4-4 4-4 / 5-5 6-1?"})), CLEARED)
    tile = game.report.to_json()["seats"][1]["tiles"][3]

    game.seat_record(1, "west").settle_tile(tile["id"], Tile(6, 3))

    assert game.report.to_json()["seats"][1]["groups"] == [["4-4", "4-4"], ["5-5", "6-3"]]
    assert outcomes(game) == ["lose", "push"]


def test_a_dealers_word_outlasts_what_the_camera_goes_on_seeing():
    row = (2, laid(**FIRST | {"west": "4-4 4-4 5-5 6-3 2-1?"}))
    game = game_after(row)
    record = game.seat_record(1, "west")
    first, _, third, _, phantom = record.reading.track_ids

    record.settle_tile(phantom, None)
    record.settle_groups((first, third))
    play_on(game, row)

    assert game.report.to_json()["seats"][1]["groups"] == [["4-4", "5-5"], ["4-4", "6-3"]]
    assert alerts(game) == []


def test_a_tap_on_a_round_or_a_tile_that_has_gone_is_refused():
    game = game_after(SHOWN, CLEARED, (2, laid(**SECOND)))

    with pytest.raises(InputError, match="not the latest"):
        game.seat_record(1, "west")
    with pytest.raises(InputError, match="look again"):
        game.seat_record(2, "west").settle_tile(999, Tile(6, 3))


def test_a_casino_bank_goes_back_to_the_house_after_a_players_round():
    game = game_after(CLEARED, table=CASINO)

    game.name_banker("west", 1, round_number=None)
    play_on(game, SHOWN, CLEARED)

    assert (game.report.banker.seat, game.turn.banker) == ("west", "south")


def test_a_changed_family_hand_is_settled_by_naming_its_tile():
    before, after = (laid(south="6-5 5-1", east=hand) for hand in ("6-6 6-3", "6-6 6-4"))
    game = game_after((2, before), (4, after), table=replace(CASINO, rules=ruleset("family")))
    assert (alerts(game), outcomes(game)) == ([("reset", "east")], ["unsure"])

    record = game.seat_record(1, "east")
    record.settle_tile(record.reading.track_ids[1], Tile(6, 3))

    assert outcomes(game) == ["win"]
