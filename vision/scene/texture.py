"""A frame's fine detail, whatever the light, and where two frames share it."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from paigow.vision.arrays import Floats, Pixels
from paigow.vision.geometry.resize import downscale
from paigow.vision.scene import thresholds

_LEVELS_PER_UNIT = 50  # when detail is made a picture again, for the corner detector
_PATCH_PX = 31  # that describes a corner: the size that ORB was trained for


@dataclass(frozen=True, eq=False)
class Texture:
    """A thumbnail's detail, evened out, so that the cloth's grain counts like a tile's edge."""

    detail: Floats  # about zero, and seldom beyond one either way

    @classmethod
    def of_picture(cls, image_rgb: Pixels) -> "Texture":
        """Make the texture of a picture. Its size depends only on the picture's shape."""
        height, width = image_rgb.shape[:2]
        scale = thresholds.TEXTURE_PX / max(width, height)
        size_wh = [max(round(side * scale), thresholds.TEXTURE_CELL_PX) for side in (width, height)]
        grey = downscale(cv2.cvtColor(image_rgb, cv2.COLOR_RGB2GRAY), size_wh).astype(np.float32)
        window_wh = (thresholds.TEXTURE_WINDOW_PX,) * 2
        detail = cv2.GaussianBlur(grey, (3, 3), 0) - cv2.blur(grey, window_wh)
        contrast = cv2.blur(np.abs(detail), window_wh)
        return cls(detail / (contrast + thresholds.TEXTURE_FLOOR_LEVELS))

    @property
    def size_wh(self) -> tuple[int, int]:
        height, width = self.detail.shape
        return width, height

    @cached_property
    def energy(self) -> Floats:
        """The mean square of the detail in each cell."""
        return _cell_means(self.detail * self.detail)

    @cached_property
    def features(self) -> tuple[Floats, Pixels]:
        """The places of its corners, and their descriptors."""
        picture = np.clip(self.detail * _LEVELS_PER_UNIT + 128, 0, 255).astype(np.uint8)
        detector = cv2.ORB.create(
            thresholds.TEXTURE_FEATURES,
            nlevels=thresholds.TEXTURE_FEATURE_SCALES,
            edgeThreshold=_PATCH_PX // 2,
            patchSize=_PATCH_PX,
        )
        corners, descriptors = detector.detectAndCompute(picture, None)
        return np.array([corner.pt for corner in corners]), descriptors

    def warped(self, homography: Floats) -> "Texture":
        return Texture(cv2.warpPerspective(self.detail, homography, self.size_wh))

    def shared_cells(self, other: "Texture") -> Pixels:
        """Return a mask of the cells that show the same detail in both. Blank cells show none."""
        scale = np.sqrt(self.energy * other.energy) + thresholds.BLANK_ENERGY
        correlation = _cell_means(self.detail * other.detail) / scale
        return np.asarray(correlation > thresholds.MIN_CELL_CORRELATION)


def _cell_means(values: Floats) -> Floats:
    side_px = thresholds.TEXTURE_CELL_PX
    rows, columns = (side // side_px for side in values.shape)
    whole_cells = values[: rows * side_px, : columns * side_px]
    return cv2.resize(whole_cells, (columns, rows), interpolation=cv2.INTER_AREA)
