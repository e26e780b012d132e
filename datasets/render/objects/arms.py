"""A hand and forearm reaching over the table."""

from dataclasses import dataclass

import numpy as np

from paigow.datasets.render.camera import rectangle_corners, rotation_matrix
from paigow.datasets.render.canvas import Canvas, clip01
from paigow.datasets.render.sampling import jitter_colour, pick, sample_noise
from paigow.vision.arrays import Floats

_SKINS = [(236, 195, 170), (222, 170, 135), (196, 145, 105), (150, 100, 70), (92, 60, 45)]
_SLEEVES = [(20, 20, 24), (20, 20, 24), (235, 235, 238), (40, 55, 105), (130, 30, 40)]
_FINGERS_ACROSS = (-1.05, -0.35, 0.35, 1.05)


@dataclass(frozen=True, slots=True)
class _Limb:
    """One rounded bar of an arm, placed on the table."""

    middle: Floats
    angle: float
    radius: float
    half_length: float
    rgb: Floats


@dataclass(frozen=True, slots=True, eq=False)
class Arm:
    """A hand and forearm whose palm is at `xy`. At angle 0 the fingers point along y."""

    xy: Floats
    angle: float
    z: float
    seed: int

    @property
    def heights(self) -> tuple[float, float]:
        return self.z, self.z + 0.3

    def outlines(self) -> list[Floats]:
        outlines = []
        for limb in self._limbs():
            corners = rectangle_corners(limb.radius * 0.9, limb.half_length * 0.9)
            outlines.append(corners @ rotation_matrix(limb.angle) + limb.middle)
        return outlines

    def paint_sides(self, canvas: Canvas) -> None:
        """Paint nothing: limbs are round, and their shading stands in for sides."""

    def paint_top(self, canvas: Canvas, owner: int) -> None:
        rng = np.random.default_rng(self.seed)
        top = self.heights[1]
        for limb in self._limbs():
            patch = canvas.flat_patch(limb.middle, top, limb.angle, limb.radius, limb.half_length)
            if patch is None:
                continue
            distance = patch.box_distance(limb.radius, limb.half_length, limb.radius * 0.95)
            shade = 0.68 + 0.32 * np.sqrt(clip01(-distance / limb.radius))
            shade += 0.025 * sample_noise(rng, patch.u * 2, patch.v * 2)
            canvas.blend(patch, limb.rgb * shade[..., None], patch.inside(distance))

    def _limbs(self) -> list[_Limb]:
        """Return the fingers, thumb, forearm, palm and perhaps a sleeve, in painting order."""
        rng = np.random.default_rng(self.seed)
        skin = jitter_colour(rng, pick(rng, _SKINS), 6)
        limbs = []
        for across in _FINGERS_ACROSS:
            splay = -across * rng.uniform(0, 0.3)
            length = rng.uniform(1.8, 3.8)
            limbs.append(self._place_limb((across, 0.6), splay, 0.34, length, skin))

        thumb_side = pick(rng, [-1, 1])
        thumb_splay = -thumb_side * rng.uniform(0.4, 1)
        thumb = self._place_limb((thumb_side * 0.7, -0.9), thumb_splay, 0.4, 3.0, skin)
        forearm = self._place_limb((0, 0), np.pi, 1.1, 12.0, skin)
        palm = self._place_limb((0, -2.0), 0.0, 1.45, 3.8, skin)
        limbs += [thumb, forearm, palm]

        if rng.random() < 0.6:
            cuff = 0, -rng.uniform(2, 5)
            sleeve_rgb = np.array(pick(rng, _SLEEVES))
            limbs.append(self._place_limb(cuff, np.pi, 1.5, 11.0, sleeve_rgb))
        return limbs

    def _place_limb(
        self, start: tuple[float, float], turn: float, radius: float, length: float, rgb: Floats
    ) -> _Limb:
        """Place a limb whose start and turn are given in the hand's own frame."""
        middle_in_hand = start + rotation_matrix(turn)[1] * length / 2
        middle = middle_in_hand @ rotation_matrix(self.angle) + self.xy
        return _Limb(middle, self.angle + turn, radius, length / 2, rgb)
