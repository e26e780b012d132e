"""The same labelled picture as a worse camera would have taken it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np

from paigow.datasets.render.scene import Scene
from paigow.datasets.store.annotations import BACK, UNREADABLE
from paigow.datasets.store.dataset import Picture
from paigow.datasets.store.labels_jsonl import LabelledPicture, LabelledTile
from paigow.vision.arrays import Floats, Pixels
from paigow.vision.geometry.boxes import OUTSIDE_GREY
from paigow.vision.geometry.perspective import transform_points, translation_matrix
from paigow.vision.sources.images import encode_jpeg, load_image

_DISTANCE_SIDES = 1.5  # from the tilted camera to the table, in the picture's longer sides


@dataclass(frozen=True, slots=True)
class LabelledImage:
    image_rgb: Pixels
    labels: LabelledPicture

    @classmethod
    def from_scene(cls, scene: Scene, name: str) -> "LabelledImage":
        tiles = [
            _label(
                str(tile.face or BACK),
                tile.corners_px,
                tile.visible > 0.93 and tile.shows_every_pip,
            )
            for tile in scene.tiles
            if tile.face or tile.visible > 0.5  # not the backs that lie under others
        ]
        is_complete = len(tiles) == len(scene.tiles)
        return cls(
            scene.image_rgb, LabelledPicture(image=name, tiles=tuple(tiles), complete=is_complete)
        )

    @classmethod
    def from_picture(cls, picture: Picture) -> "LabelledImage":
        tiles = [_label(mark.face, mark.box.corners(), not mark.covered) for mark in picture.tiles]
        return cls(
            load_image(picture.path), LabelledPicture(image=picture.name, tiles=tuple(tiles))
        )

    @property
    def tile_px(self) -> float:
        widths = [tile.to_sighting().width_px for tile in self.labels.tiles]
        return float(np.median(widths)) if widths else 30.0


def _label(face: str, corners_px: Floats, is_whole: bool) -> LabelledTile:
    visibility = "full" if is_whole and face != UNREADABLE else "partial"
    return LabelledTile.model_validate(
        {"face": face, "corners": corners_px.tolist(), "visibility": visibility}
    )


Condition = Callable[[LabelledImage], LabelledImage]


def rotate(shot: LabelledImage, degrees: float) -> LabelledImage:
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return _warped(shot, np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]]))


def tilt(shot: LabelledImage, degrees: float) -> LabelledImage:
    """The picture is taken for flat, so the tiles show no more of their sides than they did."""
    height, width = shot.image_rgb.shape[:2]
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    lean = np.array([[1, 0, 0], [0, cos, 0], [0, -sin / (_DISTANCE_SIDES * max(width, height)), 1]])
    return _warped(shot, lean @ translation_matrix(-width / 2, -height / 2))


def rescale(shot: LabelledImage, scale: float) -> LabelledImage:
    image_rgb = cv2.resize(shot.image_rgb, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return LabelledImage(image_rgb, _moved(shot.labels, np.diag([scale, scale, 1])))


def resize_to_tile_width(shot: LabelledImage, tile_px: float) -> LabelledImage:
    return rescale(shot, tile_px / shot.tile_px)


def blur(shot: LabelledImage, tile_widths: float) -> LabelledImage:
    sigma_px = max(tile_widths * shot.tile_px, 0.01)
    return LabelledImage(cv2.GaussianBlur(shot.image_rgb, (0, 0), sigma_px), shot.labels)


def relight(shot: LabelledImage, gain_rgb: float | tuple[float, float, float]) -> LabelledImage:
    """The gains are on pixel values. Less light also shows more of the sensor's noise."""
    noise = np.random.default_rng(0).standard_normal(shot.image_rgb.shape, np.float32)
    image = shot.image_rgb * np.array(gain_rgb, np.float32) + noise * 4 * max(
        0, 1 - np.max(gain_rgb)
    )
    return LabelledImage(np.clip(image + 0.5, 0, 255).astype(np.uint8), shot.labels)


def compress(shot: LabelledImage, quality: int) -> LabelledImage:
    content = np.frombuffer(encode_jpeg(shot.image_rgb, quality), np.uint8)
    return LabelledImage(np.asarray(cv2.imdecode(content, cv2.IMREAD_COLOR_RGB)), shot.labels)


CONDITIONS: dict[str, Condition] = {
    "as taken": lambda shot: shot,
    **{f"turned {angle}°": partial(rotate, degrees=angle) for angle in (17, 45, 90, 152)},
    "half size": partial(rescale, scale=0.5),
    "JPEG quality 40": partial(compress, quality=40),
    "warm light": partial(relight, gain_rgb=(1.0, 0.85, 0.6)),
    "dim light": partial(relight, gain_rgb=0.4),
    "tilted 30°": partial(tilt, degrees=30),
}


def _warped(shot: LabelledImage, homography: Floats) -> LabelledImage:
    """On a canvas that holds all of it."""
    height, width = shot.image_rgb.shape[:2]
    outline = transform_points(homography, [[0, 0], [width, 0], [width, height], [0, height]])
    homography = translation_matrix(*-outline.min(0)) @ homography
    image_rgb = cv2.warpPerspective(
        shot.image_rgb,
        translation_matrix(-0.5, -0.5) @ homography @ translation_matrix(0.5, 0.5),
        np.ptp(outline, axis=0).round().astype(int).tolist(),
        borderValue=(OUTSIDE_GREY,) * 3,
    )
    return LabelledImage(image_rgb, _moved(shot.labels, homography))


def _moved(labels: LabelledPicture, homography: Floats) -> LabelledPicture:
    tiles = tuple(
        tile.model_copy(
            update={
                "corners": tuple(map(tuple, transform_points(homography, tile.corners).tolist()))
            }
        )
        for tile in labels.tiles
    )
    return labels.model_copy(update={"tiles": tiles})
