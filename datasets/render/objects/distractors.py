"""What lies among the tiles and must not be taken for them."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from paigow.datasets.render.camera import rectangle_corners, rotation_matrix
from paigow.datasets.render.canvas import Canvas, Patch, clip01, mix
from paigow.datasets.render.objects.tiles import LaidTile
from paigow.datasets.render.sampling import (
    jitter_colour,
    pick,
    random_seed,
    sample_noise,
    uniform_or_zero,
)
from paigow.vision.arrays import Floats

WHITE, IVORY, BLACK, RED = (238, 238, 235), (230, 218, 185), (24, 24, 26), (195, 30, 40)
BRIGHT = [RED, (35, 70, 175), (30, 135, 75), (230, 190, 50), (120, 55, 150), (230, 120, 40)]
_CORNERS = [(-1, -1), (1, 1), (-1, 1), (1, -1)]
DIE_SPOTS = [
    [(9, 9)],  # a blank: its spot lies off the face
    [(0, 0)],
    _CORNERS[:2],
    [*_CORNERS[:2], (0, 0)],
    _CORNERS,
    [*_CORNERS, (0, 0)],
    [*_CORNERS, (-1, 0), (1, 0)],
]


@dataclass(frozen=True, slots=True, eq=False)
class Prop:
    """A plain block. Each kind below paints its own top."""

    xy: Floats
    angle: float
    half_u: float
    half_v: float
    heights: tuple[float, float]
    rgb: Floats
    seed: int

    def outlines(self) -> list[Floats]:
        return [rectangle_corners(self.half_u, self.half_v) @ rotation_matrix(self.angle) + self.xy]

    def paint_sides(self, canvas: Canvas) -> None:
        canvas.wall(self.outlines()[0], *self.heights, self.rgb * 0.6)

    def paint_top(self, canvas: Canvas, owner: int) -> None:
        patch = canvas.flat_patch(self.xy, self.heights[1], self.angle, self.half_u, self.half_v)
        if patch is not None:
            rgb = self.pattern(np.random.default_rng(self.seed), patch)
            canvas.blend(patch, rgb, patch.inside(self.distance(patch)), owner)

    def distance(self, patch: Patch) -> Floats:
        return patch.box_distance(self.half_u, self.half_v, min(0.1, self.half_u))

    def pattern(self, rng: Generator, patch: Patch) -> Floats:
        return self.rgb + rng.uniform(0, 8) * sample_noise(rng, patch.u, patch.v)[..., None]

    def ink(self, rng: Generator) -> Floats:
        """A colour that shows on this one."""
        if self.rgb.mean() < 150:
            return jitter_colour(rng, WHITE)
        return jitter_colour(rng, pick(rng, [BLACK, BLACK, BLACK, *BRIGHT]))


class Chip(Prop):
    def outlines(self) -> list[Floats]:
        turns = np.linspace(0, 2 * np.pi, 16, endpoint=False)
        return [np.column_stack([np.cos(turns), np.sin(turns)]) * self.half_u * 0.98 + self.xy]

    def distance(self, patch: Patch) -> Floats:
        distance: Floats = np.hypot(patch.u, patch.v) - self.half_u
        return distance

    def pattern(self, rng: Generator, patch: Patch) -> Floats:
        outward = np.hypot(patch.u, patch.v)
        wave = np.cos(np.arctan2(patch.v, patch.u) * pick(rng, [3, 4, 6, 6, 8, 12]))
        rim = patch.inside(self.half_u * rng.uniform(0.68, 0.85) - outward)
        spots = clip01((wave - rng.uniform(0, 0.7)) * 5) * rim
        ring = np.abs(outward - self.half_u * rng.uniform(0.2, 0.5)) - rng.uniform(0.02, 0.2)
        return mix(self.rgb, self.ink(rng), np.maximum(spots, patch.inside(ring)))


class WesternDomino(Prop):
    def pattern(self, rng: Generator, patch: Patch) -> Floats:
        bar = patch.box_distance(self.half_u * 0.85, self.half_u * rng.uniform(0.05, 0.1), 0.02)
        rgb = mix(self.rgb, self.ink(rng), patch.inside(bar))
        radius = self.half_u * rng.uniform(0.16, 0.25)
        for end in (-1, 1):
            centres = np.array(pick(rng, DIE_SPOTS)) * self.half_u * 0.55
            centres[:, 1] += end * self.half_v / 2
            rgb = mix(rgb, self.ink(rng), _spots(patch, centres, radius))
        return rgb


class Card(Prop):
    def pattern(self, rng: Generator, patch: Patch) -> Floats:
        if rng.random() < 0.25:
            weave = clip01(np.sin(patch.u * 14) * np.sin(patch.v * 14) + 0.8)
            inner = patch.inside(self.distance(patch) + 0.15)
            return mix(self.rgb, self.ink(rng), weave * inner)
        rgb = self.rgb
        for end in (-1, 1):
            centres = np.array(pick(rng, DIE_SPOTS[1:])) * (self.half_u * 0.45, self.half_v * 0.2)
            centres[:, 1] += end * self.half_v * 0.55
            ink = jitter_colour(rng, pick(rng, [BLACK, RED]))
            rgb = mix(rgb, ink, _spots(patch, centres, rng.uniform(0.12, 0.28)))
        return rgb


def _spots(patch: Patch, centres: Floats, radius: float) -> Floats:
    _, off_u, off_v = patch.nearest(centres)
    return patch.inside(np.hypot(off_u, off_v) - radius)


def random_chip(rng: Generator, xy: Floats, z: float = 0.0) -> Prop:
    radius = rng.uniform(0.7, 0.95)
    rgb = jitter_colour(rng, pick(rng, [BLACK, BLACK, WHITE, *BRIGHT]), 8)
    heights = z, z + 0.13 * pick(rng, [1, 1, 1, 2, 3, 5, 8])
    return Chip(xy, rng.uniform(0, 7), radius, radius, heights, rgb, random_seed(rng))


def random_western_domino(rng: Generator, xy: Floats, z: float = 0.0) -> Prop:
    rgb = jitter_colour(rng, pick(rng, [WHITE, IVORY, BLACK]), 4)
    # A close-up is also searched for smaller tiles, and a row of its pips must not pass for one.
    half = rng.uniform(0.45, 0.6) * (1 + uniform_or_zero(rng, 0.45, 0.3, 2))
    return WesternDomino(xy, rng.uniform(0, 7), half, 2 * half, (z, z + 0.3), rgb, random_seed(rng))


def random_card(rng: Generator, xy: Floats, z: float = 0.0) -> Prop:
    half_u, half_v = pick(rng, [(1.25, 1.75), (rng.uniform(0.45, 0.7), rng.uniform(1.3, 2))])
    rgb = jitter_colour(rng, pick(rng, [WHITE, IVORY]), 6)
    return Card(xy, rng.uniform(0, 7), half_u, half_v, (z, z + 0.02), rgb, random_seed(rng))


def random_cover(rng: Generator, tile: LaidTile, share: float) -> Prop:
    """Something flat and plain, dark or pale, over this share of a tile's length."""
    reach = (1.75 + tile.make.length * (0.5 - share)) * pick(rng, [-1, 1])
    xy, top = tile.on_table(np.array([0, reach])), tile.heights[1]
    rgb = jitter_colour(rng, pick(rng, [BLACK, BLACK, WHITE, (200, 150, 120), *BRIGHT]), 6)
    return Prop(
        xy, tile.angle + rng.normal(0, 0.1), 1.25, 1.75, (top, top + 0.02), rgb, random_seed(rng)
    )


def random_clutter(rng: Generator, xy: Floats, z: float = 0.0) -> Prop:
    """A phone, a pen, a lighter or a box. A dark one never has a tile's proportions."""
    dark_shapes = [(rng.uniform(1.2, 2), rng.uniform(2, 3.5)), (0.17, 3.0), (0.7, 0.8), (0.5, 4.5)]
    if rng.random() < 0.6:
        (half_u, half_v), rgb = pick(rng, dark_shapes), jitter_colour(rng, BLACK, 5)
    else:
        half_u, half_v = rng.uniform(0.3, 1), rng.uniform(0.8, 2)
        rgb = jitter_colour(rng, pick(rng, [WHITE, *BRIGHT]), 20)
    return Prop(xy, rng.uniform(0, 7), half_u, half_v, (z, z + 0.3), rgb, random_seed(rng))
