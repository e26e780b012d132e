"""Scenes of one tile or none, for measuring."""

import numpy as np
from numpy.random import Generator

from paigow.datasets.render.camera import Camera, aim_camera
from paigow.datasets.render.objects import distractors
from paigow.datasets.render.objects.tile_makes import random_tile_make
from paigow.datasets.render.objects.tiles import LaidTile
from paigow.datasets.render.sampling import log_uniform, pick, random_angle, random_seed
from paigow.datasets.render.scene import Scene, random_scene_setup, render_scene
from paigow.rules.tiles import FACES


def empty_scene(rng: Generator) -> Scene:
    return render_scene(
        random_scene_setup(rng, _camera(rng, (640, 480), log_uniform(rng, 20, 60))), [], rng
    )


def close_up_scene(rng: Generator) -> Scene:
    """The tile takes from half to nearly all of the picture's height."""
    tile = _tile(rng, rng.normal(0, 0.06))
    camera = _camera(rng, (600, 800), 800 * rng.uniform(0.5, 0.9) / tile.make.length)
    return render_scene(random_scene_setup(rng, camera), [tile], rng)


def half_covered_scene(rng: Generator) -> Scene:
    """A card, dark or pale, lies over one end, so the face could be another."""
    tile = _tile(rng, random_angle(rng))
    card = distractors.random_cover(rng, tile, rng.uniform(0.35, 0.55))
    return render_scene(random_scene_setup(rng, _camera(rng, (240, 240), 32)), [tile, card], rng)


def _tile(rng: Generator, angle: float) -> LaidTile:
    return LaidTile(pick(rng, FACES), np.zeros(2), angle, random_tile_make(rng), random_seed(rng))


def _camera(rng: Generator, size_wh: tuple[int, int], tile_px: float) -> Camera:
    distance = 5 * max(size_wh) / tile_px
    return aim_camera(size_wh, tile_px, distance, np.radians(rng.uniform(0, 20)), random_angle(rng))
