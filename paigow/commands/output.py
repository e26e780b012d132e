"""Results go to standard output; errors go to standard error."""

import json
import sys
from typing import NamedTuple, Protocol

DONE, CHECK_FAILED, BAD_INPUT = 0, 1, 2


class Result(Protocol):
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
    print(json.dumps(result.to_json()) if as_json else result.describe(), flush=True)


def print_error(problem: object) -> None:
    print("paigow:", " ".join(str(problem).splitlines()), file=sys.stderr)
