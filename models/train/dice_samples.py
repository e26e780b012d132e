"""Training samples of dice, among the things that lie near them."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from paigow.datasets.render.camera import aim_camera
from paigow.datasets.render.canvas import SceneObject
from paigow.datasets.render.objects import distractors
from paigow.datasets.render.objects.arms import Arm
from paigow.datasets.render.objects.dice import Die, random_dice_make, throw_dice
from paigow.datasets.render.objects.tile_makes import random_tile_make
from paigow.datasets.render.objects.tiles import LaidTile
from paigow.datasets.render.optics import apply_optics
from paigow.datasets.render.sampling import log_uniform, pick, random_angle, random_seed
from paigow.datasets.render.scene import SceneSetup, paint_objects, random_scene_setup
from paigow.models.train.tile_samples import Batch, jitter_lighting, make_detection_batch
from paigow.rules.tiles import FACES
from paigow.vision.arrays import Floats, Pixels
from paigow.vision.detect.dice import DIE_PX
from paigow.vision.geometry.boxes import brighten

_SAMPLE_PX = 88
_HALF = 0.33  # of a die's edge, in tile widths


@dataclass(frozen=True, slots=True)
class DiceScene:
    image_rgb: Pixels
    boxes: Floats  # a row each: the class, and x, y and size as shares of the picture


def render_dice_scene(rng: Generator) -> DiceScene:
    """Painted as small as a camera sees dice, and then enlarged as the reader does."""
    die_px = pick(rng, [log_uniform(rng, 14, 24), log_uniform(rng, 24, 48)], [3, 1])
    size_px = round(_SAMPLE_PX * die_px / (DIE_PX * log_uniform(rng, 0.72, 1.35)))
    tilt = np.radians(pick(rng, [rng.uniform(0, 40), rng.uniform(35, 48)], [9, 1]))
    camera = aim_camera((size_px,) * 2, die_px / (2 * _HALF), 100, tilt, random_angle(rng))
    stage = random_scene_setup(rng, camera, mounted=rng.random() < 0.8)
    middle = camera.to_table(np.full(2, size_px) - camera.project([0, 0], 2 * _HALF))[0]
    count = pick(rng, [0, 1, 2, 3], [2, 2, 4, 4])
    thrown = throw_dice(rng, random_dice_make(rng), _HALF, count, 0.5)
    dice = [replace(die, xy=die.xy + middle) for die in thrown]
    image_rgb, boxes = _painted(stage, dice, _company(rng, crowded=not dice))
    image_rgb = apply_optics(image_rgb, stage.optics, rng)
    method = cv2.INTER_AREA if size_px > _SAMPLE_PX else cv2.INTER_LINEAR
    enlarged = cv2.resize(image_rgb, (_SAMPLE_PX,) * 2, interpolation=method)
    return DiceScene(brighten(enlarged), boxes / (1, size_px, size_px, size_px))


def _company(rng: Generator, *, crowded: bool) -> list[SceneObject]:
    things: list[SceneObject] = []
    for _ in range(pick(rng, [0, 1, 2], [1, 4, 3] if crowded else [6, 2, 1])):
        xy, angle = rng.normal(0, 0.9, 2), random_angle(rng)
        face = pick(rng, FACES) if rng.random() < 0.8 else None
        kind = pick(rng, ["tile", "chip", "other", "arm"], [5, 3, 1, 1.5])
        if kind == "tile":
            things.append(LaidTile(face, xy, angle, random_tile_make(rng), random_seed(rng)))
        elif kind == "arm":
            away = np.array([np.sin(angle), -np.cos(angle)]) * rng.uniform(1, 4)
            things.append(Arm(xy + away, angle, 1.0, random_seed(rng)))
        else:
            thing = (distractors.random_chip if kind == "chip" else distractors.random_clutter)(
                rng, xy
            )
            things.append(replace(thing, heights=(0, min(thing.heights[1], 0.3))))
    return things


def _painted(
    stage: SceneSetup, dice: list[Die], others: list[SceneObject]
) -> tuple[Pixels, Floats]:
    """A face is labelled as a whole only if all its pips are in sight."""
    canvas, camera = paint_objects(stage, [*dice, *others]), stage.camera
    rows: list[tuple[float, ...]] = []
    for owner, die in enumerate(dice):
        spots = camera.project(die.spots_xy(), die.heights[1])
        spots = spots[((spots >= 0) & (spots < camera.size_wh)).all(1)]
        spots = spots[canvas.owners[*spots.astype(int).T[::-1]] == owner]
        die_px = 2 * _HALF * camera.tile_px
        rows += [(0, x, y, die_px / 4) for x, y in spots]
        centre = camera.project(die.xy, die.heights[1])[0]
        if len(spots) == die.top and min(*centre, *(camera.size_wh - centre)) > die_px * 0.3:
            rows.append((die.top, *centre, die_px))
    return canvas.image_rgb, np.reshape(rows, (-1, 4))


def make_dice_batch(rng: Generator, scenes: list[DiceScene]) -> Batch:
    images, rows = [], []
    for index, each in enumerate(scenes):
        image_rgb, (classes, x, y, size) = jitter_lighting(rng, each.image_rgb), each.boxes.T
        if rng.random() < 0.5:
            image_rgb, x = cv2.flip(image_rgb, 1), 1 - x
        if rng.random() < 0.5:
            image_rgb, y = cv2.flip(image_rgb, 0), 1 - y
        if rng.random() < 0.5:
            image_rgb, x, y = cv2.transpose(image_rgb), y, x
        images.append(image_rgb)
        rows.append(np.column_stack([np.full(len(x), index), classes, x, y, size, size]))
    return make_detection_batch(images, np.vstack(rows))
