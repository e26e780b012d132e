"""The one error that users are meant to see."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Something a user supplied cannot be used. The message is one line and names the cause."""


@contextmanager
def prefix_errors(where: object) -> Iterator[None]:
    """Begin any InputError from the block with where it lies: a file, a round, a seat."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{where}: {error}") from None
