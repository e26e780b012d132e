"""The form of the login page."""

from pydantic import Field

from paigow.common.forms import Form


class LoginForm(Form):
    name: str = Field(max_length=200)
    password: str = Field(max_length=200, repr=False)
