"""Styles that no training scene has, to measure how the models generalise. Never train on these."""

from dataclasses import dataclass, fields, replace

import numpy as np
from numpy.random import Generator

from paigow.datasets.render.camera import Camera
from paigow.datasets.render.canvas import clip01, mix, plane_grid
from paigow.datasets.render.objects.tiles import LaidTile
from paigow.datasets.render.optics import Optics
from paigow.datasets.render.sampling import jitter_colour, pick, sample_noise
from paigow.datasets.render.style import SceneStyle
from paigow.vision.arrays import Floats


@dataclass(frozen=True, slots=True, eq=False)
class _HandDrilled(LaidTile):
    def pips(self) -> Floats:
        pips, rng = LaidTile.pips(self).copy(), np.random.default_rng(self.seed)
        pips[:, 0] += pips[:, 1] * rng.uniform(-0.04, 0.04)
        pips[:, :2] += rng.uniform(-0.035, 0.035, (len(pips), 2))
        pips[:, 2] *= rng.uniform(0.78, 1.05, len(pips))
        return pips


class _UnevenPips(SceneStyle):
    """Each pip a little out of line, and of its own size."""

    def restyle_tiles(self, rng: Generator, tiles: list[LaidTile]) -> list[LaidTile]:
        return [_HandDrilled(*(getattr(t, field.name) for field in fields(t))) for t in tiles]


class _OtherSurfaces(SceneStyle):
    """Terrazzo, bamboo slats and black leather."""

    def paint_surface(self, rng: Generator, camera: Camera) -> Floats:
        u, v = plane_grid(camera.homography_at(0), *map(range, camera.size_wh))
        flecks = clip01(sample_noise(rng, u * 2.5, v * 2.5) * 6 - 6)
        slats = clip01(np.cos(u * rng.uniform(4, 9)) * 8 - 6.5)
        creases = clip01(1 - np.abs(sample_noise(rng, u * 3, v * 3)) * 6)
        ground, figure, pattern = pick(
            rng,
            [
                ((175, 168, 160), (60, 55, 55), flecks),
                ((200, 165, 100), (70, 50, 25), slats),
                ((42, 40, 42), (12, 12, 12), creases),
            ],
        )
        return mix(jitter_colour(rng, ground, 5), jitter_colour(rng, figure, 5), pattern)


class _OtherLight(SceneStyle):
    """Sun through a blind, under a green or violet tube."""

    def adjust_optics(self, rng: Generator, camera: Camera, optics: Optics) -> Optics:
        u, v = plane_grid(camera.homography_at(0), *map(range, camera.size_wh))
        bars = 1 - 0.45 * clip01(np.sin((u + v * rng.uniform(-2, 2)) * rng.uniform(0.8, 3)) * 3)
        tint = np.array(pick(rng, [(0.85, 1.08, 0.85), (1.03, 0.85, 1.12)]), np.float32)
        return replace(optics, gain_rgb=optics.gain_rgb * bars[..., None] * tint)


HELD_OUT_STYLES: dict[str, SceneStyle] = {
    "uneven pips": _UnevenPips(),
    "other surfaces": _OtherSurfaces(),
    "other light": _OtherLight(),
}
