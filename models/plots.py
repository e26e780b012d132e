"""Charts of training and of scores."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from paigow.rules import InputError
from paigow.rules.tiles import FACES

_READINGS = (*map(str, FACES), "back", "nothing")


def plot_losses(losses: Mapping[str, Mapping[int, float]], path: Path) -> None:
    """Of each network, by step."""
    figure = Figure((4 * len(losses), 3), layout="constrained")
    for axes, (name, by_step) in zip(
        figure.subplots(1, len(losses), squeeze=False)[0], losses.items(), strict=True
    ):
        steps, values, span = list(by_step), list(by_step.values()), len(by_step) // 25 + 1
        axes.plot(steps, values, color="0.8", linewidth=0.5)
        axes.plot(steps[span - 1 :], np.convolve(values, np.ones(span) / span, "valid"))
        axes.set(title=name, xlabel="step", ylabel="loss", yscale="log")
    save(figure, path)


def plot_confusions(confusions: Mapping[str, Counter[tuple[str, str]]], path: Path) -> None:
    """Each counts pairs of a label and its reading."""
    figure = Figure((7 * len(confusions), 7), layout="constrained")
    panels = figure.subplots(1, len(confusions), squeeze=False)[0]
    places: Sequence[int] = range(len(_READINGS))
    for axes, (title, counts) in zip(panels, confusions.items(), strict=True):
        # Right in green and wrong in red, however few.
        shades = [
            [np.sign(counts[a, b]) * (1 if a == b else -1) for b in _READINGS] for a in _READINGS
        ]
        axes.imshow(shades, cmap="PiYG", vmin=-2.5, vmax=2.5)
        for (label, reading), count in counts.items():
            at = _READINGS.index(reading), _READINGS.index(label)
            axes.text(*at, str(count), ha="center", va="center", fontsize=7)
        axes.set_xticks(places, _READINGS, rotation=90)
        axes.set_yticks(places, _READINGS)
        axes.set(title=title, xlabel="read as", ylabel="label")
    save(figure, path)


def save(figure: Figure, path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        figure.savefig(path)
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot be written: {error}") from None
