"""What a person gives to dispute or correct a round, at its table or at the pit."""

from dataclasses import replace
from typing import Literal

from pydantic import Field, field_validator

from paigow.common.errors import InputError
from paigow.common.forms import Form, TextOrNumber
from paigow.common.json_types import Json
from paigow.common.text import parse_name
from paigow.rules.amounts import parse_amount
from paigow.rules.hands import parse_setting
from paigow.table.layout.table import find_seat
from paigow.table.ledger import corrections
from paigow.table.ledger.entry import OWN, LedgerEntry, Ruling
from paigow.table.ledger.ledger import resolve_person, with_ruling, with_stake

_MOST_REASON = 1000


class Signed(Form):
    name: TextOrNumber
    reason: str = Field(max_length=_MOST_REASON)

    @field_validator("reason")
    @classmethod
    def _said(cls, reason: str) -> str:
        if not (tidy := " ".join(reason.encode(errors="replace").decode().split())):
            raise InputError("it cannot be empty")
        return tidy

    def attribution(self, login: str | None) -> Json:
        return {"name": parse_name(self.name, "a name"), "login": login, "reason": self.reason}


class Change(Form):
    """Whatever is given is corrected. `seat` says where a stake or a ruling is."""

    hands: dict[str, str] = Field({}, max_length=16)
    banker: str | None = None
    co_bank: bool = False
    seat: str | None = None
    onlooker: TextOrNumber | None = None
    stake: TextOrNumber | None = None
    ruling: Ruling | Literal["none"] | None = None
    void: bool | None = None

    def apply(self, page: LedgerEntry) -> LedgerEntry:
        def seat(typed: str | None) -> str:
            return find_seat(typed or "", page.table.seat_names, what="")

        if self.banker is not None:
            page = corrections.with_banker(page, seat(self.banker), co_bank=self.co_bank)
        if self.hands:
            each = page.table.rules.hands_each
            hands = {seat(name): parse_setting(text, each) for name, text in self.hands.items()}
            page = corrections.with_hands(page, hands)
        if self.stake is not None:
            place = (
                seat(self.seat),
                OWN if self.onlooker is None else resolve_person(page, self.onlooker),
            )
            page = with_stake(page, place, parse_amount(self.stake, "a stake"), late=False)
            page = corrections.with_stake_standing(page, place)
        if self.ruling is not None:
            page = with_ruling(
                page, seat(self.seat), None if self.ruling == "none" else self.ruling
            )
        return page if self.void is None else replace(page, is_void=self.void)


class Correction(Signed):
    change: Change
    seen: int | None = None  # the round's `revision` when it was looked at

    def attribution(self, login: str | None) -> Json:
        change = self.change.model_dump(mode="json", exclude_defaults=True)
        return super().attribution(login) | {"change": change}
