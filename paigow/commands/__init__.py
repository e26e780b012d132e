"""One module a command."""

__all__: list[str] = []  # every module in it is private
