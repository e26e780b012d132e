"""What commands give back: results on standard output, errors on standard error, and a status."""

import json
import sys
from typing import NamedTuple, Protocol

# Exit statuses.
DONE = 0
CHECK_FAILED = 1
BAD_INPUT = 2


class Result(Protocol):
    """Anything that a command can print, as JSON or as text."""

    def to_json(self) -> object: ...

    def describe(self) -> str: ...


class PlainResult(NamedTuple):
    """A result that needs no type of its own."""

    fields: object
    text: str

    def to_json(self) -> object:
        return self.fields

    def describe(self) -> str:
        return self.text


def print_result(result: Result, as_json: bool) -> None:
    """Print a result at once, so that a program reading a pipe gets each as it comes."""
    text = json.dumps(result.to_json()) if as_json else result.describe()
    print(text, flush=True)


def print_error(problem: object) -> None:
    """Print a problem as one line on standard error."""
    print("paigow:", " ".join(str(problem).splitlines()), file=sys.stderr)
