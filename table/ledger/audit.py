"""This table's own error rate, from the rounds that a person was asked to confirm."""

from collections import Counter
from collections.abc import Iterable

from scipy.special import betaincinv

from paigow.table.ledger.entry import LedgerEntry

_TAIL = 0.025


def error_interval(wrong: int, checked: int) -> tuple[float, float]:
    """Clopper and Pearson's exact 95% interval, which holds for few rounds and for no errors."""
    right = checked - wrong
    low = float(betaincinv(wrong, right + 1, _TAIL)) if wrong else 0.0
    return low, float(betaincinv(wrong + 1, right, 1 - _TAIL)) if right else 1.0


def audit_json(entries: Iterable[LedgerEntry]) -> dict[str, object]:
    answers = Counter(entry.sample for entry in entries if any(entry.verdicts.values()))
    wrong, checked = answers["wrong"], answers["wrong"] + answers["right"]
    return {
        "checked": checked,
        "wrong": wrong,
        "unanswered": answers["asked"],
        "interval": error_interval(wrong, checked),
    }
