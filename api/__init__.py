"""A table's server and a pit's, with their pages."""

__all__: list[str] = []  # every module in it is private
