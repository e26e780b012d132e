import pytest
from hypothesis import given
from hypothesis import strategies as st

from paigow.common.errors import InputError
from paigow.rules import Hand, Tile
from paigow.rules.hands import all_hands, parse_setting
from paigow.rules.tiles import FACES

FULL_WIDTH = "\uff16\uff0d\uff15"


@pytest.mark.parametrize(
    "text",
    [
        "6-5",
        "5-6",
        "6:5",
        "[6:5]",
        "65",
        " 6 - 5 ",
        "6\u20135",
        FULL_WIDTH,
        "Hatchet",
        "FOO",
        "fǔtóu",
        "斧頭",
    ],
)
def test_ways_to_write_a_face(text):
    assert Tile.parse(text) == Tile(6, 5)


def test_every_face_reads_back():
    assert tuple(Tile.parse(str(face)) for face in FACES) == FACES


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("long leg seven long", "3-3 6-1"),
        ("Big Head Six, Plum Flower", "5-5 5-1"),
        ("[6:5][4:2]", "6-5 4-2"),
        ("24 56", "6-5 4-2"),
        ("天 地", "6-6 1-1"),
    ],
)
def test_ways_to_write_a_hand(text, expected):
    assert str(Hand.parse(text)) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("7-1 6-6 / 1-1 1-1", "no tile 7-1"),
        ("6-0 6-6 / 1-1 1-1", "no tile 6-0"),
        ("gee 6-6 / 1-1 1-1", "could be 4-2 or 2-1"),
        ("chop gow 6-6 / 1-1 1-1", "could be 6-3 or 5-4"),
        ("4-2 4-2 / 1-1 1-1", "4-2 appears 2 times, but a set holds 1"),
        ("6-6 / 1-1 1-1", "a hand is two tiles"),
        ("6-6 6-6 1-1 1-1", "not two hands"),
        ("6-5-4 6-6 / 1-1 1-1", "not a tile"),
        ("ace king / 1-1 1-1", '"ace" is not a tile'),
        ("6-6 " * 200 + "/ 1-1 1-1", "too long"),
    ],
)
def test_a_bad_setting_names_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_setting(text)


def test_every_hand_reads_back():
    hands = all_hands()

    assert len(hands) == 221
    assert [Hand.parse(str(hand)) for hand in hands] == hands


@given(st.text() | st.text("0123456-:[] ,"))
def test_any_text_is_a_hand_that_reads_back_or_an_input_error(text):
    try:
        hand = Hand.parse(text)
    except InputError as error:
        assert len(str(error).splitlines()) == 1
    else:
        assert Hand.parse(str(hand)) == hand
