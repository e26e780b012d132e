"""Training samples for the finder and the two readers, cut from rendered scenes.

A seed stands for its samples, so the order of the random draws here is part of their meaning.
"""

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
_READER_SCENE_WIDTHS = 9  # a side of the square scene, in tile widths

# Shares of a tile that are in sight. Between the last two a crop teaches the classifier nothing.
_MIN_CROPPED_SHARE = 0.3  # for the readers to be shown it
_MIN_FINDABLE_SHARE = 0.5  # for the finder to be taught it
_PARTLY_HIDDEN_SHARE = 0.86  # under this, its class is PART
_WHOLE_SHARE = 0.93  # from this, its class is its face

# Of the finder's scenes.
_SHORT_SIDE_CHANCE = 0.1  # for each side, as in a tightly cropped photograph
_WRONG_SCALE_CHANCE = 0.05  # of tiles so large that none should be found

# Of the readers' boxes, which imitate the finder's, mistakes and all.
_NEAR_TILE_CHANCE = 0.95
_PIPS_ON_TILE_CHANCE = 0.92  # that a box near a tile is right, for the pip detector
_FACES_ON_TILE_CHANCE = 0.74  # the same, for the face classifier
_MISPLACED_CHANCE = 0.65  # that a wrong box is partly on the tile, and not beside it
_ON_DISTRACTOR_CHANCE = 0.7  # that a box near no tile is on another object
_MAX_WRONG_BOX_IOU = 0.64  # with any tile, or it is no longer wrong
_PART_AREA_SHARE = 0.3  # of a wrong box that lies on tiles, over which it is PART and not NONE

Batch = dict[str, Floats]  # under ultralytics' keys
RenderScene = Callable[[Generator, tuple[int, int], float], Scene]  # of a size and a tile's width


@dataclass(frozen=True, slots=True)
class BoxedScene:
    """A scene, and those of its tiles that are to be learned, each with its box."""

    scene: Scene
    tiles: list[tuple[Box, TileLabel]]


def render_finder_scene(rng: Generator, render: RenderScene = training_scene) -> BoxedScene:
    """Render a scene for the finder, no larger than its input."""
    width = _choose_finder_side(rng)
    height = _choose_finder_side(rng)
    if rng.random() < _WRONG_SCALE_CHANCE:
        # Searched for at the wrong size, a red four must not pass for two tiles of 1-1.
        tile_px = log_uniform(rng, 42, 60)
        return BoxedScene(render(rng, (width, height), tile_px), [])
    tile_px = log_uniform(rng, 12, 25)
    return _box_tiles(render(rng, (width, height), tile_px), _MIN_FINDABLE_SHARE)


def render_reader_scene(rng: Generator, render: RenderScene = training_scene) -> BoxedScene:
    """Render a scene from which to cut crops for the pip detector and the face classifier."""
    tile_px = log_uniform(rng, 15, 42)
    side_px = round(tile_px * _READER_SCENE_WIDTHS)
    return _box_tiles(render(rng, (side_px, side_px), tile_px), _MIN_CROPPED_SHARE)


def make_finder_batch(rng: Generator, scenes: list[BoxedScene]) -> Batch:
    """Pad each scene to the finder's input, mirror it at random, and label its oriented boxes."""
    size = FINDER_SCENE_PX
    images = []
    rows = []
    for index, boxed in enumerate(scenes):
        height, width = boxed.scene.image_rgb.shape[:2]
        left = rng.integers(size - width + 1)
        top = rng.integers(size - height + 1)
        image: Pixels = np.full((size, size, 3), OUTSIDE_GREY, np.uint8)
        image[top : top + height, left : left + width] = jitter_lighting(rng, boxed.scene.image_rgb)
        boxes = [replace(box, x=box.x + left, y=box.y + top) for box, _ in boxed.tiles]
        image, boxes = _mirror_at_random(rng, image, boxes)
        images.append(image)
        for box, (_, tile) in zip(boxes, boxed.tiles, strict=True):
            is_back = tile.face is None
            rows.append([index, is_back, box.x, box.y, box.length, box.width, box.angle])
    rows_in_shares = np.reshape(rows, (-1, 7)) / (1, 1, size, size, size, size, 1)
    return make_detection_batch(images, rows_in_shares)


