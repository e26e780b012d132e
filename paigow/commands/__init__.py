"""The work of the commands. Their names, options and help are declared in `groups`."""

__all__: list[str] = []  # every module in it is private
