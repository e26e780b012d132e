"""Renders objects on a table, and labels what the camera then sees."""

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
    """All that stays the same from frame to frame: the camera, the bare table and the light."""

    camera: Camera
    surface_rgb: Pixels
    lamp: Lamp
    optics: Optics

    def crop(self, left: int, top: int, right: int, bottom: int) -> "SceneSetup":
        """Return the setup that renders only this box of pixels."""
        size_wh = right - left, bottom - top
        matrix = translation_matrix(-left, -top) @ self.camera.matrix
        return SceneSetup(
            replace(self.camera, size_wh=size_wh, matrix=matrix),
            self.surface_rgb[top:bottom, left:right],
            self.lamp,
            replace(self.optics, gain_rgb=self.optics.gain_rgb[top:bottom, left:right]),
        )


@dataclass(frozen=True, slots=True)
class TileLabel:
    """The ground truth for one tile in a picture."""

    face: Tile | None  # None for a back
    corners_px: Floats  # of its top, a short edge first
    visible: float  # the share of its top that is in sight
    pips_px: Floats  # those in sight, a row each: x, y, radius, 1 if red
    are_pips_known: bool = True  # a person's labels may leave them out

    @property
    def shows_every_pip(self) -> bool:
        """Whether no pip is known to be hidden."""
        if not self.are_pips_known:
            return True
        pip_count = self.face.pips if self.face else 0
        return len(self.pips_px) == pip_count


@dataclass(frozen=True, slots=True)
class Scene:
    """A picture and its labels."""

    image_rgb: Pixels
    tiles: list[TileLabel]
    distractors_px: list[Floats]  # outlines of the objects that are not tiles


def random_scene_setup(
    rng: Generator,
    camera: Camera,
    printed_boxes: Sequence[Floats] = (),
    *,
    mounted: bool = False,
    style: SceneStyle = DEFAULT_STYLE,
) -> SceneSetup:
    """Draw a surface, a lamp and optics for a camera, which is hand-held unless `mounted`."""
    surface = style.paint_surface(rng, camera)
    stray_marks = int(uniform_or_zero(rng, 0.35, 1, 6))
    if stray_marks or printed_boxes:
        surface = print_layout(rng, surface, camera, printed_boxes, stray_marks)
    surface_rgb = np.clip(surface, 0, 255).astype(np.uint8)
    lamp = Lamp(
        direction=random_angle(rng),
        shadow_length=log_uniform(rng, 0.15, 1.8),
        shadow_softness=log_uniform(rng, 0.04, 0.35),
        shadow_depth=rng.uniform(0.1, 0.85),
        glare=uniform_or_zero(rng, 0.25, 15, 115),
        glare_xy=camera.to_table(rng.uniform(0, camera.size_wh))[0],
        glare_radius=rng.uniform(2.5, 10),
    )
    optics = random_optics(rng, camera, mounted=mounted)
    return SceneSetup(camera, surface_rgb, lamp, style.adjust_optics(rng, camera, optics))


def render_scene(setup: SceneSetup, objects: Sequence[SceneObject], rng: Generator) -> Scene:
    """Paint and label the objects, and apply the optics. `rng` gives the sensor noise."""
    painted = paint_scene(setup, objects)
    return replace(painted, image_rgb=apply_optics(painted.image_rgb, setup.optics, rng))


def paint_scene(setup: SceneSetup, objects: Sequence[SceneObject]) -> Scene:
    """Paint and label the objects, without the optics."""
    canvas = paint_objects(setup, objects)
    pixels_owned = np.bincount(canvas.owners[canvas.owners >= 0], minlength=len(objects))
    labels = []
    distractors_px = []
    for index, item in enumerate(objects):
        if not isinstance(item, LaidTile):
            distractors_px.append(setup.camera.project(item.outlines()[0], item.heights[1]))
        elif pixels_owned[index]:
            labels.append(_label_tile(canvas, item, index, int(pixels_owned[index])))
    return Scene(canvas.image_rgb, labels, distractors_px)


def paint_objects(setup: SceneSetup, objects: Sequence[SceneObject]) -> Canvas:
    """Paint the objects and their shadows. The canvas's owners are indices into `objects`."""
    canvas = Canvas(_cast_shadows(setup, objects), setup.camera, setup.lamp)
    # Seen from above, whatever is higher is nearer, so height alone gives the order.
    sides = [(sum(item.heights) / 2, False, index) for index, item in enumerate(objects)]
    tops = [(item.heights[1], True, index) for index, item in enumerate(objects)]
    for _, is_top, index in sorted(sides + tops):
        if is_top:
            objects[index].paint_top(canvas, index)
        else:
            objects[index].paint_sides(canvas)
    return canvas


def _cast_shadows(setup: SceneSetup, objects: Sequence[SceneObject]) -> Pixels:
    """Return the bare table with the objects' shadows on it."""
    camera = setup.camera
    lamp = setup.lamp
    shadow_per_height = rotation_matrix(lamp.direction)[0] * lamp.shadow_length
    light: Pixels = np.full(setup.surface_rgb.shape[:2], 255, np.uint8)
    for item in objects:
        for outline in item.outlines():
            shadow = np.vstack([outline + shadow_per_height * z for z in item.heights])
            fill_hull(light, camera.project(shadow), [255 * (1 - lamp.shadow_depth)])
    blur_px = int(lamp.shadow_softness * camera.tile_px) * 2 + 1
    for _ in range(2):
        light = cv2.blur(light, (blur_px, blur_px))
    return cv2.multiply(setup.surface_rgb, cv2.cvtColor(light, cv2.COLOR_GRAY2RGB), scale=1 / 255)


def _label_tile(canvas: Canvas, tile: LaidTile, owner: int, pixels_owned: int) -> TileLabel:
    top = tile.heights[1]
    corners_px = canvas.camera.project(tile.outlines()[0], top)
    area_px = cv2.contourArea(corners_px.astype(np.float32))

    pips = tile.pips()
    centres_px = canvas.camera.project(tile.on_table(pips[:, :2]), top)
    in_frame = np.all((centres_px >= 0) & (centres_px < canvas.camera.size_wh), axis=1)
    columns, rows = (centres_px * in_frame[:, None]).astype(int).T
    in_sight = in_frame & (canvas.owners[rows, columns] == owner)
    radii_px = pips[:, 2] * np.sqrt(area_px / tile.make.length)
    pips_px = np.column_stack([centres_px, radii_px, pips[:, 3]])[in_sight]
    return TileLabel(tile.face, corners_px, min(1.0, pixels_owned / area_px), pips_px)
