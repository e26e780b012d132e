"""Squaring the accounts at the end of play."""

from dataclasses import dataclass
from fractions import Fraction

from paigow.rules.amounts import format_amount
from paigow.rules.play.settlement import Balances


@dataclass(frozen=True, slots=True)
class Payment:
    payer: str
    payee: str
    amount: Fraction

    def to_json(self) -> dict[str, str]:
        return {"from": self.payer, "to": self.payee, "amount": format_amount(self.amount)}

    def describe(self) -> str:
        return f"{self.payer} pays {self.payee} {format_amount(self.amount)}"


def plan_payments(balances: Balances) -> list[Payment]:
    """Fewer payments than there are people, and nobody both pays and is paid."""
    owed = {who: amount for who, amount in balances.items() if amount}
    payments = []
    while owed:
        creditors = {amount: who for who, amount in owed.items() if amount > 0}
        # A debt that matches a credit closes two accounts at once.
        payer = min(owed, key=lambda who: (-owed[who] not in creditors, owed[who]))
        payee = creditors.get(-owed[payer], creditors[max(creditors)])
        amount = min(-owed[payer], owed[payee])
        payments.append(Payment(payer, payee, amount))
        owed[payer] += amount
        owed[payee] -= amount
        owed = {who: left for who, left in owed.items() if left}
    return payments
