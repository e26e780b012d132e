"""Rendered and labelled pictures."""

__all__: list[str] = []  # every module in it is private
