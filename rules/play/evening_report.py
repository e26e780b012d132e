"""An evening's rounds and accounts, for people and as JSON."""

from paigow.common.json_types import JsonObject
from paigow.rules.amounts import format_amount
from paigow.rules.hands import format_setting, setting_to_json, tiles_of
from paigow.rules.play.accounts import plan_payments
from paigow.rules.play.evening import Evening, PlayedRound
from paigow.rules.play.settlement import HOUSE, format_balances
from paigow.rules.strategy.house_way import load_house_way
from paigow.rules.strategy.ways import as_deal


class EveningReport:
    def __init__(self, rounds: list[PlayedRound], evening: Evening) -> None:
        self._rounds, self._evening = rounds, evening
        self._house_way = load_house_way(evening.rules) if evening.rules.bank != "rotates" else {}

    def to_json(self) -> JsonObject:
        evening = self._evening
        return {
            "rounds": [self._round_json(n, each) for n, each in enumerate(self._rounds, start=1)],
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
        evening = self._evening
        rounds = [self._round_text(n, each) for n, each in enumerate(self._rounds, start=1)]
        coming = f"Next: {evening.banker} banks, " + (
            "after a shuffle" if evening.pile == 1 else f"with pile {evening.pile}"
        )
        if evening.offered_to:
            coming += f". Offer the bank to {', then '.join(evening.offered_to)}"
        accounts = [
            f"Accounts: {format_balances(evening.balances) or 'nothing was staked'}",
            *(payment.describe() for payment in plan_payments(evening.balances)),
        ]
        return "\n\n".join([*rounds, f"{coming}.", "\n  ".join(accounts)])

    def _round_json(self, number: int, played: PlayedRound) -> dict[str, object]:
        def shown(who: str) -> dict[str, object]:
            return {"seat": who, "groups": setting_to_json(played.settings[who])}

        return {
            "round": number,
            "pile": played.pile,
            "first": played.first,
            "banker": shown(played.settlement.bank.who),
            "seats": [shown(who) | verdict.to_json() for who, verdict in played.verdicts.items()],
            "settlement": played.settlement.to_json(),
            "notes": self._notes(played),
        }

    def _round_text(self, number: int, played: PlayedRound) -> str:
        def shown(who: str) -> str:
            return f"{who} ({format_setting(played.settings[who])})"

        heading = f"Round {number}, banker {shown(played.settlement.bank.who)}"
        if played.first is not None:
            heading += f", dealt from {played.first or 'an empty seat'}"
        verdicts = [verdict.describe(shown(who)) for who, verdict in played.verdicts.items()]
        money = [played.settlement.describe()] if played.settlement.stakes else []
        return "\n".join([heading, *verdicts, *money, *self._notes(played)])

    def _notes(self, played: PlayedRound) -> list[str]:
        """The house's hand and a co-bank's must be set the house way. A person rules if not."""
        bank, notes = played.settlement.bank, []
        for who, setting in played.settings.items():
            if who == HOUSE or (who == bank.who and bank.with_house):
                way = self._house_way[as_deal(tiles_of(setting))].way
                if tuple(map(self._evening.rules.rank, setting)) != way.ranks:
                    notes.append(f"Check {who}: the house way is {format_setting(way.setting)}.")
        return notes
