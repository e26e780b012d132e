"""The forms of the rules' routes. Each has the arguments of the command of the same name."""

from pydantic import Field

from paigow.common.forms import Form, TextOrNumber
from paigow.rules.play.evening_file import EveningRecord


class UnderRules(Form):
    rules: str | None = None
    options: dict[str, TextOrNumber] = Field({})


class StakeForm(Form):
    seat: TextOrNumber
    amount: TextOrNumber
    who: str | None = None


class JudgeForm(UnderRules):
    banker: str
    players: list[str | None] = Field(max_length=15)
    stakes: list[StakeForm] = Field([], max_length=200)
    bank: str | None = None
    funds: TextOrNumber | None = None
    limit: TextOrNumber | None = None
    dice: list[TextOrNumber] = Field([])


class DealForm(UnderRules):
    dice: list[TextOrNumber]
    players: int | None = None


class OddsForm(UnderRules):
    stake: TextOrNumber | None = None


class AdviseForm(OddsForm):
    tiles: str
    role: str = Field("player", alias="as")
    seen: str = ""


class EveningForm(EveningRecord):
    options: dict[str, TextOrNumber] = Field({})
