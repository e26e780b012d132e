import pytest

from paigow.common.errors import InputError, prefix_errors
from paigow.common.text import format_columns, parse_choice, parse_int, parse_name, quote_text

TIES = ["banker", "no_exchange"]


@pytest.mark.parametrize(
    "typed", ["no_exchange", " No Exchange ", "NO-EXCHANGE", "\uff4eo exchange"]
)
def test_a_choice_is_read_however_it_is_typed(typed):
    assert parse_choice(typed, TIES, "ties cannot be") == "no_exchange"


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("bankr", 'ties cannot be "bankr". Did you mean "banker"?'),
        ("split", 'ties cannot be "split". Choose from "banker", "no_exchange".'),
    ],
)
def test_a_wrong_choice_is_refused_with_the_closest_or_else_all(typed, message):
    with pytest.raises(InputError) as refusal:
        parse_choice(typed, TIES, "ties cannot be")

    assert str(refusal.value) == message


@pytest.mark.parametrize("typed", [6, "6", " +6 ", "\uff16"])
def test_a_whole_number_is_read_however_it_is_typed(typed):
    assert parse_int(typed, 1, 6, "a die") == 6


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("7", "a die is 1 to 6, not 7. The nearest is 6"), ("1.5", "whole"), (True, "whole")],
)
def test_a_bad_whole_number_is_refused(typed, cause):
    with pytest.raises(InputError, match=cause):
        parse_int(typed, 1, 6, "a die")


def test_a_name_has_its_spaces_tidied():
    assert parse_name("  Ann \t Lee ", "a name") == "Ann Lee"


@pytest.mark.parametrize("typed", [" ", "A" * 41, "A\x00", None, True])
def test_a_name_must_be_short_printable_text(typed):
    with pytest.raises(InputError, match="a name must be text of 1 to 40 printable characters"):
        parse_name(typed, "a name")


def test_quoted_text_is_one_short_line():
    assert quote_text("one\ntwo three", limit=7) == '"one two..."'


def test_columns_give_a_chinese_character_two_places():
    rows = [["天", "6-6"], ["Goose", "3-1"], ["", ""]]

    assert format_columns(rows) == "天     6-6\nGoose  3-1\n"


def test_an_error_says_where_it_lies_from_the_outside_in():
    with pytest.raises(InputError) as refusal, prefix_errors("a.toml"), prefix_errors("round 2"):
        raise InputError("no tile 7-1")

    assert str(refusal.value) == "a.toml: round 2: no tile 7-1"
