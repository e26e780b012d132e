"""A whole set laid face up, as a camera over the table sees it."""

import numpy as np
from numpy.random import Generator

from paigow.datasets.render.camera import aim_camera, rotation_matrix
from paigow.datasets.render.objects.tiles import LaidTile
from paigow.datasets.render.sampling import pick, random_angle, random_seed
from paigow.datasets.render.scene import Scene, random_scene_setup, render_scene
from paigow.datasets.render.style import DEFAULT_STYLE, SceneStyle
from paigow.rules.tiles import FULL_SET

_CELL_WIDTHS = 3.9  # a pair fits in it at any angle
_SIDE_WIDTHS = 21.5


def full_set_scene(
    rng: Generator,
    style: SceneStyle = DEFAULT_STYLE,
    tile_px: float = 28,
    size_wh: tuple[int, int] | None = None,
) -> Scene:
    """Sixteen pairs, side by side and often touching, at up to 25 degrees of tilt."""
    size_wh = size_wh or (round(_SIDE_WIDTHS * tile_px),) * 2
    tilt, make = np.radians(rng.uniform(0, 25)), style.choose_make(rng)
    camera = aim_camera(size_wh, tile_px, rng.uniform(45, 80), tilt, random_angle(rng))
    stage = random_scene_setup(rng, camera, mounted=True, style=style)
    pitch = _CELL_WIDTHS * np.array(size_wh) / (_SIDE_WIDTHS * tile_px)
    faces, tiles = iter(rng.permutation(len(FULL_SET))), []
    for cell in np.ndindex(4, 4):
        centre, angle = (np.array(cell) - 1.5) * np.maximum(pitch, _CELL_WIDTHS), random_angle(rng)
        apart = 1 + pick(rng, [0, rng.uniform(0, 0.25)])
        for side in (-0.5, 0.5):
            xy = centre + rotation_matrix(angle)[0] * side * apart
            turned = angle + pick(rng, [0, np.pi])
            tiles.append(LaidTile(FULL_SET[next(faces)], xy, turned, make, random_seed(rng)))
    return render_scene(stage, style.restyle_tiles(rng, tiles), rng)