def make_pip_batch(rng: Generator, scenes: list[BoxedScene]) -> Batch:
    """Cut a crop from each scene, and label every pip in it, on whichever tile."""
    images = []
    rows = []
    for index, boxed in enumerate(scenes):
        box, _ = _sample_box(rng, boxed, _PIPS_ON_TILE_CHANCE)
        images.append(jitter_lighting(rng, cut_crop(boxed.scene.image_rgb, box)))
        pips = np.vstack([np.zeros((0, 4))] + [tile.pips_px for tile in boxed.scene.tiles])
        centres = shares_to_crop(box.to_shares(pips[:, :2])) / CROP_WH
        sizes = 2 * pips[:, 2:3] / (box.width, box.length) * TILE_IN_CROP_WH / CROP_WH
        labels = np.column_stack([np.full(len(pips), index), pips[:, 3], centres, sizes])
        is_in_crop = ((centres > 0) & (centres < 1)).all(1)
        rows.append(labels[is_in_crop])
    return make_detection_batch(images, np.vstack(rows))


def make_face_batch(rng: Generator, scenes: list[BoxedScene]) -> Batch:
    """Cut a crop from each scene, and label it with its class."""
    images = []
    classes = []
    for boxed in scenes:
        box, class_index = _sample_box(rng, boxed, _FACES_ON_TILE_CHANCE)
        crop = jitter_lighting(rng, cut_crop(boxed.scene.image_rgb, box))
        if rng.random() < 0.5:
            crop = cv2.flip(crop, 1)
        images.append(crop)
        classes.append(class_index)
    return {"img": np.stack(images), "cls": np.array(classes)}


def make_detection_batch(images: list[Pixels], rows: Floats) -> Batch:
    """Pack images with their labels. A row holds its image's index, a class, and then a box."""
    rows = rows.astype(np.float32)
    return {
        "img": np.stack(images),
        "batch_idx": rows[:, 0],
        "cls": rows[:, 1],
        "bboxes": rows[:, 2:],
    }


def jitter_lighting(rng: Generator, image_rgb: Pixels) -> Pixels:
    """Vary exposure, tint and gamma, since a scene is used several times."""
    gains = np.exp(rng.normal(0, 0.1) + rng.normal(0, 0.035, 3))
    gamma = log_uniform(rng, 0.85, 1.18)
    curve = np.linspace(0, 1, 256)[:, None] ** gamma * gains
    levels = np.minimum(curve * 255, 255).astype(np.uint8)
    return cv2.LUT(image_rgb, levels[:, None])


def _choose_finder_side(rng: Generator) -> int:
    if rng.random() < _SHORT_SIDE_CHANCE:
        return int(rng.integers(48, FINDER_SCENE_PX))
    return FINDER_SCENE_PX


def _box_tiles(scene: Scene, min_visible_share: float) -> BoxedScene:
    seen = [tile for tile in scene.tiles if tile.visible >= min_visible_share]
    return BoxedScene(scene, [(Box.from_corners(tile.corners_px), tile) for tile in seen])


def _mirror_at_random(rng: Generator, image: Pixels, boxes: list[Box]) -> tuple[Pixels, list[Box]]:
    """Apply three mirrorings, each by chance, which give all eight symmetries of the square."""
    size = len(image)
    if rng.random() < 0.5:
        image = cv2.flip(image, 1)
        boxes = [replace(box, x=size - box.x, angle=-box.angle) for box in boxes]
    if rng.random() < 0.5:
        image = cv2.flip(image, 0)
        boxes = [replace(box, y=size - box.y, angle=-box.angle) for box in boxes]
    if rng.random() < 0.5:
        image = cv2.transpose(image)
        boxes = [replace(box, x=box.y, y=box.x, angle=math.pi / 2 - box.angle) for box in boxes]
    return image, boxes


def _sample_box(rng: Generator, boxed: BoxedScene, on_tile_chance: float) -> tuple[Box, int]:
    """Return a box such as the finder might give, right or wrong, and its class."""
    if boxed.tiles and rng.random() < _NEAR_TILE_CHANCE:
        box, tile = _choose_tile(rng, boxed)
        if rng.random() < on_tile_chance:
            if tile.visible < _PARTLY_HIDDEN_SHARE or not tile.shows_every_pip:
                return _jitter_box(rng, box), PART
            if tile.visible >= _WHOLE_SHARE:
                class_index = FACES.index(tile.face) if tile.face else BACK
                return _jitter_box(rng, box), class_index
        is_misplaced = rng.random() < _MISPLACED_CHANCE
        box = _misplace_box(rng, box) if is_misplaced else _move_box_aside(rng, box)
    else:
        box = _sample_background_box(rng, boxed)
    shared_areas = []
    for tile_box, _ in boxed.tiles:
        shared = box.shared_area(tile_box)
        if shared / (box.area + tile_box.area - shared) > _MAX_WRONG_BOX_IOU:
            return _sample_box(rng, boxed, on_tile_chance)  # it fell on a tile after all
        shared_areas.append(shared)
    is_part = sum(shared_areas) > _PART_AREA_SHARE * box.area
    return box, PART if is_part else NONE


