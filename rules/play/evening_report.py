"""Reporting an evening's rounds and accounts, as text and as JSON."""

from paigow.common.json_types import JsonObject
from paigow.rules.amounts import format_amount
from paigow.rules.hands import format_setting, setting_to_json, tiles_of
from paigow.rules.play.accounts import plan_payments
from paigow.rules.play.evening import Evening, PlayedRound
from paigow.rules.play.settlement import HOUSE, format_balances
from paigow.rules.strategy.house_way import load_house_way
from paigow.rules.strategy.ways import as_deal


class EveningReport:
    """Holds what `paigow evening` prints: the rounds, the next bank, and who pays whom."""

    def __init__(self, rounds: list[PlayedRound], evening: Evening) -> None:
        self._numbered_rounds = list(enumerate(rounds, start=1))
        self._evening = evening
        # The house has no hand where the bank rotates.
        self._house_way = {} if evening.rules.bank == "rotates" else load_house_way(evening.rules)

    def to_json(self) -> JsonObject:
        evening = self._evening
        rounds = [self._round_to_json(number, played) for number, played in self._numbered_rounds]
        return {
            "rounds": rounds,
            "next": {
                "banker": evening.banker,
                "offered_to": evening.offered_to,
                "pile": evening.pile,
                "seen": [str(tile) for tile in evening.seen],
            },
            "balances": {who: format_amount(amount) for who, amount in evening.balances.items()},
            "payments": [payment.to_json() for payment in plan_payments(evening.balances)],
        }

    def describe(self) -> str:
        rounds = [self._describe_round(number, played) for number, played in self._numbered_rounds]
        return "\n\n".join([*rounds, self._describe_next_round(), self._describe_accounts()])

    def _round_to_json(self, number: int, played: PlayedRound) -> JsonObject:
        seats = [
            {**_seat_to_json(played, who), **verdict.to_json()}
            for who, verdict in played.verdicts.items()
        ]
        return {
            "round": number,
            "pile": played.pile,
            "first": played.first,
            "banker": _seat_to_json(played, played.settlement.bank.who),
            "seats": seats,
            "settlement": played.settlement.to_json(),
            "notes": self._house_way_notes(played),
        }

    def _describe_round(self, number: int, played: PlayedRound) -> str:
        heading = f"Round {number}, banker {_describe_seat(played, played.settlement.bank.who)}"
        if played.first is not None:
            heading += f", dealt from {played.first or 'an empty seat'}"
        lines = [heading]
        for who, verdict in played.verdicts.items():
            lines.append(verdict.describe(_describe_seat(played, who)))
        if played.settlement.stakes:
            lines.append(played.settlement.describe())
        lines += self._house_way_notes(played)
        return "\n".join(lines)

    def _describe_next_round(self) -> str:
        evening = self._evening
        pile = "after a shuffle" if evening.pile == 1 else f"with pile {evening.pile}"
        text = f"Next: {evening.banker} banks, {pile}."
        if evening.offered_to:
            text += f" Offer the bank to {', then '.join(evening.offered_to)}."
        return text

    def _describe_accounts(self) -> str:
        balances = self._evening.balances
        heading = f"Accounts: {format_balances(balances) or 'nothing was staked'}"
        payments = [payment.describe() for payment in plan_payments(balances)]
        return "\n  ".join([heading, *payments])

    def _house_way_notes(self, played: PlayedRound) -> list[str]:
        """Point out, for a person to rule on, a house's or co-bank's hand not set the house way."""
        bank = played.settlement.bank
        notes = []
        for who, setting in played.settings.items():
            is_co_banker = who == bank.who and bank.with_house
            if who != HOUSE and not is_co_banker:
                continue
            way = self._house_way[as_deal(tiles_of(setting))].way
            ranks = tuple(self._evening.rules.rank(hand) for hand in setting)
            if ranks != way.ranks:
                notes.append(f"Check {who}: the house way is {format_setting(way.setting)}.")
        return notes


def _seat_to_json(played: PlayedRound, who: str) -> JsonObject:
    return {"seat": who, "groups": setting_to_json(played.settings[who])}


def _describe_seat(played: PlayedRound, who: str) -> str:
    return f"{who} ({format_setting(played.settings[who])})"
