"""Comparing what users type, and repeating it in messages."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import TypeVar

from paigow.common.errors import InputError

_LONGEST_NAME = 40

Word = TypeVar("Word", bound=str)


def normalize_text(text: str) -> str:
    """Without case, full-width forms or surrounding space."""
    return unicodedata.normalize("NFKC", text).strip().casefold()


def quote_text(text: object, limit: int = 40) -> str:
    """A user's text, made safe and short enough for a one-line message."""
    shown = str(text)
    if len(shown) > limit:
        shown = shown[:limit] + "..."
    return '"' + "".join(char if char.isprintable() else " " for char in shown) + '"'


def suggest_choices(text: str, choices: Iterable[str]) -> str:
    """The likely meaning of a mistyped word, or else all that it could have been."""
    options = list(choices)
    return suggest_closest(text, options) or f"Choose from {', '.join(map(quote_text, options))}."


def suggest_closest(text: str, choices: Iterable[str]) -> str:
    """Empty if nothing is near."""
    options = {normalize_text(choice): choice for choice in choices}
    close = difflib.get_close_matches(normalize_text(text[:80]), options, n=1)
    return f"Did you mean {quote_text(options[close[0]])}?" if close else ""


def parse_name(value: object, what: str) -> str:
    """The name of a seat or a person, with its spaces tidied."""
    name = " ".join(str(value).split()) if type(value) in (str, int) else ""
    unprintable = any(unicodedata.category(char) in ("Cc", "Cs") for char in name)
    if not 0 < len(name) <= _LONGEST_NAME or unprintable:
        raise InputError(f"{what} must be text of 1 to {_LONGEST_NAME} printable characters")
    return name


def parse_choice(value: object, choices: Iterable[Word], what: str) -> Word:
    """The choice that was meant, in any case, and with hyphens, underscores or spaces."""
    options = list(choices)
    for option in options:
        if _joined(option) == _joined(str(value)):
            return option
    raise InputError(f"{what} {quote_text(value)}. {suggest_choices(str(value), options)}")


def _joined(text: str) -> str:
    return re.sub(r"[\s_-]+", "_", normalize_text(text))


def parse_int(value: object, least: int, most: int, what: str) -> int:
    text = normalize_text(str(value))
    if not re.fullmatch(r"[+-]?\d{1,12}", text):
        raise InputError(
            f"{what} is a whole number from {least} to {most}, not {quote_text(value)}"
        )
    if (nearest := min(max(int(text), least), most)) != int(text):
        raise InputError(f"{what} is {least} to {most}, not {text}. The nearest is {nearest}.")
    return nearest


def format_columns(rows: Sequence[Sequence[str]]) -> str:
    """Rows as aligned text. A Chinese character takes two places."""

    def width(cell: str) -> int:
        return sum(1 + (unicodedata.east_asian_width(char) in ("W", "F")) for char in cell)

    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(
            cell + " " * (most - width(cell)) for cell, most in zip(row, widths, strict=True)
        ).rstrip()
        for row in rows
    )