def _choose_tile(rng: Generator, boxed: BoxedScene) -> tuple[Box, TileLabel]:
    """Take the best of a few draws, since many tiles are backs or cut by a small scene's edge."""

    def merit(drawn: tuple[Box, TileLabel]) -> tuple[bool, bool]:
        _, tile = drawn
        return tile.visible >= _WHOLE_SHARE, bool(tile.face)

    draw_count = pick(rng, [1, 4], [1, 2])
    return max((pick(rng, boxed.tiles) for _ in range(draw_count)), key=merit)


def _shift_box(box: Box, across: float, along: float) -> Box:
    """Move a box by shares of its own width and length."""
    x, y = box.to_picture(np.array([across, along]))
    return replace(box, x=x, y=y)


def _jitter_box(rng: Generator, box: Box) -> Box:
    """Add small errors of place, angle and size, and perhaps half a turn."""
    spread = rng.uniform(0.3, 1.3)
    across, along, turn, wider, longer = np.clip(rng.normal(0, spread, 5), -2.3, 2.3)
    return replace(
        _shift_box(box, across * 0.06, along * 0.03),
        angle=box.angle + turn * 0.045 + pick(rng, [0, math.pi]),
        width=box.width * (1 + wider * 0.07),
        length=box.length * (1 + longer * 0.045),
    )


def _misplace_box(rng: Generator, box: Box) -> Box:
    """Return a wrong box that is still partly on the tile."""
    side = pick(rng, [-1, 1])
    shrink = rng.uniform(0.4, 0.7)
    # Two tiles side by side make a square, and cut the other way it often spells two other faces.
    crosswise = replace(
        _shift_box(box, side * 0.5, pick(rng, [-0.25, 0.25])),
        angle=box.angle + math.pi / 2,
        length=box.width * rng.uniform(2, 2.3),
        width=box.length * rng.uniform(0.42, 0.5),
    )
    slid_across = _shift_box(box, side * rng.uniform(0.35, 1.0), rng.normal(0, 0.05))
    slid_along = _shift_box(box, rng.normal(0, 0.1), side * rng.uniform(0.24, 0.6))
    at_right_angles = replace(
        _shift_box(box, side * 0.5, rng.uniform(-0.35, 0.35)), angle=box.angle + math.pi / 2
    )
    turned = replace(box, angle=box.angle + side * rng.uniform(0.5, 1.5))
    one_end = replace(_shift_box(box, 0, side * (1 - shrink) / 2), length=box.length * shrink)
    two_tiles = replace(
        _shift_box(box, side * 0.5, 0), width=box.width * 2, length=box.length * 1.3
    )
    across, along = rng.uniform(-0.3, 0.3, 2)
    too_small = replace(
        _shift_box(box, across, along), width=box.width * shrink, length=box.length * shrink
    )
    one_column_of_a_half = replace(
        _shift_box(box, side * 0.24, pick(rng, [-0.27, 0.27])),
        width=box.width / 2,
        length=box.length * 0.46,
    )
    mistakes_and_weights = [
        (crosswise, 6),
        (slid_across, 4),
        (slid_along, 4),
        (at_right_angles, 2),
        (turned, 2),
        (one_end, 1),
        (two_tiles, 1),
        (too_small, 1),
        (one_column_of_a_half, 2),
    ]
    mistakes, weights = zip(*mistakes_and_weights, strict=True)
    return _jitter_box(rng, pick(rng, mistakes, weights))


def _move_box_aside(rng: Generator, box: Box) -> Box:
    """Return a box where a neighbour would lie: often only a shadow, or the gap between groups."""
    width_share = rng.uniform(0.75, 1.3)
    moved = _shift_box(box, pick(rng, [-1, 1]) * (1 + width_share) / 2, 0)
    return _jitter_box(rng, replace(moved, width=box.width * width_share))


def _sample_background_box(rng: Generator, boxed: BoxedScene) -> Box:
    """Return a box on some object that is no tile, or else anywhere."""
    side_px = len(boxed.scene.image_rgb)
    width = side_px / _READER_SCENE_WIDTHS * log_uniform(rng, 0.5, 1.6)
    x, y = rng.uniform(0.1, 0.9, 2) * side_px
    box = Box(x, y, width * rng.uniform(2, 3), width, random_angle(rng))
    if boxed.scene.distractors_px and rng.random() < _ON_DISTRACTOR_CHANCE:
        outline = pick(rng, boxed.scene.distractors_px).astype(np.float32)
        (x, y), (first, second), degrees = cv2.minAreaRect(outline)
        distractor = Box.long_side_first(x, y, first, second, math.radians(degrees))
        is_oblong = distractor.length > 1.6 * distractor.width
        box = distractor if is_oblong else replace(box, x=x, y=y)
    return _jitter_box(rng, box)
