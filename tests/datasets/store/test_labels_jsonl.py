import pytest

from paigow.common.errors import InputError
from paigow.datasets.store.labels_jsonl import load_labels

LINE = '{"image": "a.jpg", "tiles": [{"face": "5-6", "visibility": " Full", "corners": CORNERS}]}'
CLEAN = LINE.replace("CORNERS", "[[0, 0], [20, 0], [20, 50], [0, 50]]")


def test_labels_are_read_however_they_are_spelled(tmp_path):
    (tmp_path / "labels.jsonl").write_text(f"\n{CLEAN}\r\n\r\n", encoding="utf-16")

    ((tile,),) = (picture.tiles for picture in load_labels(tmp_path))

    assert (tile.face, tile.visibility, tile.to_sighting().width_px) == ("6-5", "full", 20)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (CLEAN[:-1], "JSON"),
        (CLEAN.replace("5-6", "7-7"), "no tile"),
        (LINE.replace("CORNERS", "[]"), "corners"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, cause):
    (tmp_path / "labels.jsonl").write_text(f"{CLEAN}\n{line}")

    with pytest.raises(InputError, match=f"line 2: .*{cause}"):
        load_labels(tmp_path)
