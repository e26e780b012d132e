from decimal import Decimal

import pytest

from paigow.common.errors import InputError
from paigow.common.toml_files import load_toml, parse_section


@pytest.fixture
def load(tmp_path):
    def load(text):
        path = tmp_path / "ours.toml"
        path.write_text(text, encoding="utf-8")
        return load_toml(path, 1, dict)

    return load


@pytest.mark.parametrize(
    ("line", "value"),
    [
        ("x = 0.1", Decimal("0.1")),
        ("x = \u201cAnn\u201d", "Ann"),
        ("x = TRUE", True),
        ("x \uff1d \u3010\uff11\u3001\u2212\uff12\u3011", [1, -2]),
        ('x = "\uff11 = TRUE"', "\uff11 = TRUE"),
    ],
    ids=["exact", "curly quotes", "capitals", "chinese keyboard", "text is left alone"],
)
def test_a_value_is_read_as_its_typist_meant_it(load, line, value):
    assert load(f"Version = 1\n{line}\n") == {"x": value}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x = 1", '"version" is missing'),
        ("version = 2", 'version "2" is not one that can be read: 1 is'),
        ("version = ", "not valid TOML"),
    ],
)
def test_an_unreadable_file_is_refused_by_its_name(load, text, cause):
    with pytest.raises(InputError, match=f"ours.toml: {cause}"):
        load(text)


def test_a_sections_keys_are_respelled():
    section = {"Name": "south", "dice-area": 1}

    assert parse_section(section, ["name"], ["dice_area"]) == {"name": "south", "dice_area": 1}


@pytest.mark.parametrize(
    ("section", "cause"),
    [
        ({"nme": 1}, 'unknown key "nme". Did you mean "name"'),
        ({"name": 1, "NAME": 2}, '"NAME" is given twice'),
        ({"spot": 1}, '"name" is missing'),
        (3, "expected keys: name, spot"),
    ],
)
def test_a_bad_section_is_refused(section, cause):
    with pytest.raises(InputError, match=cause):
        parse_section(section, ["name"], ["spot"])
