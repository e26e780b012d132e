"""Networks, their training and evaluation, and the shipped weights."""

__all__: list[str] = []  # every module in it is private
