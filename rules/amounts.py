"""Amounts of money. They are fractions, so that no sum or share is ever rounded by accident."""

import re
from fractions import Fraction

from paigow.common.errors import InputError
from paigow.common.text import normalize_text, quote_text

_MOST_DIGITS = 12
_AMOUNT = re.compile(rf"\d{{1,{_MOST_DIGITS}}}(\.\d{{1,2}})?|\.\d{{1,2}}")


def parse_amount(value: object, what: str) -> Fraction:
    """Digits with at most two after a point. "1,000" and "1.000" are ambiguous, so refused."""
    text = normalize_text(str(value)).replace("\N{MINUS SIGN}", "-")
    if _AMOUNT.fullmatch(text):
        return Fraction(text)
    if text.startswith("-"):
        fault = f"cannot be negative, but is {quote_text(value)}."
    else:
        fault = f"is up to {_MOST_DIGITS} digits and 2 decimals, not {quote_text(value)}."
    nearest = re.sub(r"^\D*?(?=\.?\d)|[,.\s](?=\d{3}(\D|$))|\D+$", "", text).replace(",", ".")
    hint = f" Did you mean {quote_text(nearest)}?" if _AMOUNT.fullmatch(nearest) else ""
    raise InputError(f"{what} {fault}{hint}")


def parse_optional_amount(value: object, what: str) -> Fraction | None:
    return None if value is None else parse_amount(value, what)


def format_amount(amount: Fraction, sign: str = "") -> str:
    """Exact, since halves and percentages of typed amounts all end. `sign` leads a gain.

    >>> [format_amount(Fraction(text)) for text in ("25", "-23.75", "9.5", "0.0125")]
    ['25', '-23.75', '9.50', '0.0125']
    """
    places = next(n for n in (0, *range(2, 20)) if (amount * 10**n).denominator == 1)
    whole, part = divmod(int(abs(amount) * 10**places), 10**places)
    lead = "-" if amount < 0 else sign if amount else ""
    return f"{lead}{whole}.{part:0{places}}" if places else f"{lead}{whole}"
