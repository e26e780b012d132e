"""Scenes of one tile or none, for evaluation."""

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
    """Render a table with nothing on it."""
    camera = _random_camera(rng, (640, 480), log_uniform(rng, 20, 60))
    return render_scene(random_scene_setup(rng, camera), [], rng)


def close_up_scene(rng: Generator) -> Scene:
    """Render an upright tile that takes from half to nearly all of the picture's height."""
    tile = _random_tile(rng, rng.normal(0, 0.06))
    length_px = 800 * rng.uniform(0.5, 0.9)
    camera = _random_camera(rng, (600, 800), length_px / tile.make.length)
    return render_scene(random_scene_setup(rng, camera), [tile], rng)


def half_covered_scene(rng: Generator) -> Scene:
    """Render a tile with a card, dark or pale, over one end, so that its face could be another."""
    tile = _random_tile(rng, random_angle(rng))
    card = distractors.random_cover(rng, tile, rng.uniform(0.35, 0.55))
    camera = _random_camera(rng, (240, 240), 32)
    return render_scene(random_scene_setup(rng, camera), [tile, card], rng)


def _random_tile(rng: Generator, angle: float) -> LaidTile:
    return LaidTile(pick(rng, FACES), np.zeros(2), angle, random_tile_make(rng), random_seed(rng))


def _random_camera(rng: Generator, size_wh: tuple[int, int], tile_px: float) -> Camera:
    distance = 5 * max(size_wh) / tile_px
    tilt = np.radians(rng.uniform(0, 20))
    return aim_camera(size_wh, tile_px, distance, tilt, random_angle(rng))
