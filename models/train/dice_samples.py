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
_HALF_EDGE_WIDTHS = 0.33  # of a die, in tile widths
_EDGE_WIDTHS = 2 * _HALF_EDGE_WIDTHS
_MIN_MARGIN_EDGES = 0.3  # from the picture's edge to a die's centre, for its face to be labelled
_PIP_CLASS = 0  # the class of a whole face is its value


@dataclass(frozen=True, slots=True)
class DiceScene:
    """A square sample, with a box for each pip and for each whole top face."""

    image_rgb: Pixels
    boxes: Floats  # a row each: the class, and x, y and size as shares of the picture


def render_dice_scene(rng: Generator) -> DiceScene:
    """Paint up to three dice as small as a camera sees them, and resize that as the reader does."""
    die_px = pick(rng, [log_uniform(rng, 14, 24), log_uniform(rng, 24, 48)], [3, 1])
    size_px = round(_SAMPLE_PX * die_px / (DIE_PX * log_uniform(rng, 0.72, 1.35)))
    tilt = np.radians(pick(rng, [rng.uniform(0, 40), rng.uniform(35, 48)], [9, 1]))
    camera = aim_camera((size_px, size_px), die_px / _EDGE_WIDTHS, 100, tilt, random_angle(rng))
    setup = random_scene_setup(rng, camera, mounted=rng.random() < 0.8)

    # Where a die must stand for its top to be seen in the middle of the picture.
    middle = camera.to_table(np.full(2, size_px) - camera.project([0, 0], _EDGE_WIDTHS))[0]
    count = pick(rng, [0, 1, 2, 3], [2, 2, 4, 4])
    thrown = throw_dice(rng, random_dice_make(rng), _HALF_EDGE_WIDTHS, count, 0.5)
    dice = [replace(die, xy=die.xy + middle) for die in thrown]
    other_count = pick(rng, [0, 1, 2], [6, 2, 1] if dice else [1, 4, 3])
    others = [_random_other_object(rng) for _ in range(other_count)]

    image_rgb, boxes_px = _paint_and_label(setup, dice, others)
    image_rgb = apply_optics(image_rgb, setup.optics, rng)
    method = cv2.INTER_AREA if size_px > _SAMPLE_PX else cv2.INTER_LINEAR
    resized_rgb = cv2.resize(image_rgb, (_SAMPLE_PX, _SAMPLE_PX), interpolation=method)
    return DiceScene(brighten(resized_rgb), boxes_px / (1, size_px, size_px, size_px))


def make_dice_batch(rng: Generator, scenes: list[DiceScene]) -> Batch:
    """Pack the scenes, each relit and mirrored at random."""
    images = []
    rows = []
    for index, scene in enumerate(scenes):
        image_rgb = jitter_lighting(rng, scene.image_rgb)
        classes, x, y, size = scene.boxes.T
        if rng.random() < 0.5:
            image_rgb = cv2.flip(image_rgb, 1)
            x = 1 - x
        if rng.random() < 0.5:
            image_rgb = cv2.flip(image_rgb, 0)
            y = 1 - y
        if rng.random() < 0.5:
            image_rgb = cv2.transpose(image_rgb)
            x, y = y, x
        images.append(image_rgb)
        rows.append(np.column_stack([np.full(len(x), index), classes, x, y, size, size]))
    return make_detection_batch(images, np.vstack(rows))


def _random_other_object(rng: Generator) -> SceneObject:
    xy = rng.normal(0, 0.9, 2)
    angle = random_angle(rng)
    face = pick(rng, FACES) if rng.random() < 0.8 else None
    kind = pick(rng, ["tile", "chip", "clutter", "arm"], [5, 3, 1, 1.5])
    if kind == "tile":
        return LaidTile(face, xy, angle, random_tile_make(rng), random_seed(rng))
    if kind == "arm":
        away = np.array([np.sin(angle), -np.cos(angle)]) * rng.uniform(1, 4)
        return Arm(xy + away, angle, 1.0, random_seed(rng))
    make_distractor = distractors.random_chip if kind == "chip" else distractors.random_clutter
    distractor = make_distractor(rng, xy)
    return replace(distractor, heights=(0, min(distractor.heights[1], 0.3)))


def _paint_and_label(
    setup: SceneSetup, dice: list[Die], others: list[SceneObject]
) -> tuple[Pixels, Floats]:
    """Return the picture and its boxes. A face is labelled only if all its pips are in sight."""
    canvas = paint_objects(setup, [*dice, *others])
    camera = setup.camera
    die_px = _EDGE_WIDTHS * camera.tile_px
    rows: list[tuple[float, float, float, float]] = []
    for owner, die in enumerate(dice):
        pips_px = camera.project(die.spots_xy(), die.heights[1])
        is_in_picture = ((pips_px >= 0) & (pips_px < camera.size_wh)).all(1)
        pips_px = pips_px[is_in_picture]
        pixel_x, pixel_y = pips_px.astype(int).T
        pips_px = pips_px[canvas.owners[pixel_y, pixel_x] == owner]
        rows += [(_PIP_CLASS, x, y, die_px / 4) for x, y in pips_px]
        centre = camera.project(die.xy, die.heights[1])[0]
        margin_px = min(centre.min(), (camera.size_wh - centre).min())
        if len(pips_px) == die.top and margin_px > die_px * _MIN_MARGIN_EDGES:
            rows.append((die.top, centre[0], centre[1], die_px))
    return canvas.image_rgb, np.reshape(rows, (-1, 4))
