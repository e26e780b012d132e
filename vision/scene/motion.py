"""Has a part of the picture changed? Flicker and wandering focus do not count."""

import math

import cv2
import numpy as np

from paigow.vision.arrays import Floats, Pixels
from paigow.vision.geometry.resize import downscale

THUMBNAIL_TILE_PX = 7
_CHANGED_LEVELS = 16
_BLURRED_DETAIL = 0.75  # of the detail before


class MotionGate:
    """Since when a part of the picture has looked as it does."""

    def __init__(self) -> None:
        self.since_s = math.inf
        self._thumbnail: Pixels | None = None

    def has_changed(self, thumbnail: Pixels, now_s: float) -> bool:
        change = change_mask(self._thumbnail, thumbnail, has_tiles=False)
        if changed := change is not None and bool(change.any()):
            self._thumbnail, self.since_s = thumbnail, now_s
        return changed


def crop_around(image_rgb: Pixels, area_px: Floats, margin: float) -> tuple[Pixels, Floats]:
    """With its top left corner. The margin is a share of the area's shorter side."""
    reach = margin * np.ptp(area_px, axis=0).min()
    corner = np.clip(area_px.min(0) - reach, 0, np.array(image_rgb.shape[1::-1]) - 1).astype(int)
    (left, top), (right, bottom) = (
        corner,
        np.maximum(area_px.max(0) + reach, corner + 1).astype(int),
    )
    return image_rgb[top:bottom, left:right], corner


def make_thumbnail(image_rgb: Pixels, tile_px: float) -> Pixels:
    shrink = max(1, min(int(tile_px // THUMBNAIL_TILE_PX), *image_rgb.shape[:2]))
    height, width = (side // shrink for side in image_rgb.shape[:2])
    whole = image_rgb[: height * shrink, : width * shrink]
    halvings = shrink & -shrink
    halved = downscale(whole, (width * shrink // halvings, height * shrink // halvings))
    # The rest is averaged exactly, since aliasing would make a change of focus look like play.
    return cv2.blur(cv2.resize(halved, (width, height), interpolation=cv2.INTER_AREA), (2, 2))


def change_mask(before: Pixels | None, after: Pixels, *, has_tiles: bool) -> Pixels | None:
    """A mask of what differs, or None if the tiles have only gone out of focus."""
    if before is None or before.shape != after.shape:
        return np.ones(after.shape[:2], np.uint8)
    # A flickering lamp scales the whole picture.
    gain = (sum(cv2.mean(before)) + 1) / (sum(cv2.mean(after)) + 1)
    levelled = cv2.convertScaleAbs(after, alpha=gain)
    most = np.full(3, _CHANGED_LEVELS, float)
    changed = cv2.bitwise_not(cv2.inRange(cv2.absdiff(levelled, before), np.zeros(3), most))
    return None if has_tiles and changed.any() and _is_blurred(before, levelled) else changed


def _is_blurred(before: Pixels, after: Pixels) -> bool:
    """The same in the large, with less detail."""
    coarse_before, coarse_after = (cv2.GaussianBlur(each, (0, 0), 2.5) for each in (before, after))
    if np.max(cv2.absdiff(coarse_before, coarse_after)) > _CHANGED_LEVELS / 2:
        return False
    return cv2.norm(after, coarse_after) < cv2.norm(before, coarse_before) * _BLURRED_DETAIL
