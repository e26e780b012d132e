from dataclasses import replace

import pytest

from paigow.rules import InputError, ruleset
from paigow.table.rounds import Game, finished_rounds

from stories import TABLE, laid, tile, views

FIRST = {"south": "6-5 5-1 / 6-6 6-6", "east": "6-5 4-2 / 1-1 1-1", "west": "4-4 4-4 / 5-5 6-3"}
SECOND = {"south": "3-3 2-2 / 6-4 6-1", "east": "3-1 3-1 / 5-4 6-4", "west": "5-2 4-3 / 6-2 5-5"}
FIRST_OUTCOMES = ("south", {"east": "lose", "west": "push"})
SECOND_OUTCOMES = ("south", {"east": "win", "west": "win"})
DEALT = dict.fromkeys(FIRST, "back back / back back")
CLEARED = (2, [])


def summary(report):
    return report.banker.seat, {player.seat: player.outcome for player in report.players}


def played(*spells):
    return [summary(report) for report in finished_rounds(TABLE, views(*spells))]


def live_report(*spells):
    game = Game(TABLE)
    for view in views(*spells):
        game.step(view)
    return game.report


def test_a_round_is_reported_once_it_rests_and_not_before():
    highs = {seat: f"{text[:7]} / back back" for seat, text in FIRST.items()}
    showing = [(2, laid(**DEALT)), (20, laid(**highs))]

    assert live_report(*showing, (0.4, laid(**FIRST))) is None
    assert summary(live_report(*showing, (1.2, laid(**FIRST)))) == FIRST_OUTCOMES


@pytest.mark.parametrize("hidden_s", [0.4, 5, 60])
def test_a_hidden_table_is_not_announced_twice(hidden_s):
    assert played((2, laid(**FIRST)), (hidden_s, []), (2, laid(**FIRST))) == [FIRST_OUTCOMES]


def test_a_table_hidden_halfway_through_the_showing_is_one_round():
    highs = {seat: f"{text[:7]} / back back" for seat, text in FIRST.items()}

    assert played((2, laid(**highs)), (5, []), (2, laid(**FIRST))) == [FIRST_OUTCOMES]


@pytest.mark.parametrize("between", [[], [CLEARED], [(2, laid(**DEALT))]])
def test_new_tiles_on_the_same_spots_are_a_new_round(between):
    rounds = played((2, laid(**FIRST)), *between, (3, laid(**SECOND)))

    assert rounds == [FIRST_OUTCOMES, SECOND_OUTCOMES]


def test_the_bank_passes_after_two_rounds_and_skips_an_empty_seat():
    shuffle = [(2, laid(**FIRST)), CLEARED, (2, laid(**SECOND)), CLEARED]

    bankers = [banker for banker, _ in played(*shuffle * 4)]

    assert bankers == ["south", "south", "east", "east", "west", "west", "south", "south"]


def test_a_round_that_cannot_be_read_still_counts_toward_the_bank():
    blurred = dict.fromkeys(FIRST, "6-6? 6-6? / 1-1? 1-1?")

    rounds = played((2, laid(**SECOND)), CLEARED, (2, laid(**blurred)), CLEARED, (2, laid(**FIRST)))

    assert rounds[1] == ("south", {"east": "unsure", "west": "unsure"})
    assert rounds[2] == ("east", {"south": "push", "west": "push"})


def test_backs_a_stray_tile_and_a_spread_set_are_no_round():
    spread = laid(south="6-6 6-6 1-1 1-1 4-4 4-4 3-1 3-1", east="5-5 5-5 3-3 3-3 2-2 2-2 6-5 6-5")

    assert played((5, spread), CLEARED, (5, laid(**DEALT)), (5, laid(east="6-6"))) == []


def test_a_doubtful_seat_is_reported_after_a_wait_and_mended_when_it_clears():
    doubtful = (4, laid(**FIRST | {"west": "4-4 4-4 5-5 6-3"}))

    assert summary(live_report(doubtful)) == ("south", {"east": "lose", "west": "unsure"})
    assert played(doubtful, (2, laid(**FIRST))) == [FIRST_OUTCOMES]


def test_one_flickering_tile_does_not_hold_up_the_other_seats():
    flicker = [(0.2, laid(**FIRST)), (0.2, laid(**FIRST | {"west": "4-4 4-4 / 5-5"}))] * 12

    assert summary(live_report(*flicker)) == ("south", {"east": "lose", "west": "unsure"})


def test_a_seat_that_never_rests_is_unsure_not_left_out():
    others = laid(south=FIRST["south"], east=FIRST["east"])
    jiggling = [
        (0.2, [*others, tile("4-4", 1300 + n % 2 * 15), tile("5-5", 1400)]) for n in range(12)
    ]

    assert played(*jiggling) == [("south", {"east": "lose", "west": "unsure"})]


def test_a_verdict_outlasts_the_sweep():
    swept = laid(south="6-5 5-1 6-6 6-6", west=FIRST["west"])

    assert played((2, laid(**FIRST)), (5, swept), CLEARED) == [FIRST_OUTCOMES]


def test_tiles_swept_aside_face_up_are_not_another_round():
    heap = laid(north="6-6 1-1 4-4 5-1 6-5", west="6-6 4-2 1-1")

    rounds = played((2, laid(**FIRST)), (6, heap), CLEARED, (2, laid(**SECOND)))

    assert rounds == [FIRST_OUTCOMES, SECOND_OUTCOMES]


def test_groups_set_again_after_showing_lose_their_verdict():
    report = live_report((2, laid(**FIRST)), (2, laid(**FIRST | {"west": "4-4 6-3 / 5-5 4-4"})))

    assert summary(report) == ("south", {"east": "lose", "west": "unsure"})
    assert report.players[1].reason == "the groups changed after they were shown"


def test_a_hand_shown_after_the_bankers_tiles_have_gone_is_not_judged_against_them():
    late = laid(east=FIRST["east"], west=FIRST["west"], north="3-1 3-1 / 5-4 6-4")

    assert summary(live_report((2, laid(**FIRST)), (2, late)))[1]["north"] == "unsure"


def test_a_tile_too_many_also_unsettles_the_seat_that_showed_it_first():
    report = live_report((2, laid(**FIRST)), (2, laid(**FIRST, north="6-3 3-1 / 5-4 6-4")))

    assert summary(report) == ("south", {"east": "lose", "north": "unsure", "west": "unsure"})


def test_a_video_that_breaks_off_still_gives_its_last_round():
    def broken():
        yield from views((2, laid(**FIRST)))
        raise InputError("cut off")

    rounds = finished_rounds(TABLE, broken())

    assert summary(next(rounds)) == FIRST_OUTCOMES
    with pytest.raises(InputError):
        next(rounds)


@pytest.mark.parametrize(
    ("name", "tiles", "bankers"),
    [("casino", 17, ["south"] * 4), ("family", 7, ["south", "east", "west", "south"])],
)
def test_a_casino_bank_stays_and_a_family_bank_passes_each_round(name, tiles, bankers):
    deals = [{seat: text[:tiles] for seat, text in deal.items()} for deal in (FIRST, SECOND) * 2]
    spells = [spell for deal in deals for spell in ((2, laid(**deal)), CLEARED)]

    reports = list(finished_rounds(replace(TABLE, rules=ruleset(name)), views(*spells)))

    assert [report.banker.seat for report in reports] == bankers
    assert all(player.verdict for report in reports for player in report.players)
