"""The TOML files that people type: tables, rule sets, house ways and evenings."""

import re
import tomllib
from collections.abc import Callable, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any, TypeVar

from paigow.rules.errors import InputError, blaming
from paigow.rules.files import read_text
from paigow.rules.text import chosen, folded, quoted

_MOST_MEGABYTES = 1

Section = dict[str, Any]
Loaded = TypeVar("Loaded")


def load_document(path: Path, version: int, build: Callable[[Section], Loaded]) -> Loaded:
    """`build` is given all but the version. Numbers with a point arrive exact, as Decimal."""
    # Text pasted from a page or typed in Chinese has spaces that TOML does not know.
    text = re.sub("[\u00a0\u3000]", " ", read_text(path, _MOST_MEGABYTES))
    with blaming(path):
        try:
            document = tomllib.loads(text, parse_float=Decimal)
        except (ValueError, ArithmeticError, RecursionError) as error:
            raise InputError(f"not valid TOML: {error}") from None
        # Before the other keys, which a later version may add to.
        key = next((key for key in document if folded(key) == "version"), None)
        if key is None:
            raise InputError(f'"version" is missing: begin with version = {version}')
        if folded(found := str(document.pop(key))) != str(version):
            raise InputError(f"version {quoted(found)} is not one that can be read: {version} is")
        return build(document)


def keyed(section: object, required: Sequence[str], optional: Sequence[str] = ()) -> Section:
    """The section with its keys spelled as given here. Any other key is refused."""
    if not isinstance(section, dict):
        raise InputError(f"expected keys: {', '.join(dict.fromkeys([*required, *optional]))}")
    values = {}
    for typed, value in section.items():
        key = chosen(typed, dict.fromkeys([*required, *optional]), "unknown key")
        if key in values:
            raise InputError(f"{quoted(typed)} is given twice")
        values[key] = value
    if missing := [key for key in required if key not in values]:
        raise InputError(f"{quoted(missing[0])} is missing")
    return values
