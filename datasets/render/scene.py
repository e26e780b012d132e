"""Putting things on a stage, and labelling what the camera then sees."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from paigow.datasets.render.camera import Camera, rotation_matrix
from paigow.datasets.render.canvas import Canvas, Lamp, SceneObject, fill_hull
from paigow.datasets.render.objects.surfaces import print_layout
from paigow.datasets.render.objects.tiles import LaidTile
from paigow.datasets.render.optics import Optics, apply_optics, random_optics
from paigow.datasets.render.sampling import log_uniform, random_angle, uniform_or_zero
from paigow.datasets.render.style import DEFAULT_STYLE, SceneStyle
from paigow.rules import Tile
from paigow.vision.arrays import Floats, Pixels
from paigow.vision.geometry.perspective import translation_matrix


@dataclass(frozen=True, slots=True)
class SceneSetup:
    """All that stays the same from frame to frame."""

    camera: Camera
    surface_rgb: Pixels
    lamp: Lamp
    optics: Optics

    def cropped(self, left: int, top: int, right: int, bottom: int) -> "SceneSetup":
        size_wh, matrix = (
            (right - left, bottom - top),
            translation_matrix(-left, -top) @ self.camera.matrix,
        )
        return SceneSetup(
            replace(self.camera, size_wh=size_wh, matrix=matrix),
            self.surface_rgb[top:bottom, left:right],
            self.lamp,
            replace(self.optics, gain_rgb=self.optics.gain_rgb[top:bottom, left:right]),
        )


@dataclass(frozen=True, slots=True)
class TileLabel:
    face: Tile | None  # None for a back
    corners_px: Floats  # of its top, a short edge first
    visible: float  # the share of its top that is in sight
    pips_px: Floats  # those in sight, a row each: x, y, radius, 1 if red
    are_pips_known: bool = True  # a person's labels may leave them out

    @property
    def shows_every_pip(self) -> bool:
        return not self.are_pips_known or len(self.pips_px) == (self.face.pips if self.face else 0)


@dataclass(frozen=True, slots=True)
class Scene:
    image_rgb: Pixels
    tiles: list[TileLabel]
    distractors_px: list[Floats]  # outlines of the things that are not tiles


def random_scene_setup(
    rng: Generator,
    camera: Camera,
    printed_boxes: Sequence[Floats] = (),
    *,
    mounted: bool = False,
    style: SceneStyle = DEFAULT_STYLE,
) -> SceneSetup:
    surface = style.paint_surface(rng, camera)
    marks = int(uniform_or_zero(rng, 0.35, 1, 6))
    if marks or printed_boxes:
        surface = print_layout(rng, surface, camera, printed_boxes, marks)
    lamp = Lamp(
        direction=random_angle(rng),
        shadow_length=log_uniform(rng, 0.15, 1.8),
        shadow_softness=log_uniform(rng, 0.04, 0.35),
        shadow_depth=rng.uniform(0.1, 0.85),
        glare=uniform_or_zero(rng, 0.25, 15, 115),
        glare_xy=camera.to_table(rng.uniform(0, camera.size_wh))[0],
        glare_radius=rng.uniform(2.5, 10),
    )
    surface_rgb = np.clip(surface, 0, 255).astype(np.uint8)
    optics = style.adjust_optics(rng, camera, random_optics(rng, camera, mounted=mounted))
    return SceneSetup(camera, surface_rgb, lamp, optics)


def render_scene(stage: SceneSetup, things: Sequence[SceneObject], rng: Generator) -> Scene:
    painted = paint_scene(stage, things)
    return replace(painted, image_rgb=apply_optics(painted.image_rgb, stage.optics, rng))


def paint_objects(stage: SceneSetup, things: Sequence[SceneObject]) -> Canvas:
    canvas = Canvas(_shadowed_surface(stage, things), stage.camera, stage.lamp)
    # Seen from above, whatever is higher is nearer, so height alone gives the order.
    strokes = [(sum(thing.heights) / 2, False, index) for index, thing in enumerate(things)]
    strokes += [(thing.heights[1], True, index) for index, thing in enumerate(things)]
    for _, is_top, index in sorted(strokes):
        if is_top:
            things[index].paint_top(canvas, index)
        else:
            things[index].paint_sides(canvas)
    return canvas


def paint_scene(stage: SceneSetup, things: Sequence[SceneObject]) -> Scene:
    """The scene before the camera's own faults."""
    canvas = paint_objects(stage, things)
    pixels_owned = np.bincount(canvas.owners[canvas.owners >= 0], minlength=len(things))
    labels = [
        _label(canvas, thing, index, int(pixels_owned[index]))
        for index, thing in enumerate(things)
        if isinstance(thing, LaidTile) and pixels_owned[index]
    ]
    decoys = [
        stage.camera.project(thing.outlines()[0], thing.heights[1])
        for thing in things
        if not isinstance(thing, LaidTile)
    ]
    return Scene(canvas.image_rgb, labels, decoys)


def _shadowed_surface(stage: SceneSetup, things: Sequence[SceneObject]) -> Pixels:
    camera, lamp = stage.camera, stage.lamp
    fall = rotation_matrix(lamp.direction)[0] * lamp.shadow_length
    light: Pixels = np.full(stage.surface_rgb.shape[:2], 255, np.uint8)
    for thing in things:
        for outline in thing.outlines():
            swept = np.vstack([outline + fall * z for z in thing.heights])
            fill_hull(light, camera.project(swept), [255 * (1 - lamp.shadow_depth)])
    spread = int(lamp.shadow_softness * camera.tile_px) * 2 + 1
    soft = cv2.blur(cv2.blur(light, (spread, spread)), (spread, spread))
    return cv2.multiply(stage.surface_rgb, cv2.cvtColor(soft, cv2.COLOR_GRAY2RGB), scale=1 / 255)


def _label(canvas: Canvas, tile: LaidTile, owner: int, pixels_owned: int) -> TileLabel:
    top = tile.heights[1]
    corners = canvas.camera.project(tile.outlines()[0], top)
    area = cv2.contourArea(corners.astype(np.float32))
    pips = tile.pips()
    centres = canvas.camera.project(tile.on_table(pips[:, :2]), top)
    in_frame = np.all((centres >= 0) & (centres < canvas.camera.size_wh), axis=1)
    columns, rows = (centres * in_frame[:, None]).astype(int).T
    in_sight = in_frame & (canvas.owners[rows, columns] == owner)
    radii = pips[:, 2] * np.sqrt(area / tile.make.length)
    pips_px = np.column_stack([centres, radii, pips[:, 3]])[in_sight]
    return TileLabel(tile.face, corners, min(1.0, pixels_owned / area), pips_px)
