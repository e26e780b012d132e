"""A whole set laid face up, as a camera over the table sees it."""

import numpy as np
from numpy.random import Generator

from paigow.datasets.render.camera import aim_camera, rotation
from paigow.datasets.render.objects.tiles import LaidTile
from paigow.datasets.render.sampling import any_angle, new_seed, pick
from paigow.datasets.render.scene import Scene, random_stage, render
from paigow.datasets.render.style import USUAL, Look
from paigow.rules.tiles import FULL_SET

_CELL_WIDTHS = 3.9  # a pair fits in it at any angle
_SIDE_WIDTHS = 21.5


def spread_scene(
    rng: Generator,
    look: Look = USUAL,
    tile_px: float = 28,
    size_wh: tuple[int, int] | None = None,
) -> Scene:
    """Sixteen pairs, side by side and often touching, at up to 25 degrees of tilt."""
    size_wh = size_wh or (round(_SIDE_WIDTHS * tile_px),) * 2
    tilt, make = np.radians(rng.uniform(0, 25)), look.make(rng)
    camera = aim_camera(size_wh, tile_px, rng.uniform(45, 80), tilt, any_angle(rng))
    stage = random_stage(rng, camera, mounted=True, look=look)
    pitch = _CELL_WIDTHS * np.array(size_wh) / (_SIDE_WIDTHS * tile_px)
    faces, tiles = iter(rng.permutation(len(FULL_SET))), []
    for cell in np.ndindex(4, 4):
        centre, angle = (np.array(cell) - 1.5) * np.maximum(pitch, _CELL_WIDTHS), any_angle(rng)
        apart = 1 + pick(rng, [0, rng.uniform(0, 0.25)])
        for side in (-0.5, 0.5):
            xy = centre + rotation(angle)[0] * side * apart
            turned = angle + pick(rng, [0, np.pi])
            tiles.append(LaidTile(FULL_SET[next(faces)], xy, turned, make, new_seed(rng)))
    return render(stage, look.dressed(rng, tiles), rng)
