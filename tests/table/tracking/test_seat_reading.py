from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from paigow.table.layout.table import Seat
from paigow.table.tracking.groups import find_pairing
from paigow.table.verdicts.picture import judge_picture

from stories import SIZE_WH, TABLE, laid, tile

BANKER = "6-5 5-1 / 6-6 6-6"
CLEAR = {
    "side by side": [(0, 0, 90), (21, 0, 90), (52, 0, 90), (73, 0, 90)],
    "end to end": [(0, 0, 90), (21, 0, 90), (0, 62, 90), (21, 62, 90)],
    "a touching T": [(0, 0, 90), (20, 0, 90), (10, 35, 0), (10, 55, 0)],
    "loose, far apart": [(0, 0, 90), (34, 4, 80), (110, 0, 90), (140, 0, 95)],
}
AMBIGUOUS = {
    "an even row": [(0, 0, 90), (21, 0, 90), (42, 0, 90), (63, 0, 90)],
    "a spaced row": [(0, 0, 90), (30, 0, 90), (62, 0, 90), (92, 0, 90)],
    "a block": [(0, 0, 90), (21, 0, 90), (0, 51, 90), (21, 51, 90)],
    "three and one": [(0, 0, 90), (21, 0, 90), (42, 0, 90), (90, 0, 90)],
    "a pair in the middle": [(0, 0, 90), (40, 0, 90), (61, 0, 90), (101, 0, 90)],
}


def seen_from(spots, angle, foreshortening):
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    tiles = [tile("6-6", *spot) for spot in spots]
    corners = [np.array(t.corners_px) @ turn * (1, foreshortening) for t in tiles]
    return [replace(tiles[0], corners_px=tuple(map(tuple, each.tolist()))) for each in corners]


@given(
    st.sampled_from(list(CLEAR)), st.floats(0, 6.3), st.floats(0.7, 1), st.permutations(range(4))
)
def test_clear_groups_are_found_from_any_side(layout, angle, foreshortening, order):
    pairing = find_pairing(seen_from([CLEAR[layout][n] for n in order], angle, foreshortening))

    assert sorted(sorted(order[n] for n in pair) for pair in pairing) == [[0, 1], [2, 3]]


@given(st.sampled_from(list(AMBIGUOUS)), st.floats(0, 6.3), st.floats(0.7, 1))
def test_ambiguous_groups_are_never_guessed(layout, angle, foreshortening):
    assert find_pairing(seen_from(AMBIGUOUS[layout], angle, foreshortening)) is None


def judged(tiles, table=TABLE):
    return judge_picture(table, tiles, SIZE_WH).to_json()


def test_a_round_lists_high_groups_first_and_leaves_out_empty_seats():
    assert judged(laid(south=BANKER, east="4-2 6-5 / 1-1 1-1")) == {
        "round": 1,
        "pile": 1,
        "alerts": [],
        "banker": {"seat": "south", "groups": [["6-6", "6-6"], ["6-5", "5-1"]]},
        "seats": [
            {
                "seat": "east",
                "groups": [["1-1", "1-1"], ["6-5", "4-2"]],
                "high": "banker",
                "low": "banker",
                "outcome": "lose",
                "why": {
                    "high": "pair of 1-1 against pair of 6-6: banker wins",
                    "low": "7 against 7, both led by 6-5: tie, banker wins",
                },
                "grounds": {
                    "tiles": "seen",
                    "groups": "seen",
                    "round": "assumed",
                    "banker": "assumed",
                },
            }
        ],
    }


@pytest.mark.parametrize(
    ("east", "reason"),
    [
        ("4-2 6-5 / 1-1", "3 tiles in sight, not 4"),
        ("4-2 6-5 / 1-1 1-1 / back", "5 tiles in sight, not 4"),
        ("4-2 6-5 / back back", "2 tiles face down"),
        ("4-2 6-5? / 1-1 1-1", "1 tile not read for sure (perhaps 6-5)"),
        ("4-2 6-5 1-1 1-1", "the tiles do not lie as two clear groups"),
        ("4-2 4-2 / 1-1 1-1", "4-2 appears 2 times, but a set holds 1"),
    ],
)
def test_a_doubtful_seat_is_unsure_and_spoils_no_other(east, reason):
    east, north = judged(laid(south=BANKER, east=east, north="5-5 6-4 / 3-3 2-2"))["seats"]

    assert (east["outcome"], east["reason"], east["high"]) == ("unsure", reason, None)
    assert east["tiles"][0] == {"face": "4-2", "status": "sure", "id": 1}
    assert north["outcome"] == "lose"


@pytest.mark.parametrize("south", ["", "6-5 5-1? / 6-6 6-6"])
def test_an_unsure_banker_makes_every_seat_unsure(south):
    seats = judged(laid(south=south, east="4-2 2-1 / 1-1 1-1", west="5-5 6-4 / 3-3 2-2"))["seats"]

    assert [seat["outcome"] for seat in seats] == ["unsure", "unsure"]
    assert all(seat["reason"].startswith("check the banker, south") for seat in seats)


def test_a_third_heaven_anywhere_on_the_table_is_raised_not_corrected():
    report = judged([*laid(south=BANKER, east="4-2 2-1 / 1-1 1-1"), tile("6-6", 900, 195)])

    assert report["banker"]["reason"] == "6-6 appears 3 times, but a set holds 2"
    assert report["seats"][0]["outcome"] == "unsure"


def test_a_tile_in_two_areas_belongs_to_neither():
    table = replace(TABLE, seats=(*TABLE.seats[:2], Seat("twin", TABLE.seats[1].area)))

    seats = judged(laid(south=BANKER, east="4-2 2-1 / 1-1 1-1"), table)["seats"]

    assert [seat["reason"] for seat in seats] == ["a tile lies in two seats' areas"] * 2
