"""A hand and forearm reaching over the table."""

from dataclasses import dataclass

import numpy as np

from paigow.datasets.render.camera import rectangle_corners, rotation_matrix
from paigow.datasets.render.canvas import Canvas, clip01
from paigow.datasets.render.sampling import jitter_colour, pick, sample_noise
from paigow.vision.arrays import Floats

_SKINS = [(236, 195, 170), (222, 170, 135), (196, 145, 105), (150, 100, 70), (92, 60, 45)]
_SLEEVES = [(20, 20, 24), (20, 20, 24), (235, 235, 238), (40, 55, 105), (130, 30, 40)]


@dataclass(frozen=True, slots=True)
class _Limb:
    middle: Floats
    angle: float
    radius: float
    half_length: float
    rgb: Floats


@dataclass(frozen=True, slots=True, eq=False)
class Arm:
    """Its palm is at `xy`. At angle 0 the fingers point along y."""

    xy: Floats
    angle: float
    z: float
    seed: int

    @property
    def heights(self) -> tuple[float, float]:
        return self.z, self.z + 0.3

    def _limbs(self) -> list[_Limb]:
        rng = np.random.default_rng(self.seed)
        skin = jitter_colour(rng, pick(rng, _SKINS), 6)
        # Each is (where it starts, its turn, radius, length, colour), in the hand's own frame.
        parts = [
            ((across, 0.6), -across * rng.uniform(0, 0.3), 0.34, rng.uniform(1.8, 3.8), skin)
            for across in (-1.05, -0.35, 0.35, 1.05)
        ]
        thumb = pick(rng, [-1, 1])
        parts.append(((thumb * 0.7, -0.9), -thumb * rng.uniform(0.4, 1), 0.4, 3.0, skin))
        parts.append(((0, 0), np.pi, 1.1, 12.0, skin))
        parts.append(((0, -2.0), 0.0, 1.45, 3.8, skin))
        if rng.random() < 0.6:
            parts.append(((0, -rng.uniform(2, 5)), np.pi, 1.5, 11.0, np.array(pick(rng, _SLEEVES))))
        return [
            _Limb(
                (start + rotation_matrix(turn)[1] * length / 2) @ rotation_matrix(self.angle)
                + self.xy,
                self.angle + turn,
                radius,
                length / 2,
                rgb,
            )
            for start, turn, radius, length, rgb in parts
        ]

    def outlines(self) -> list[Floats]:
        return [
            rectangle_corners(limb.radius * 0.9, limb.half_length * 0.9)
            @ rotation_matrix(limb.angle)
            + limb.middle
            for limb in self._limbs()
        ]

    def paint_sides(self, canvas: Canvas) -> None:
        """Limbs are round: their shading stands in for sides."""

    def paint_top(self, canvas: Canvas, owner: int) -> None:
        rng = np.random.default_rng(self.seed)
        for limb in self._limbs():
            size = limb.radius, limb.half_length
            if patch := canvas.flat_patch(limb.middle, self.heights[1], limb.angle, *size):
                distance = patch.box_distance(*size, limb.radius * 0.95)
                shade = 0.68 + 0.32 * np.sqrt(clip01(-distance / limb.radius))
                shade += 0.025 * sample_noise(rng, patch.u * 2, patch.v * 2)
                canvas.blend(patch, limb.rgb * shade[..., None], patch.inside(distance))
