import re

import pytest

from paigow.common.errors import InputError
from paigow.table.layout.table_file import load_table
from paigow.table.layout.table_file import table_toml as saved

from stills import table_toml

SOUTH = [[0.3, 0.7], [0.7, 0.7], [0.7, 1.0], [0.3, 1.0]]
CLEAN = table_toml({"south": SOUTH, "east": [[0.8, 0], [1, 0], [1, 1]]})


@pytest.fixture
def load(tmp_path):
    def load(content):
        path = tmp_path / "table.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_table(path)

    return load


def test_areas_are_fractions_of_the_frame(load):
    south, east = load(CLEAN).seats

    assert south.contains((500, 400), (1000, 500))
    assert not south.contains((500, 300), (1000, 500))
    assert east.contains((950, 100), (1000, 500))
    assert not east.contains((850, 400), (1000, 500))


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(" ", "\u00a0").replace("trad", "\uff54rad"),
        CLEAN.translate({ord(sign): ord(sign) + 0xFEE0 for sign in "0123456789.,=[]"}),
        re.sub('"(.*?)"', "\u201c\\1\u201d", CLEAN),
        CLEAN.replace('banker = "south"', 'Banker = " South "').replace("trad", "Trad"),
    ],
)
def test_a_file_saved_another_way_reads_the_same(load, content):
    assert load(content) == load(CLEAN)


def test_a_name_keeps_the_signs_that_are_made_plain_elsewhere(load):
    name = "\uff11\u53f7\u3001\u201cA\u201d = True"

    assert load(CLEAN.replace("east", name)).seat_names[1] == name


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('banker = "south"', 'banker = "soutj"', 'Did you mean "south"'),
        ("version = 1", "version = 2\nlater = true", 'version "2"'),
        ("version = 1", "", '"version" is missing'),
        ("rules =", "rule =", 'unknown key "rule"'),
        ("traditional", "poker", 'no rule set "poker"'),
        ('"east"', '"South"', "two seats are named"),
        ('"east"', '""', "name must be text"),
        ("[0.3, 0.7]", "[300, 700]", "fractions of the frame"),
        ("[0.3, 0.7]", "[nan, 0.7]", "fractions of the frame"),
        ("[0.3, 0.7]", "[0,3, 0,7]", "where a corner"),
        ("[0.3, 0.7], [0.7, 0.7]", "[0.7, 0.7], [0.3, 0.7]", "crosses itself"),
        ("[1, 1]]", "[0.9, 0]]", "encloses nothing"),
        (", [1, 1]]", "]", "3 to 32 corners"),
        ("rules =", "corners = [[0, 0], [1, 0], [0.2, 0.2], [0, 1]]\nrules =", "four corners"),
        ("rules =", "corners = [[0.45, 0.5], [0.55, 0.5], [1, 1], [0, 1]]\nrules =", "too steep"),
        ("rules =", "chips = [5, 0]\nrules =", "worth more than 0"),
        ("rules =", "chips = 5\nrules =", "list of 1 to 8"),
        ("rules =", "dice_area = [[0, 0]]\nrules =", "dice_area must be"),
        ('name = "east"', 'name = "east"\nspot = [[0, 0], [9, 0], [0, 1]]', '"east": spot has'),
        ("[[seats]]", "[[seats]", "not valid TOML.*line 5"),
        ("version = 1", "version = " + "[" * 5000, "not valid TOML"),
        (CLEAN, "", "empty"),
        (CLEAN, "#" * 1_000_001, "over 1 MB"),
    ],
    ids=lambda value: value[:20],
)
def test_a_broken_file_names_its_fault(load, old, new, cause):
    with pytest.raises(InputError, match=f"table.toml: .*{cause}"):
        load(CLEAN.replace(old, new))


def test_a_saved_table_reads_back(load):
    more = 'source = "C:\\\\牌\\\\a.mp4"\ncorners = [[0.1, 0], [0.9, 0], [1, 1], [0, 1]]\n'
    table = load(more + CLEAN.replace("east", 'a \\"b\\"'))

    assert load(saved(table)) == table
    assert (table.source, table.seat_names[1]) == ("C:\\牌\\a.mp4", 'a "b"')


def test_spots_dice_and_chips_survive_saving(load):
    corner = "[[0, 0], [0.1, 0], [0, 0.1]]"
    text = CLEAN.replace("rules =", f"chips = [100, 0.25]\ndice_area = {corner}\nrules =")
    table = load(text.replace('name = "east"', f'name = "east"\nspot = {corner}'))

    assert (table.chips, list(table.spots), len(table.dice_area)) == ((0.25, 100), ["east"], 3)
    assert load(saved(table)) == table
