import pytest

from paigow.table.verdicts.picture import judge_picture

from stories import FIRST, SIZE_WH, TABLE, laid, summary

EAST_PX, WEST_PX = (700, 100), (1500, 100)


@pytest.mark.parametrize(
    ("markers_px", "expected"),
    [
        (None, ("south", {"east": "lose", "west": "push"})),
        ([EAST_PX], ("east", {"south": "push", "west": "push"})),
        ([], ("south", {"east": "unsure", "west": "unsure"})),
        ([EAST_PX, WEST_PX], ("south", {"east": "unsure", "west": "unsure"})),
    ],
)
def test_a_picture_is_banked_by_its_one_marker_if_the_table_has_one(markers_px, expected):
    assert summary(judge_picture(TABLE, laid(**FIRST), SIZE_WH, markers_px)) == expected
