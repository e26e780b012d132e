from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paigow.common.errors import InputError
from paigow.rules.amounts import format_amount, parse_amount


@pytest.mark.parametrize("text", ["12.5", " 12.50 ", "012.5", "\uff11\uff12\uff0e\uff15"])
def test_ways_to_write_an_amount(text):
    assert parse_amount(text, "it") == Fraction(25, 2)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("-5", 'negative.*Did you mean "5"'),
        ("1,000", 'Did you mean "1000"'),
        ("1.000", 'Did you mean "1000"'),
        ("12,50", 'Did you mean "12.50"'),
        ("$25", 'Did you mean "25"'),
        ("1e999999999", "12 digits"),
        ("9" * 13, "12 digits"),
        ("", "12 digits"),
    ],
)
def test_a_doubtful_amount_is_refused_not_guessed(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_amount(text, "it")


@given(st.integers(-(10**18), 10**18), st.sampled_from([1, 100, 8000, 2_000_000]))
def test_an_amount_is_printed_exactly(units, per_whole):
    assert Fraction(format_amount(Fraction(units, per_whole))) == Fraction(units, per_whole)
