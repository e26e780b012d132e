"""The TOML files that people type: tables, rule sets, house ways and evenings."""

import re
import tomllib
import unicodedata
from collections.abc import Callable, Sequence
from decimal import Decimal
from pathlib import Path
from typing import TypeVar

from paigow.common.errors import InputError, prefix_errors
from paigow.common.files import read_text
from paigow.common.json_types import Json
from paigow.common.text import normalize_text, parse_choice, quote_text

_MOST_MEGABYTES = 1
_PART = re.compile(
    r"""\"\"\"(?:[^\\]|\\.)*?(?:"{3,5}|\Z)|\'\'\'.*?(?:'{3,5}|\Z)"""  # these three are passed over
    r"""|"(?:[^"\\\n]|\\.)*"?|'[^'\n]*'?"""
    r"|\#[^\n]*"
    r'|[\u201c\u201d\uff02](?P<curly>[^\u201c\u201d\uff02"\n]{0,500})[\u201c\u201d\uff02"]'
    r"|[=\uff1d][ \t]{0,20}(?P<truth>(?i:true|false))\b"
    r"|(?P<wide>[\u00a0\u2212\u3000-\u3002\u3010\u3011\uff01-\uff5e])",
    re.DOTALL,
)
_LIKE_SIGNS = str.maketrans("\u2212\u3001\u3002\u3010\u3011", "-,.[]")

Loaded = TypeVar("Loaded")


def load_toml(path: Path, version: int, build: Callable[[Json], Loaded]) -> Loaded:
    """`build` is given all but the version. Numbers with a point arrive exact, as Decimal."""
    text = _PART.sub(_as_toml, read_text(path, _MOST_MEGABYTES))
    with prefix_errors(path):
        try:
            document = tomllib.loads(text, parse_float=Decimal)
        except (ValueError, ArithmeticError, RecursionError) as error:
            raise InputError(f"not valid TOML: {error}") from None
        # Before the other keys, which a later version may add to.
        key = next((key for key in document if normalize_text(key) == "version"), None)
        if key is None:
            raise InputError(f'"version" is missing: begin with version = {version}')
        if normalize_text(found := str(document.pop(key))) != str(version):
            raise InputError(
                f"version {quote_text(found)} is not one that can be read: {version} is"
            )
        return build(document)


def _as_toml(part: re.Match[str]) -> str:
    """What a Chinese keyboard or a word processor makes of TOML's own signs. Text is left alone."""
    if part["curly"] is not None:
        return f'"{part["curly"]}"'
    if part["truth"]:
        return unicodedata.normalize("NFKC", part[0]).lower()
    if part["wide"]:
        return unicodedata.normalize("NFKC", part[0].translate(_LIKE_SIGNS))
    return part[0]


def parse_section(section: object, required: Sequence[str], optional: Sequence[str] = ()) -> Json:
    """The section with its keys spelled as given here. Any other key is refused."""
    if not isinstance(section, dict):
        raise InputError(f"expected keys: {', '.join(dict.fromkeys([*required, *optional]))}")
    values = {}
    for typed, value in section.items():
        key = parse_choice(typed, dict.fromkeys([*required, *optional]), "unknown key")
        if key in values:
            raise InputError(f"{quote_text(typed)} is given twice")
        values[key] = value
    if missing := [key for key in required if key not in values]:
        raise InputError(f"{quote_text(missing[0])} is missing")
    return values
