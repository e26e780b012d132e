import pytest
from pydantic import ValidationError

from paigow.common.forms import Form, TextOrNumber, to_input_error


class StakeForm(Form):
    amount: TextOrNumber


class RoundForm(Form):
    stakes: list[StakeForm]


def test_a_form_takes_keys_in_any_case_and_a_number_as_text():
    assert StakeForm.model_validate({"Amount": 25}).amount == "25"


@pytest.mark.parametrize(
    ("stake", "message"),
    [
        ({"amont": 5}, 'stakes 2: unknown key "amont". Did you mean "amount"?'),
        ({"amount": [5]}, "stakes 2 amount: input should be a valid string"),
    ],
)
def test_an_error_is_one_line_that_counts_entries_from_one(stake, message):
    with pytest.raises(ValidationError) as refusal:
        RoundForm.model_validate({"stakes": [{"amount": 5}, stake]})

    assert str(to_input_error(refusal.value.errors())) == message
