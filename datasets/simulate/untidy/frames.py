"""Films an untidy evening, with its marker and its camera moves."""

from collections.abc import Iterator, Mapping
from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from paigow.datasets.render.canvas import Patch
from paigow.datasets.render.objects.distractors import Prop
from paigow.datasets.simulate.film import Cast, Film
from paigow.datasets.simulate.sprites import Sprite
from paigow.datasets.simulate.untidy.truth import CameraMove, UntidyEvening
from paigow.rules.tiles import FULL_SET
from paigow.vision.arrays import Floats, Pixels
from paigow.vision.sources.frames import Frame

# The tag is eight cells across its black square, and has a white border of one more.
_CELL_WIDTHS = 0.2
_TAG_CELLS = 8
_TEXTURE_PX_PER_CELL = 5  # about as many as the frame has, so that sampling smooths the edges
MARKER_HALF_WIDTHS = (_TAG_CELLS / 2 + 1.25) * _CELL_WIDTHS
MARKER_HEIGHT_WIDTHS = 0.15
_BLACK_LEVEL = 20
_WHITE_LEVEL = 240


class _Marker(Prop):
    """A square plate that bears the bank's tag."""

    def top_colours(self, rng: Generator, patch: Patch) -> Floats:
        texture = _tag_texture()
        middle_px = (len(texture) - 1) / 2
        px_per_width = _TEXTURE_PX_PER_CELL / _CELL_WIDTHS
        x = np.float32(patch.u * px_per_width + middle_px)
        y = np.float32(patch.v * px_per_width + middle_px)
        maps = np.dstack([x, y])
        grey = cv2.remap(texture, maps, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return np.repeat(np.asarray(grey, float)[..., None], 3, axis=2)


@cache
def _tag_texture() -> Pixels:
    dictionary = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_APRILTAG_36h11)
    tag = cv2.aruco.generateImageMarker(dictionary, 0, _TAG_CELLS * _TEXTURE_PX_PER_CELL)
    bordered = np.pad(tag, _TEXTURE_PX_PER_CELL, constant_values=255)
    return np.where(bordered > 0, _WHITE_LEVEL, _BLACK_LEVEL).astype(np.uint8)


def untidy_frames(
    evening: UntidyEvening,
    per_s: float = 5,
    crops: Mapping[str, list[Sprite]] | None = None,
    start_s: float = 0.0,
) -> Iterator[Frame]:
    """Yield the evening's frames from a time on. With `crops`, tiles are cut from photographs."""
    film = Film(evening.table, crops)
    props = [(_new_marker(), trajectory) for trajectory in evening.markers]
    for time_s, arms, camera_move in evening.moments(per_s):
        if time_s < start_s:
            continue
        image_rgb = film.render_image(Cast(FULL_SET, evening.tiles, props, arms), time_s)
        if camera_move:
            image_rgb = _move_picture(image_rgb, camera_move)
        yield Frame(image_rgb, time_s)


def _new_marker() -> Prop:
    half = MARKER_HALF_WIDTHS
    white_rgb = np.full(3, float(_WHITE_LEVEL))
    return _Marker(np.zeros(2), 0.0, half, half, (0.0, MARKER_HEIGHT_WIDTHS), white_rgb, 0)


def _move_picture(image_rgb: Pixels, move: CameraMove) -> Pixels:
    if any(move.shift_px):
        height, width = image_rgb.shape[:2]
        shift = np.column_stack([np.eye(2), move.shift_px])
        image_rgb = cv2.warpAffine(
            image_rgb,
            shift,
            (width, height),
            flags=cv2.INTER_NEAREST,
            borderMode=cv2.BORDER_REPLICATE,
        )
    if move.kind == "turned":
        return cv2.flip(image_rgb, -1)
    if move.kind == "mirrored":
        return cv2.flip(image_rgb, 1)
    return image_rgb
