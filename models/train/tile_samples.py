"""Training samples, cut from rendered scenes."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from paigow.datasets.render.sampling import log_uniform, pick, random_angle
from paigow.datasets.render.scene import Scene, TileLabel
from paigow.datasets.render.scenes.training import training_scene
from paigow.rules.tiles import FACES
from paigow.vision.arrays import Floats, Pixels
from paigow.vision.detect.classes import BACK, NONE, PART
from paigow.vision.geometry.boxes import (
    CROP_WH,
    OUTSIDE_GREY,
    TILE_IN_CROP_WH,
    Box,
    cut_crop,
    shares_to_crop,
)

FINDER_SCENE_PX = 144
# Shares of a tile in sight. Between the last two a crop teaches the classifier nothing.
_FINDABLE, _PARTLY_HIDDEN, _WHOLE = 0.5, 0.86, 0.93

Batch = dict[str, Floats]
Draw = Callable[[Generator, tuple[int, int], float], Scene]  # of this size, and tiles this wide


@dataclass(frozen=True, slots=True)
class BoxedScene:
    scene: Scene
    tiles: list[tuple[Box, TileLabel]]


def _boxed(scene: Scene, least_visible: float) -> BoxedScene:
    seen = [tile for tile in scene.tiles if tile.visible >= least_visible]
    return BoxedScene(scene, [(Box.from_corners(tile.corners_px), tile) for tile in seen])


def render_finder_scene(rng: Generator, draw: Draw = training_scene) -> BoxedScene:
    """Some are smaller than the input, as a tightly cropped photograph is."""
    width, height = (
        int(rng.integers(48, FINDER_SCENE_PX)) if rng.random() < 0.1 else FINDER_SCENE_PX
        for _ in range(2)
    )
    if rng.random() < 0.05:
        # Searched for at the wrong size, a red four must not pass for two tiles of 1-1.
        return BoxedScene(draw(rng, (width, height), log_uniform(rng, 42, 60)), [])
    return _boxed(draw(rng, (width, height), log_uniform(rng, 12, 25)), _FINDABLE)


def render_reader_scene(rng: Generator, draw: Draw = training_scene) -> BoxedScene:
    tile_px = log_uniform(rng, 15, 42)
    return _boxed(draw(rng, (round(tile_px * 9),) * 2, tile_px), 0.3)


def make_finder_batch(rng: Generator, scenes: list[BoxedScene]) -> Batch:
    size = FINDER_SCENE_PX
    images, rows = [], []
    for index, boxed in enumerate(scenes):
        height, width = boxed.scene.image_rgb.shape[:2]
        left, top = rng.integers(size - width + 1), rng.integers(size - height + 1)
        image: Pixels = np.full((size, size, 3), OUTSIDE_GREY, np.uint8)
        image[top : top + height, left : left + width] = jitter_lighting(rng, boxed.scene.image_rgb)
        boxes = [replace(box, x=box.x + left, y=box.y + top) for box, _ in boxed.tiles]
        # Three mirrorings, each by chance, give all eight symmetries of the square.
        if rng.random() < 0.5:
            image = cv2.flip(image, 1)
            boxes = [replace(box, x=size - box.x, angle=-box.angle) for box in boxes]
        if rng.random() < 0.5:
            image = cv2.flip(image, 0)
            boxes = [replace(box, y=size - box.y, angle=-box.angle) for box in boxes]
        if rng.random() < 0.5:
            image = cv2.transpose(image)
            boxes = [replace(box, x=box.y, y=box.x, angle=math.pi / 2 - box.angle) for box in boxes]
        images.append(image)
        rows += [
            [index, tile.face is None, box.x, box.y, box.length, box.width, box.angle]
            for box, (_, tile) in zip(boxes, boxed.tiles, strict=True)
        ]
    return make_detection_batch(
        images, np.reshape(rows, (-1, 7)) / (1, 1, size, size, size, size, 1)
    )


def make_pip_batch(rng: Generator, scenes: list[BoxedScene]) -> Batch:
    images, rows = [], []
    for index, boxed in enumerate(scenes):
        box, _ = _some_box(rng, boxed, share_right=0.92)
        images.append(jitter_lighting(rng, cut_crop(boxed.scene.image_rgb, box)))
        pips = np.vstack([np.zeros((0, 4)), *(tile.pips_px for tile in boxed.scene.tiles)])
        centres = shares_to_crop(box.to_shares(pips[:, :2])) / CROP_WH
        sizes = 2 * pips[:, 2:3] / (box.width, box.length) * TILE_IN_CROP_WH / CROP_WH
        labels = np.column_stack([np.full(len(pips), index), pips[:, 3], centres, sizes])
        rows.append(labels[((centres > 0) & (centres < 1)).all(1)])
    return make_detection_batch(images, np.vstack(rows))


def make_face_batch(rng: Generator, scenes: list[BoxedScene]) -> Batch:
    images, classes = [], []
    for boxed in scenes:
        box, answer = _some_box(rng, boxed, share_right=0.74)
        crop = jitter_lighting(rng, cut_crop(boxed.scene.image_rgb, box))
        images.append(cv2.flip(crop, 1) if rng.random() < 0.5 else crop)
        classes.append(answer)
    return {"img": np.stack(images), "cls": np.array(classes)}


def make_detection_batch(images: list[Pixels], rows: Floats) -> Batch:
    rows = rows.astype(np.float32)
    return {
        "img": np.stack(images),
        "batch_idx": rows[:, 0],
        "cls": rows[:, 1],
        "bboxes": rows[:, 2:],
    }


def jitter_lighting(rng: Generator, image_rgb: Pixels) -> Pixels:
    """A scene is used several times, and should not look the same twice."""
    gains = np.exp(rng.normal(0, 0.1) + rng.normal(0, 0.035, 3))
    curve = np.linspace(0, 1, 256)[:, None] ** log_uniform(rng, 0.85, 1.18) * gains
    return cv2.LUT(image_rgb, np.minimum(curve * 255, 255).astype(np.uint8)[:, None])


def _some_box(rng: Generator, boxed: BoxedScene, share_right: float) -> tuple[Box, int]:
    """A box such as the finder might give, right or wrong, and its class."""
    if boxed.tiles and rng.random() < 0.95:
        # The best of a few draws, since many tiles are backs or cut by a small scene's edge.
        draws = [pick(rng, boxed.tiles) for _ in range(pick(rng, [1, 4], [1, 2]))]
        box, tile = max(draws, key=lambda draw: (draw[1].visible >= _WHOLE, bool(draw[1].face)))
        if rng.random() < share_right:
            if tile.visible < _PARTLY_HIDDEN or not tile.shows_every_pip:
                return _nudged(rng, box), PART
            if tile.visible >= _WHOLE:
                return _nudged(rng, box), FACES.index(tile.face) if tile.face else BACK
        box = _misplaced(rng, box) if rng.random() < 0.65 else _beside(rng, box)
    else:
        box = _on_no_tile(rng, boxed)
    shared = [(box.shared_area(other), other) for other, _ in boxed.tiles]
    if any(area / (box.area + other.area - area) > 0.64 for area, other in shared):
        return _some_box(rng, boxed, share_right)  # it fell on a tile after all
    return box, PART if sum(area for area, _ in shared) > 0.3 * box.area else NONE


def _shifted(box: Box, across: float, along: float) -> Box:
    x, y = box.to_picture(np.array([across, along]))
    return replace(box, x=x, y=y)


def _nudged(rng: Generator, box: Box) -> Box:
    across, along, turn, wider, longer = np.clip(rng.normal(0, rng.uniform(0.3, 1.3), 5), -2.3, 2.3)
    return replace(
        _shifted(box, across * 0.06, along * 0.03),
        angle=box.angle + turn * 0.045 + pick(rng, [0, math.pi]),
        width=box.width * (1 + wider * 0.07),
        length=box.length * (1 + longer * 0.045),
    )


def _misplaced(rng: Generator, box: Box) -> Box:
    side = pick(rng, [-1, 1])
    shrink = rng.uniform(0.4, 0.7)
    # Two tiles side by side make a square, and cut the other way it often spells two other faces.
    crosswise = replace(
        _shifted(box, side * 0.5, pick(rng, [-0.25, 0.25])),
        angle=box.angle + math.pi / 2,
        length=box.width * rng.uniform(2, 2.3),
        width=box.length * rng.uniform(0.42, 0.5),
    )
    mistakes = [
        crosswise,
        _shifted(box, side * rng.uniform(0.35, 1.0), rng.normal(0, 0.05)),
        _shifted(box, rng.normal(0, 0.1), side * rng.uniform(0.24, 0.6)),
        replace(_shifted(box, side * 0.5, rng.uniform(-0.35, 0.35)), angle=box.angle + math.pi / 2),
        replace(box, angle=box.angle + side * rng.uniform(0.5, 1.5)),
        replace(_shifted(box, 0, side * (1 - shrink) / 2), length=box.length * shrink),
        replace(_shifted(box, side * 0.5, 0), width=box.width * 2, length=box.length * 1.3),
        replace(
            _shifted(box, *rng.uniform(-0.3, 0.3, 2)),
            width=box.width * shrink,
            length=box.length * shrink,
        ),
        # One column of one half.
        replace(
            _shifted(box, side * 0.24, pick(rng, [-0.27, 0.27])),
            width=box.width / 2,
            length=box.length * 0.46,
        ),
    ]
    return _nudged(rng, pick(rng, mistakes, [6, 4, 4, 2, 2, 1, 1, 1, 2]))


def _beside(rng: Generator, box: Box) -> Box:
    """Where a neighbour would lie: often only a shadow, or the gap between two groups."""
    width = rng.uniform(0.75, 1.3)
    moved = _shifted(box, pick(rng, [-1, 1]) * (1 + width) / 2, 0)
    return _nudged(rng, replace(moved, width=box.width * width))


def _on_no_tile(rng: Generator, boxed: BoxedScene) -> Box:
    size_px = len(boxed.scene.image_rgb)
    width = size_px / 9 * log_uniform(rng, 0.5, 1.6)
    x, y = rng.uniform(0.1, 0.9, 2) * size_px
    box = Box(x, y, width * rng.uniform(2, 3), width, random_angle(rng))
    if boxed.scene.distractors_px and rng.random() < 0.7:
        (x, y), (first, second), degrees = cv2.minAreaRect(
            pick(rng, boxed.scene.distractors_px).astype(np.float32)
        )
        decoy = Box.long_side_first(x, y, first, second, math.radians(degrees))
        box = decoy if decoy.length > 1.6 * decoy.width else replace(box, x=x, y=y)
    return _nudged(rng, box)
