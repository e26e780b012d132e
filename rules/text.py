"""Comparing what users type, and repeating it in messages."""

import difflib
import unicodedata
from collections.abc import Iterable


def folded(text: str) -> str:
    """Without case, full-width forms or surrounding space."""
    return unicodedata.normalize("NFKC", text).strip().casefold()


def quoted(text: object, limit: int = 40) -> str:
    """A user's text, made safe and short enough for a one-line message."""
    shown = str(text)
    if len(shown) > limit:
        shown = shown[:limit] + "..."
    return '"' + "".join(char if char.isprintable() else " " for char in shown) + '"'


def suggestion(text: str, choices: Iterable[str]) -> str:
    """The likely meaning of a mistyped word, or else all that it could have been."""
    options = list(choices)
    if close := difflib.get_close_matches(text[:80], options, n=1):
        return f"Did you mean {quoted(close[0])}?"
    return f"Choose from {', '.join(map(quoted, options))}."
