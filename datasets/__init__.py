"""Labelled pictures: the renderer, simulated play, users' own pictures and other tools' formats."""

__all__: list[str] = []  # every module in it is private
