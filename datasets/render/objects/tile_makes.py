"""How makers' sets differ: proportions, colours, finish and the layout of pips."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.random import Generator

from paigow.datasets.render.sampling import (
    jitter_colour,
    log_uniform,
    pick,
    random_seed,
    uniform_or_zero,
)
from paigow.rules import Tile
from paigow.vision.arrays import Floats


@dataclass(frozen=True, slots=True, eq=False)
class TileMake:
    seed: int
    length: float
    thickness: float
    corner: float
    bevel: float
    edge_shine: float  # zero leaves touching tiles without a seam
    edge_shade: float
    sheen: float
    sheen_tint: Floats  # daylight is mirrored blue, and a lamp yellow
    pip_radius: float
    one_radius: float
    column: float  # from the long axis to a column of pips
    end_margin: float  # from a tile's end to the centre of its first row
    hollow: float
    dark_centre: float  # paint that holds only to a hollow's rim
    gloss: float
    wear: float
    body_rgb: Floats
    white_rgb: Floats
    red_rgb: Floats
    marked_back: bool


def random_tile_make(rng: Generator) -> TileMake:
    length = rng.uniform(2.1, 2.8)
    radius = min(rng.uniform(0.115, 0.21), (length - 0.1) / 12)
    end_margin = min(radius + rng.uniform(0.04, 0.22), (length - 9.8 * radius) / 2)
    redness = rng.uniform(100, 250)
    pinkness = rng.uniform(0.04, 0.3)
    return TileMake(
        seed=random_seed(rng),
        length=length,
        thickness=rng.uniform(0.25, 0.5),
        corner=rng.uniform(0.02, 0.14),
        bevel=rng.uniform(0.025, 0.09),
        edge_shine=log_uniform(rng, 8, 190) if rng.random() < 0.75 else 0.0,
        edge_shade=uniform_or_zero(rng, 0.75, 0.1, 0.8),
        sheen=log_uniform(rng, 1, 40),
        sheen_tint=np.exp(np.array([-1, 0, 1], np.float32) * rng.normal(0.05, 0.13)),
        pip_radius=radius,
        one_radius=radius * (1 + uniform_or_zero(rng, 0.5, 0.05, 0.9)),
        column=rng.uniform(max(radius + 0.005, 0.175), min(0.465 - radius, 0.28)),
        end_margin=end_margin,
        hollow=rng.uniform(0, 0.4) + uniform_or_zero(rng, 0.3, 0, 0.4),
        dark_centre=uniform_or_zero(rng, 0.08, 0.2, 0.7),
        gloss=uniform_or_zero(rng, 0.75, 0.1, 1.0),
        wear=uniform_or_zero(rng, 0.25, 0.1, 0.7),
        body_rgb=jitter_colour(rng, [log_uniform(rng, 9, 58)] * 3, 2.5),
        white_rgb=jitter_colour(rng, pick(rng, _WHITES), 4) * rng.uniform(0.8, 1.05),
        red_rgb=jitter_colour(rng, [redness, redness * pinkness, redness * pinkness * 1.15], 7),
        marked_back=rng.random() < 0.25,
    )


_WHITES = [(245, 245, 245), (240, 238, 228), (238, 226, 190), (200, 203, 208), (228, 235, 245)]
# Each half's pips as (column, share of the half's span from the tile's end).
_HALVES: dict[int, list[tuple[float, float]]] = {
    1: [(0, 0)],
    2: [(-1, 0), (1, 0)],
    3: [(-1, 0), (0, 0.5), (1, 1)],
    4: [(-1, 0), (1, 0), (-1, 1), (1, 1)],
    5: [(-1, 0), (1, 0), (0, 0.5), (-1, 1), (1, 1)],
    6: [(-1, 0), (1, 0), (-1, 0.5), (1, 0.5), (-1, 1), (1, 1)],
}
# A half's span as a share of the distance between the first and last rows.
_SPANS = {1: (0, 0), 2: (0, 0), 3: (0.26, 0.56), 4: (0.17, 0.4), 5: (0.28, 0.5), 6: (0.33, 0.52)}
_CROSS = [(0, -1), (0, -0.5), (-1, 0), (1, 0), (0, 0.5), (0, 1)]
_HEAVEN_REDS = ["101010010101", "010101101010", "101010101010", "111111000000"]


@lru_cache(maxsize=64)
def pip_layout(make: TileMake, face: Tile) -> Floats:
    """A face's pips in this make, a row each: u (across), v (along), radius, 1 if red."""
    rng = np.random.default_rng([make.seed, face.high, face.low])
    reach = make.length / 2 - make.end_margin
    if face == Tile(3, 3) and rng.random() < 0.65:
        centres = np.array(_CROSS) * (make.column, reach)
    else:
        spans = _spans(rng, make, face, 2 * reach)
        centres = np.vstack(
            [
                _half(rng, make, count, span, reach) * (1, end)
                for count, span, end in zip((face.high, face.low), spans, (1, -1), strict=True)
            ]
        )
    counts = np.repeat([face.high, face.low], [face.high, face.low])
    red = np.isin(counts, (1, 4))
    if face == Tile(6, 6):
        red = np.array([mark == "1" for mark in pick(rng, _HEAVEN_REDS, [5, 5, 2, 1])])
    return np.column_stack([centres, np.where(counts == 1, make.one_radius, make.pip_radius), red])


def _spans(rng: Generator, make: TileMake, face: Tile, room: float) -> Floats:
    if face == Tile(4, 4) and rng.random() < 0.65:
        return np.full(2, room / 3)
    pitch = 1.96 * make.pip_radius
    tightest = np.array([[0, 0, 0, 1.7, 1, 1.7, 2][half] * pitch for half in (face.high, face.low)])
    spans: Floats = np.array([rng.uniform(*_SPANS[half]) * room for half in (face.high, face.low)])
    if face.high == face.low:
        spans[1] = spans[0]
    spans = np.maximum(spans, tightest)
    # Rows must not run into the other half; squeezed halves end up evenly spaced.
    limit = min(room - pitch, 0.8 * room)
    fitted: Floats = spans * float(limit / max(spans.sum(), limit))
    return fitted


def _half(rng: Generator, make: TileMake, count: int, span: float, reach: float) -> Floats:
    slant = pick(rng, [-1, 1]) * rng.uniform(0.9, 1.1) if count == 3 else 1
    inset = 0.0
    if count == 1:
        inset = make.one_radius - make.pip_radius + uniform_or_zero(rng, 0.7, 0, 0.28)
        inset = min(inset, reach - 0.22 * make.length)  # no farther in than its half's middle
    elif count == 2:
        inset = uniform_or_zero(rng, 0.25, 0, 0.15)
    centres: Floats = np.array(_HALVES[count]) * (make.column * slant, span)
    centres[:, 1] += inset - reach
    return centres
