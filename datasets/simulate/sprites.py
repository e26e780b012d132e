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

# A sprite's pixels to a tile's width.
_TILE_PX = 44
_ARM_PX = 16

_ARM_HALF_WIDTHS = (4.5, 16.5)  # of an arm's sprite, across and along
_CAMERA_DISTANCE_WIDTHS = 10_000  # so far that a sprite has no perspective

# Tiles that are cut from photographs.
CROP_LENGTH_WIDTHS = 2.5
_MIN_CROP_PX = 30  # across the tile, in the photograph
_SUPERSAMPLING = 4  # cut large and averaged down, or a close-up would alias


@dataclass(frozen=True, slots=True, eq=False)
class Sprite:
    """The top of an object, upright and centred."""

    rgba: Pixels  # with premultiplied alpha
    px_per_width: float


@dataclass(frozen=True, slots=True, eq=False)
class SpriteObject:
    """A scene object whose top is pasted from a sprite. Its sides and shadow are its body's."""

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
        origin = [*self.body.xy, self.heights[1]]
        plane = canvas.camera.plane_homography(origin, [*u_axis, 0], [*v_axis, 0])
        height, width = self.sprite.rgba.shape[:2]
        corners = transform_points(plane, rectangle_corners(width / 2, height / 2))
        left, top = np.maximum(corners.min(0), 0).astype(int).tolist()
        right, bottom = np.minimum(corners.max(0) + 1, canvas.camera.size_wh).astype(int).tolist()
        if right <= left or bottom <= top:
            return

        from_sprite = translation_matrix(0.5 - width / 2, 0.5 - height / 2)
        to_region = translation_matrix(-left - 0.5, -top - 0.5)
        warp = to_region @ plane @ from_sprite
        rgba = cv2.warpPerspective(self.sprite.rgba, warp, (right - left, bottom - top))
        under = canvas.image_rgb[top:bottom, left:right]
        transparency = cv2.cvtColor(255 - rgba[..., 3], cv2.COLOR_GRAY2RGB)
        colours = cv2.cvtColor(rgba, cv2.COLOR_RGBA2RGB)
        under[:] = cv2.add(cv2.multiply(under, transparency, scale=1 / 255), colours)


def paint_sprite(body: LaidTile | Arm, lamp: Lamp) -> Sprite:
    """Paint the top of a tile or an arm, lit as it is where it now lies."""
    if isinstance(body, LaidTile):
        px_per_width = _TILE_PX
        half_u = 0.55
        half_v = body.make.length / 2 + 0.05
    else:
        px_per_width = _ARM_PX
        half_u, half_v = _ARM_HALF_WIDTHS
    width = math.ceil(half_u * 2 * px_per_width)
    height = math.ceil(half_v * 2 * px_per_width)
    camera = aim_camera((width, height), px_per_width, _CAMERA_DISTANCE_WIDTHS, 0, 0)
    lamp = replace(lamp, direction=lamp.direction - body.angle, glare_xy=lamp.glare_xy - body.xy)
    centred = replace(body, xy=np.zeros(2), angle=0.0)

    # The difference between the two backgrounds tells how much of each pixel is covered.
    on_black = np.full((height, width, 3), 0, np.uint8)
    on_white = np.full((height, width, 3), 255, np.uint8)
    for image_rgb in (on_black, on_white):
        centred.paint_top(Canvas(image_rgb, camera, lamp), 0)
    alpha = 255 - np.asarray(cv2.subtract(on_white, on_black)).max(axis=2)
    return Sprite(np.dstack([on_black, alpha]), px_per_width)


def load_photographed_sprites(folder: Path) -> dict[str, list[Sprite]]:
    """Cut out every labelled tile in a folder that is whole and large enough.

    The result is keyed by face, and "back". Each of those must be found at least once.
    """
    sprites = defaultdict(list)
    for picture in load_labels(folder):
        whole = (tile for tile in picture.tiles if tile.visibility == "full")
        tiles = [tile for tile in whole if tile.to_sighting().width_px >= _MIN_CROP_PX]
        if not tiles:
            continue
        image_rgb = load_image(folder / picture.image)
        for tile in tiles:
            sprites[tile.face].append(_cut_sprite(image_rgb, np.array(tile.corners, np.float32)))
    for face in [*map(str, FACES), "back"]:
        if face not in sprites:
            raise InputError(f"{folder}: no whole {face} of {_MIN_CROP_PX} px is labelled")
    return sprites


def _cut_sprite(image_rgb: Pixels, corners_px: Floats) -> Sprite:
    if cv2.contourArea(corners_px, oriented=True) < 0:
        corners_px = corners_px[[1, 0, 3, 2]]  # or the tile would come out mirrored
    width = _TILE_PX
    height = round(_TILE_PX * CROP_LENGTH_WIDTHS)
    large_width = width * _SUPERSAMPLING
    large_height = height * _SUPERSAMPLING
    upright_px = np.array(
        [(0, 0), (large_width, 0), (large_width, large_height), (0, large_height)], np.float32
    )
    warp = cv2.getPerspectiveTransform(corners_px - 0.5, upright_px - 0.5)
    large_rgb = cv2.warpPerspective(image_rgb, warp, (large_width, large_height))
    crop_rgb = cv2.resize(large_rgb, (width, height), interpolation=cv2.INTER_AREA)
    return Sprite(cv2.cvtColor(crop_rgb, cv2.COLOR_RGB2RGBA), _TILE_PX)
