"""The one error that users are meant to see."""


class InputError(ValueError):
    """Something a user supplied cannot be used. The message is one line and names the cause."""


def quoted(text: object, limit: int = 40) -> str:
    """A user's text, made safe and short enough for a one-line message."""
    shown = str(text)
    if len(shown) > limit:
        shown = shown[:limit] + "..."
    return '"' + "".join(char if char.isprintable() else " " for char in shown) + '"'
