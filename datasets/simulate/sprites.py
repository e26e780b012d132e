"""Pictures of tiles and arms, made once and pasted into every frame."""

import math
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from paigow.common.errors import InputError
from paigow.datasets.render.camera import aim_camera, rectangle_corners, rotation_matrix
from paigow.datasets.render.canvas import Canvas, Lamp
from paigow.datasets.render.objects.arms import Arm
from paigow.datasets.render.objects.tiles import LaidTile
from paigow.datasets.store.labels_jsonl import load_labels
from paigow.rules.tiles import FACES
from paigow.vision.arrays import Floats, Pixels
from paigow.vision.geometry.perspective import transform_points, translation_matrix
from paigow.vision.sources.images import load_image

_TILE_PX, _ARM_PX = 44, 16  # to a tile's width
_ARM_HALF = (4.5, 16.5)
_LEAST_CROP_PX = 30
CROP_LENGTH_WIDTHS = 2.5


@dataclass(frozen=True, slots=True, eq=False)
class Sprite:
    rgba: Pixels  # its colours already multiplied by its cover
    px_per_width: float


@dataclass(frozen=True, slots=True, eq=False)
class Pasted:
    """A thing whose top is a sprite. Its sides and shadow are its own."""

    body: LaidTile | Arm
    sprite: Sprite

    @property
    def heights(self) -> tuple[float, float]:
        return self.body.heights

    def outlines(self) -> list[Floats]:
        return self.body.outlines()

    def paint_sides(self, canvas: Canvas) -> None:
        self.body.paint_sides(canvas)

    def paint_top(self, canvas: Canvas, owner: int) -> None:
        u_axis, v_axis = rotation_matrix(self.body.angle) / self.sprite.px_per_width
        plane = canvas.camera.plane_homography(
            [*self.body.xy, self.heights[1]], [*u_axis, 0], [*v_axis, 0]
        )
        half_wh = np.array(self.sprite.rgba.shape[1::-1]) / 2
        corners = transform_points(plane, rectangle_corners(*half_wh))
        start = np.maximum(corners.min(0), 0).astype(int)
        end = np.minimum(corners.max(0) + 1, canvas.camera.size_wh).astype(int)
        if (end <= start).any():
            return
        to_patch = (
            translation_matrix(*(-start - 0.5)) @ plane @ translation_matrix(*(0.5 - half_wh))
        )
        rgba = cv2.warpPerspective(self.sprite.rgba, to_patch, (end - start).tolist())
        under = canvas.image_rgb[start[1] : end[1], start[0] : end[0]]
        uncovered = cv2.cvtColor(255 - rgba[..., 3], cv2.COLOR_GRAY2RGB)
        colours = cv2.cvtColor(rgba, cv2.COLOR_RGBA2RGB)
        under[:] = cv2.add(cv2.multiply(under, uncovered, scale=1 / 255), colours)


def painted_sprite(body: LaidTile | Arm, lamp: Lamp) -> Sprite:
    """Lit as where it now lies."""
    px, half = _ARM_PX, _ARM_HALF
    if isinstance(body, LaidTile):
        px, half = _TILE_PX, (0.55, body.make.length / 2 + 0.05)
    size_wh = math.ceil(half[0] * 2 * px), math.ceil(half[1] * 2 * px)
    camera = aim_camera(size_wh, px, 10_000, 0, 0)
    lamp = replace(lamp, direction=lamp.direction - body.angle, glare_xy=lamp.glare_xy - body.xy)
    on_black, on_white = (np.full((*size_wh[::-1], 3), level, np.uint8) for level in (0, 255))
    for image_rgb in (on_black, on_white):
        replace(body, xy=np.zeros(2), angle=0.0).paint_top(Canvas(image_rgb, camera, lamp), 0)
    cover = 255 - np.asarray(cv2.subtract(on_white, on_black)).max(axis=2)
    return Sprite(np.dstack([on_black, cover]), px)


def load_photographed_sprites(folder: Path) -> dict[str, list[Sprite]]:
    """By face, and "back": every whole tile that is labelled in a folder, and large enough."""
    size_wh = _TILE_PX, round(_TILE_PX * CROP_LENGTH_WIDTHS)
    upright = (rectangle_corners(*np.array(size_wh) / 2) + np.array(size_wh) / 2).astype(np.float32)
    sprites = defaultdict(list)
    for picture in load_labels(folder):
        whole = (tile for tile in picture.tiles if tile.visibility == "full")
        tiles = [tile for tile in whole if tile.to_sighting().width_px >= _LEAST_CROP_PX]
        if not tiles:
            continue
        image_rgb = load_image(folder / picture.image)
        for tile in tiles:
            corners = np.array(tile.corners, np.float32)
            if cv2.contourArea(corners, oriented=True) < 0:
                corners = corners[[1, 0, 3, 2]]
            # Cut large and averaged down, or a close-up would alias.
            warp = cv2.getPerspectiveTransform(corners - 0.5, upright * 4 - 0.5)
            large = cv2.warpPerspective(image_rgb, warp, (size_wh[0] * 4, size_wh[1] * 4))
            crop = cv2.resize(large, size_wh, interpolation=cv2.INTER_AREA)
            sprites[tile.face].append(Sprite(cv2.cvtColor(crop, cv2.COLOR_RGB2RGBA), _TILE_PX))
    if missing := [face for face in (*map(str, FACES), "back") if face not in sprites]:
        raise InputError(f"{folder}: no whole {missing[0]} of {_LEAST_CROP_PX} px is labelled")
    return sprites
