import pytest

from paigow.common.errors import InputError
from paigow.rules import Tile, ruleset
from paigow.rules.chart import build_chart
from paigow.rules.names import TILE_NAMES


def test_the_chart_runs_from_supreme_to_zero_in_four_languages():
    hands = build_chart(ruleset("traditional")).to_json()["hands"]

    assert len(hands) == 1 + 15 + 2 + 2 + 10
    assert [hands[n]["names"]["cantonese"] for n in (0, 1, 12, 16, 19)] == [
        "Gee Joon",
        "Teen Bo",
        "Chop Gow",
        "Teen Wong",
        "Day Gong",
    ]
    assert hands[18] == {
        "tiles": [["6-6", "4-4"], ["6-6", "6-2"], ["6-6", "5-3"]],
        "names": {
            "english": "Heaven Kong",
            "cantonese": "Teen Gong",
            "mandarin": "tiān gàng",
            "chinese": "天槓",
            "simplified": "天杠",
        },
    }


@pytest.mark.parametrize(
    ("gee_rank", "last"),
    [("by_pips", ["4-2", "4-1 3-2", "2-1"]), ("lowest", ["4-1 3-2", "4-2 2-1"])],
)
def test_the_charts_tiles_follow_the_rules(gee_rank, last):
    tiles = build_chart(ruleset("casino").with_options({"gee_rank": gee_rank})).tiles

    assert [" ".join(str(member[0]) for member in row.members) for row in tiles[14:]] == last


@pytest.mark.parametrize("face", TILE_NAMES)
def test_every_printed_name_can_be_typed(face):
    for name in TILE_NAMES[face].to_json().values():
        try:
            assert str(Tile.parse(name)) == face
        except InputError as error:
            # Only a name that two faces share may be refused.
            assert "could be" in str(error) and face in str(error)
            assert sum(name in names.to_json().values() for names in TILE_NAMES.values()) == 2
