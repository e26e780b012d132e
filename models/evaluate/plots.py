"""Charts of training and of scores."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from paigow.common.errors import InputError
from paigow.models.evaluate.picture_trials import Sweeps
from paigow.rules.tiles import FACES

_CONFIDENCE_EDGES = (0.1, 0.2, 0.3, 0.4, 0.47, 0.6)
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
    save_figure(figure, path)


def plot_confusions(confusions: Mapping[str, Counter[tuple[str, str]]], path: Path) -> None:
    """Each counts pairs of a label and its reading."""
    figure = Figure((7 * len(confusions), 7.4), layout="constrained")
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
    save_figure(figure, path)


def plot_sweeps(sweeps: Sweeps, path: Path) -> None:
    """Accuracy as the pictures worsen, and how confidence bears out over all of them."""
    figure = Figure((13, 7.5), layout="constrained")
    *panels, calibration, unused = figure.subplots(2, 3).ravel()
    for axes, (name, scores) in zip(panels, sweeps.items(), strict=True):
        lines = {
            "right": "read right",
            "sure_right": "sure and right",
            "sure_wrong": "sure and wrong",
        }
        for (key, title), marker in zip(lines.items(), "osx", strict=True):
            shares = [100 * getattr(score, key) / max(score.tiles, 1) for score in scores.values()]
            axes.plot(list(scores), shares, marker=marker, label=title)
        axes.set(xlabel=name, ylabel="% of tiles", ylim=(-3, 103))
        axes.set_xscale("log" if name.startswith("light") else "linear")
        axes.set_xticks(list(scores), [f"{level:g}" for level in scores])
        axes.grid(alpha=0.3)
    unused.legend(*panels[0].get_legend_handles_labels(), loc="center")
    unused.set_axis_off()
    told = [each for scores in sweeps.values() for s in scores.values() for each in s.confidences]
    confidences, right = np.reshape(told, (-1, 2)).T
    bins = np.digitize(confidences, _CONFIDENCE_EDGES)
    points = [(confidences[bins == n].mean(), right[bins == n].mean()) for n in np.unique(bins)]
    calibration.plot([0, 1], [0, 1], ":", color="0.5")
    calibration.plot(*np.reshape(points, (-1, 2)).T, marker="o")
    for point, count in zip(points, np.unique(bins, return_counts=True)[1], strict=True):
        calibration.annotate(str(count), point, (3, -10), textcoords="offset points", fontsize=8)
    calibration.set(xlabel="confidence, with the count of readings", ylabel="share read right")
    save_figure(figure, path)


def save_figure(figure: Figure, path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        figure.savefig(path)
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot be written: {error}") from None
