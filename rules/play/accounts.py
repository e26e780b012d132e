"""Squaring the accounts at the end of play: who pays whom."""

from dataclasses import dataclass
from fractions import Fraction
from typing import TypedDict

from paigow.rules.amounts import format_amount
from paigow.rules.play.settlement import Balances

PaymentJson = TypedDict("PaymentJson", {"from": str, "to": str, "amount": str})


@dataclass(frozen=True, slots=True)
class Payment:
    """Says what one person hands to another."""

    payer: str
    payee: str
    amount: Fraction

    def to_json(self) -> PaymentJson:
        return {"from": self.payer, "to": self.payee, "amount": format_amount(self.amount)}

    def describe(self) -> str:
        return f"{self.payer} pays {self.payee} {format_amount(self.amount)}"


def plan_payments(balances: Balances) -> list[Payment]:
    """Return payments that bring every balance to zero.

    There are fewer payments than people, and nobody both pays and is paid.
    """
    open_balances = _without_zeros(balances)
    payments = []
    while open_balances:
        payment = _next_payment(open_balances)
        payments.append(payment)
        open_balances[payment.payer] += payment.amount
        open_balances[payment.payee] -= payment.amount
        open_balances = _without_zeros(open_balances)
    return payments


def _next_payment(balances: Balances) -> Payment:
    """Prefer a debt that matches a credit, which closes two accounts. Else take the largest."""
    creditor_by_amount = {amount: who for who, amount in balances.items() if amount > 0}
    matched_debtors = [who for who, amount in balances.items() if -amount in creditor_by_amount]
    payer = min(matched_debtors or balances, key=lambda who: balances[who])
    debt = -balances[payer]
    credit = debt if matched_debtors else max(creditor_by_amount)
    return Payment(payer, creditor_by_amount[credit], min(debt, credit))


def _without_zeros(balances: Balances) -> Balances:
    return {who: amount for who, amount in balances.items() if amount}
