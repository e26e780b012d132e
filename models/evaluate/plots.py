"""Charts of training and of scores."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from paigow.common.errors import InputError
from paigow.models.evaluate.picture_scores import PictureScore
from paigow.models.evaluate.picture_trials import Sweeps
from paigow.rules.tiles import FACES

_CONFIDENCE_BIN_EDGES = (0.1, 0.2, 0.3, 0.4, 0.47, 0.6)
_READINGS = (*map(str, FACES), "back", "nothing")
# Each line of a sweep's chart: the count that it shows, its title and its marker.
_SWEEP_LINES = (
    ("right", "read right", "o"),
    ("sure_right", "sure and right", "s"),
    ("sure_wrong", "sure and wrong", "x"),
)


def plot_losses(losses: Mapping[str, Mapping[int, float]], path: Path) -> None:
    """Chart each network's loss by step, with its moving average."""
    figure = Figure((4 * len(losses), 3), layout="constrained")
    (panels,) = figure.subplots(1, len(losses), squeeze=False)
    for axes, (name, by_step) in zip(panels, losses.items(), strict=True):
        steps = list(by_step)
        values = list(by_step.values())
        span = len(steps) // 25 + 1
        averages = np.convolve(values, np.ones(span) / span, "valid")
        axes.plot(steps, values, color="0.8", linewidth=0.5)
        axes.plot(steps[span - 1 :], averages)
        axes.set(title=name, xlabel="step", ylabel="loss", yscale="log")
    save_figure(figure, path)


def plot_confusions(confusions: Mapping[str, Counter[tuple[str, str]]], path: Path) -> None:
    """Draw confusion matrices side by side. Each counts pairs of a label and its reading."""
    figure = Figure((7 * len(confusions), 7.4), layout="constrained")
    (panels,) = figure.subplots(1, len(confusions), squeeze=False)
    ticks = range(len(_READINGS))
    for axes, (title, counts) in zip(panels, confusions.items(), strict=True):
        shades = np.zeros((len(_READINGS), len(_READINGS)), int)
        for (label, reading), count in counts.items():
            row = _READINGS.index(label)
            column = _READINGS.index(reading)
            # Right in green and wrong in red, however few.
            shades[row, column] = np.sign(count) * (1 if label == reading else -1)
            axes.text(column, row, str(count), ha="center", va="center", fontsize=7)
        axes.imshow(shades, cmap="PiYG", vmin=-2.5, vmax=2.5)
        axes.set_xticks(ticks, _READINGS, rotation=90)
        axes.set_yticks(ticks, _READINGS)
        axes.set(title=title, xlabel="read as", ylabel="label")
    save_figure(figure, path)


def plot_sweeps(sweeps: Sweeps, path: Path) -> None:
    """Chart accuracy as the pictures worsen, and how confidence bears out over all of them."""
    figure = Figure((13, 7.5), layout="constrained")
    *panels, calibration, legend = figure.subplots(2, 3).ravel()
    confidences = []
    for axes, (name, scores) in zip(panels, sweeps.items(), strict=True):
        _draw_sweep(axes, name, scores)
        for score in scores.values():
            confidences += score.confidences
    handles, titles = panels[0].get_legend_handles_labels()
    legend.legend(handles, titles, loc="center")
    legend.set_axis_off()
    _draw_calibration(calibration, confidences)
    save_figure(figure, path)


def _draw_sweep(axes: Axes, name: str, scores: Mapping[float, PictureScore]) -> None:
    levels = list(scores)
    for key, title, marker in _SWEEP_LINES:
        percents = [100 * getattr(score, key) / max(score.tiles, 1) for score in scores.values()]
        axes.plot(levels, percents, marker=marker, label=title)
    axes.set(xlabel=name, ylabel="% of tiles", ylim=(-3, 103))
    axes.set_xscale("log" if name.startswith("light") else "linear")
    axes.set_xticks(levels, [f"{level:g}" for level in levels])
    axes.grid(alpha=0.3)


def _draw_calibration(axes: Axes, readings: Sequence[tuple[float, bool]]) -> None:
    """Draw the share of readings that were right, for each bin of their confidence."""
    confidences, right = np.reshape(readings, (-1, 2)).T
    bins = np.digitize(confidences, _CONFIDENCE_BIN_EDGES)
    used_bins, counts = np.unique(bins, return_counts=True)
    mean_confidences = [confidences[bins == each].mean() for each in used_bins]
    right_shares = [right[bins == each].mean() for each in used_bins]
    axes.plot([0, 1], [0, 1], ":", color="0.5")
    axes.plot(mean_confidences, right_shares, marker="o")
    for x, y, count in zip(mean_confidences, right_shares, counts, strict=True):
        axes.annotate(str(count), (x, y), (3, -10), textcoords="offset points", fontsize=8)
    axes.set(xlabel="confidence, with the count of readings", ylabel="share read right")


def save_figure(figure: Figure, path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        figure.savefig(path)
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot be written: {error}") from None
