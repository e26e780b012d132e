"""Random crops of a user's pictures, labelled as rendered scenes are."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.random import Generator

from paigow.datasets.render.camera import rotation_matrix
from paigow.datasets.render.sampling import pick, random_angle
from paigow.datasets.render.scene import Scene, TileLabel
from paigow.datasets.store.annotations import BACK, UNREADABLE, TileMark
from paigow.datasets.store.validation import pips_match_face
from paigow.rules.tiles import FACES
from paigow.vision.arrays import Floats, Pixels
from paigow.vision.geometry.boxes import OUTSIDE_GREY, Box

# Training can use no more than this, so larger pictures are shrunk.
_MAX_TILE_PX = 44
_MAX_SIDE_PX = 1600  # for a picture with no tiles

_DEFAULT_TILE_PX = 30.0  # for a picture with no tiles
_NEAR_TILE_CHANCE = 0.8  # that a crop is centred near a tile
_NEAR_TILE_SPREAD_WIDTHS = 1.5
_COVERED_VISIBLE_SHARE = 0.7  # a label says that a tile is covered, but not by how much


@dataclass(frozen=True)
class TrainingPicture:
    """A user's picture and its labels, held in memory for training."""

    image_rgb: Pixels
    tiles: Sequence[TileMark]

    @classmethod
    def from_full_size(cls, image_rgb: Pixels, tiles: Sequence[TileMark]) -> "TrainingPicture":
        """Shrink a picture and its labels to no more than training can use."""
        if tiles:
            scale = min(1, _MAX_TILE_PX / cls(image_rgb, tiles).tile_px)
        else:
            scale = min(1, _MAX_SIDE_PX / max(image_rgb.shape))
        size_wh = [max(1, round(side * scale)) for side in image_rgb.shape[1::-1]]
        small_rgb = cv2.resize(image_rgb, size_wh, interpolation=cv2.INTER_AREA)
        return cls(small_rgb, [_scale_mark(mark, scale) for mark in tiles])

    @cached_property
    def tile_px(self) -> float:
        """Return the median width of its tiles."""
        widths_px = [mark.box.width for mark in self.tiles]
        return float(np.median(widths_px)) if widths_px else _DEFAULT_TILE_PX

    @cached_property
    def checked_tiles(self) -> list[tuple[TileMark, bool]]:
        """Return each tile, and whether its pips make its face."""
        return [(mark, pips_match_face(mark)) for mark in self.tiles]

    @property
    def has_every_pip(self) -> bool:
        return all(mark.face == BACK or pips_match for mark, pips_match in self.checked_tiles)

    def random_crop(self, rng: Generator, size_wh: tuple[int, int], tile_px: float) -> Scene:
        """Cut a scene with tiles of this width, at any angle, and mostly about a tile."""
        centre = self._choose_centre(rng)
        scale = tile_px / self.tile_px
        matrix = rotation_matrix(random_angle(rng)) * scale
        offset = np.array(size_wh) / 2 - centre @ matrix
        crop = _Crop(size_wh, scale, matrix, offset)
        labels = [crop.map_label(mark, pips_match) for mark, pips_match in self.checked_tiles]
        in_sight = [label for label in labels if label.visible > 0]
        return Scene(crop.cut(self.image_rgb), in_sight, [])

    def _choose_centre(self, rng: Generator) -> Floats:
        height, width = self.image_rgb.shape[:2]
        centre = rng.uniform(0, (width, height))
        if self.tiles and rng.random() < _NEAR_TILE_CHANCE:
            mark = pick(rng, self.tiles)
            centre = rng.normal((mark.x, mark.y), _NEAR_TILE_SPREAD_WIDTHS * self.tile_px)
        return centre


@dataclass(frozen=True, slots=True)
class _Crop:
    """Takes a point of a picture to `point @ matrix + offset`."""

    size_wh: tuple[int, int]
    scale: float
    matrix: Floats
    offset: Floats

    def cut(self, image_rgb: Pixels) -> Pixels:
        # Warping alone would alias, so warp large and then average down.
        factor = max(1, round(1 / self.scale))
        translation = (self.offset + self.matrix.sum(0) / 2) * factor - 0.5
        warp = np.column_stack([self.matrix.T * factor, translation])
        large_wh = [side * factor for side in self.size_wh]
        large_rgb = cv2.warpAffine(image_rgb, warp, large_wh, borderValue=(OUTSIDE_GREY,) * 3)
        return cv2.resize(large_rgb, self.size_wh, interpolation=cv2.INTER_AREA)

    def map_label(self, mark: TileMark, pips_match: bool) -> TileLabel:
        corners = mark.box.corners() @ self.matrix + self.offset
        pips = mark.pips_px * (1, 1, self.scale, 1)
        pips[:, :2] = pips[:, :2] @ self.matrix + self.offset
        inside = ((pips[:, :2] >= 0) & (pips[:, :2] < self.size_wh)).all(1)

        width, height = self.size_wh
        frame = Box(width / 2, height / 2, width, height, 0)
        box = Box.from_corners(corners)
        visible = box.shared_area(frame) / box.area
        is_unreadable = mark.face == UNREADABLE
        if mark.covered or is_unreadable:
            visible *= _COVERED_VISIBLE_SHARE
        # An unreadable tile is face up, and its readers are taught to give no face.
        face = FACES[0] if is_unreadable else mark.tile
        return TileLabel(face, corners, visible, pips[inside], pips_match)


def _scale_mark(mark: TileMark, scale: float) -> TileMark:
    def scale_fields(part: object, *keys: str) -> dict[str, object]:
        return {key: getattr(part, key) * scale for key in keys}

    pips = tuple(pip.model_copy(update=scale_fields(pip, "x", "y", "radius")) for pip in mark.pips)
    geometry = scale_fields(mark, "x", "y", "length", "width")
    return mark.model_copy(update=geometry | {"pips": pips})
