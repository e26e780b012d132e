"""Small helpers for seeded variety."""

from collections.abc import Sequence
from enum import IntEnum, unique
from functools import cache
from typing import TypeVar

import cv2
import numpy as np
from numpy.random import Generator

from paigow.vision.arrays import Floats

T = TypeVar("T")


@unique
class SeedStream(IntEnum):
    """Each use of rendered scenes has its own, so that none that was trained on is measured."""

    TRAINING = 1
    FILMS = 2
    PROMOTION = 3
    STYLES = 5

    def rng(self, *seeds: int) -> Generator:
        return np.random.default_rng([self.value, *seeds])


def pick(rng: Generator, options: Sequence[T], weights: Sequence[float] | None = None) -> T:
    totals = np.cumsum(weights or [1] * len(options))
    return options[int(np.searchsorted(totals, rng.random() * totals[-1]))]


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(low * (high / low) ** rng.random())


def uniform_or_zero(rng: Generator, chance: float, low: float, high: float) -> float:
    """An effect's strength, which is zero unless the effect comes up."""
    return rng.uniform(low, high) if rng.random() < chance else 0.0


def random_angle(rng: Generator) -> float:
    return rng.uniform(0, 2 * np.pi)


def random_seed(rng: Generator) -> int:
    return int(rng.integers(1 << 62))


def jitter_colour(rng: Generator, rgb: Sequence[float], spread: float = 12) -> Floats:
    return np.asarray(np.clip(rng.normal(0, spread, 3) + rgb, 0, 255), np.float32)


@cache
def noise_sheet() -> Floats:
    """Smooth noise of unit deviation, with features about four pixels across."""
    coarse = np.random.default_rng(0).standard_normal((128, 128), np.float32)
    sheet: Floats = cv2.resize(coarse, (512, 512), interpolation=cv2.INTER_CUBIC)
    return sheet / np.float32(sheet.std())


def sample_noise(rng: Generator, u: Floats, v: Floats) -> Floats:
    """A fresh stretch of smooth noise, with features about one unit of (u, v) across."""
    start_u, start_v = rng.uniform(0, 512), rng.uniform(0, 512)
    map_u, map_v = u * 4 + start_u, v * 4 + start_v
    return cv2.remap(
        noise_sheet(),
        map_u.astype(np.float32, copy=False),
        map_v.astype(np.float32, copy=False),
        cv2.INTER_LINEAR,
        borderMode=cv2.BORDER_WRAP,
    )
