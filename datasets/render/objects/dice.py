"""Dice: Chinese ones with red ones and fours, Western ones, and a casino's."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from paigow.datasets.render.camera import rotation_matrix
from paigow.datasets.render.canvas import Canvas, Patch, clip01, mix
from paigow.datasets.render.objects.distractors import (
    BLACK,
    BRIGHT,
    DIE_SPOTS,
    IVORY,
    RED,
    WHITE,
    Prop,
)
from paigow.datasets.render.sampling import (
    jitter_colour,
    pick,
    random_angle,
    random_seed,
    uniform_or_zero,
)
from paigow.vision.arrays import Floats

_BLUE = (25, 55, 150)


@dataclass(frozen=True, slots=True, eq=False)
class DiceMake:
    """Sizes are shares of half an edge."""

    rgb: Floats
    ink: Floats
    ink_of_one_and_four: Floats
    radius: float
    radius_of_one: float
    spread: float
    straight_two: bool
    rounding: float
    gloss: float

    def spots(self, count: int) -> tuple[Floats, float]:
        """Their centres, and their radius."""
        straight = count == 2 and self.straight_two
        centres = np.array([(0, -0.8), (0, 0.8)] if straight else DIE_SPOTS[count]) * self.spread
        return centres, self.radius_of_one if count == 1 else self.radius


def random_dice_make(rng: Generator) -> DiceMake:
    body = pick(rng, [WHITE, IVORY, RED, BLACK, pick(rng, BRIGHT[1:3])], [8, 3, 4, 1, 1])
    pale = body in (WHITE, IVORY)
    chinese = pale and rng.random() < 0.7
    ink = jitter_colour(rng, pick(rng, [BLACK, _BLUE]) if pale else WHITE)
    radius = rng.uniform(0.17, 0.24)
    return DiceMake(
        rgb=jitter_colour(rng, body, 5),
        ink=ink,
        ink_of_one_and_four=jitter_colour(rng, RED) if chinese else ink,
        radius=radius,
        radius_of_one=rng.uniform(0.28, 0.45) if chinese else radius,
        spread=rng.uniform(radius * 2.2, 0.58),
        straight_two=chinese and rng.random() < 0.5,
        rounding=pick(rng, [rng.uniform(0.03, 0.25), rng.uniform(0.25, 0.7)]),
        gloss=uniform_or_zero(rng, 0.4, 20, 130),
    )


@dataclass(frozen=True, slots=True, eq=False)
class Die(Prop):
    make: DiceMake
    top: int

    def outlines(self) -> list[Floats]:
        cut = 1 - self.make.rounding * 0.55
        corner = np.array([(1, cut), (cut, 1)]) * self.half_u
        turns = (rotation_matrix(self.angle + quarter * np.pi / 2) for quarter in range(4))
        return [np.vstack([corner @ turn for turn in turns]) + self.xy]

    def spots_xy(self) -> Floats:
        """Of its top."""
        spots: Floats = (
            self.make.spots(self.top)[0] * self.half_u @ rotation_matrix(self.angle) + self.xy
        )
        return spots

    def distance(self, patch: Patch) -> Floats:
        return patch.box_distance(self.half_u, self.half_u, self.half_u * self.make.rounding)

    def pattern(self, rng: Generator, patch: Patch) -> Floats:
        return self._face(patch, self.top)

    def paint_sides(self, canvas: Canvas) -> None:
        rng = np.random.default_rng(self.seed)
        light = rng.uniform(0.6, 0.97)
        canvas.wall(self.outlines()[0], *self.heights, self.rgb * light * 0.92)
        first = pick(rng, [n for n in range(1, 7) if self.top not in (n, 7 - n)])
        second = pick(rng, [n for n in range(1, 7) if not {self.top, first} & {n, 7 - n}])
        centre = np.array([*self.xy, sum(self.heights) / 2])
        for side, count in enumerate((first, second, 7 - first, 7 - second)):
            along, out = (
                np.append(axis, 0) for axis in rotation_matrix(self.angle + side * np.pi / 2)
            )
            if out @ (canvas.camera.position - centre) < 0.15 * canvas.camera.position[2]:
                continue
            plane = canvas.camera.plane_homography(centre + out * self.half_u, along, [0, 0, 1])
            if patch := canvas.patch(plane, self.half_u, self.half_u):
                rgb = self._face(patch, count) * light * rng.uniform(0.85, 1.05)
                canvas.blend(patch, rgb, patch.inside(self.distance(patch)))

    def _face(self, patch: Patch, count: int) -> Floats:
        make = self.make
        centres, radius = make.spots(count)
        radius *= self.half_u
        _, off_u, off_v = patch.nearest(centres * self.half_u)
        glint = clip01(1 - np.hypot(off_u - radius * 0.4, off_v) / (radius * 0.6)) * make.gloss
        ink = (make.ink_of_one_and_four if count in (1, 4) else make.ink) + glint[..., None]
        return mix(self.rgb, ink, patch.inside(np.hypot(off_u, off_v) - radius))


def thrown_die(rng: Generator, make: DiceMake, half: float, xy: Floats, z: float = 0.0) -> Die:
    heights, top = (z, z + 2 * half), int(rng.integers(1, 7))
    return Die(xy, random_angle(rng), half, half, heights, make.rgb, random_seed(rng), make, top)


def random_die(rng: Generator, xy: Floats, z: float = 0.0) -> Prop:
    half = pick(rng, [rng.uniform(0.25, 0.42), rng.uniform(0.4, 1.3)], [6, 1])
    return thrown_die(rng, random_dice_make(rng), half, xy, z)


def throw_dice(rng: Generator, make: DiceMake, half: float, count: int, reach: float) -> list[Die]:
    """About the origin, as in a cup, where they often touch."""
    dice: list[Die] = []
    while len(dice) < count:
        new = thrown_die(rng, make, half, rng.uniform(-reach, reach, 2))
        if not any(_overlap(new, other) for other in dice):
            dice.append(new)
        reach *= 1.01
    return dice


def _overlap(one: Die, other: Die) -> bool:
    first, second = (die.outlines()[0].astype(np.float32) for die in (one, other))
    return bool(cv2.intersectConvexConvex(first, second)[0] > 0)
