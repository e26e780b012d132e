"""Writing a JSON file of labels, and reading one so that a fault is reported with its line."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import TypeAdapter, ValidationError

from paigow.common.errors import InputError
from paigow.common.files import read_text
from paigow.datasets.formats.common import MAX_LABEL_MEGABYTES

_SEPARATORS = re.compile(r"[\s,:]*")

T = TypeVar("T")


def write_json(path: Path, content: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content, indent=1), "utf-8")


class JsonFile(Generic[T]):
    """Reads a file into `content`, checked against a shape."""

    def __init__(self, path: Path, shape: TypeAdapter[T]) -> None:
        self.path = path
        self._text = read_text(path, MAX_LABEL_MEGABYTES)
        try:
            self.content = shape.validate_python(json.loads(self._text))
        except ValidationError as error:
            fault = error.errors()[0]
            names = [part for part in fault["loc"] if isinstance(part, str)]
            key = names[-1] if names else "the file"
            cause = fault.get("ctx", {}).get("error") or f"{key}: {fault['msg'].lower()}"
            line = _find_line(self._text, fault["loc"])
            raise InputError(f"{path}, line {line}: {cause}") from None
        except (ValueError, RecursionError) as error:
            line = getattr(error, "lineno", 1)
            cause = getattr(error, "msg", "too deep or long")
            raise InputError(f"{path}, line {line}: not JSON: {cause}") from None

    @contextmanager
    def at(self, *keys: str | int) -> Iterator[None]:
        """Prefix any InputError from inside with the line on which this part of the file begins."""
        try:
            yield
        except InputError as error:
            line = _find_line(self._text, keys)
            raise InputError(f"{self.path}, line {line}: {error}") from None


def _find_line(text: str, keys: Sequence[str | int]) -> int:
    """Return the line of the value that the keys lead to. A missing key is passed over."""
    position = _skip_separators(text, 0)
    for wanted in keys:
        if text[position] in "[{":
            starts = (start for key, start in _iter_members(text, position) if key == wanted)
            position = next(starts, position)
    return text.count("\n", 0, position) + 1


def _iter_members(text: str, start: int) -> Iterator[tuple[str | int, int]]:
    """Yield each key or index of the object or array at `start`, and where its value begins."""
    decoder = json.JSONDecoder()
    is_object = text[start] == "{"
    position = _skip_separators(text, start + 1)
    index = 0
    while text[position] not in "]}":
        key: str | int = index
        if is_object:
            key, end = decoder.raw_decode(text, position)
            position = _skip_separators(text, end)
        yield key, position
        _, end = decoder.raw_decode(text, position)
        position = _skip_separators(text, end)
        index += 1


def _skip_separators(text: str, position: int) -> int:
    separators = _SEPARATORS.match(text, position)
    return separators.end() if separators else position
