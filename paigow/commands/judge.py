"""`paigow judge`."""

from dataclasses import dataclass

from paigow.commands.output import show
from paigow.rules import InputError, ruleset
from paigow.rules.hands import Setting, check_one_set, parse_setting, tiles_of
from paigow.rules.verdicts import Verdict, judge


@dataclass(frozen=True, slots=True)
class _Verdicts:
    by_seat: dict[str, Verdict]

    def to_json(self) -> object:
        return {"seats": [{"seat": seat, **each.to_json()} for seat, each in self.by_seat.items()]}

    def describe(self) -> str:
        return "\n".join(each.describe(f"seat {seat}") for seat, each in self.by_seat.items())


def run(banker: str, players: list[str], rules_name: str, as_json: bool) -> None:
    rules = ruleset(rules_name)
    bank = _parsed("banker", banker)
    seats = {str(n): _parsed(f"seat {n}", text) for n, text in enumerate(players, start=1)}
    holdings = {f"seat {seat}": tiles_of(setting) for seat, setting in seats.items()}
    check_one_set({"banker": tiles_of(bank), **holdings})
    show(_Verdicts({seat: judge(rules, setting, bank) for seat, setting in seats.items()}), as_json)


def _parsed(who: str, text: str) -> Setting:
    try:
        return parse_setting(text)
    except InputError as error:
        raise InputError(f"{who}: {error}") from None
