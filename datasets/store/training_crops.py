"""Windows on a user's pictures, labelled as rendered scenes are."""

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
from paigow.vision.arrays import Pixels
from paigow.vision.geometry.boxes import OUTSIDE_GREY, Box

_KEPT_TILE_PX, _KEPT_SIDE_PX = 44, 1600
_COVERED_VISIBLE = 0.7


@dataclass(frozen=True)
class TrainingPicture:
    image_rgb: Pixels
    tiles: Sequence[TileMark]

    @classmethod
    def from_full_size(cls, image_rgb: Pixels, tiles: Sequence[TileMark]) -> "TrainingPicture":
        """To no more than training can use."""
        whole = cls(image_rgb, tiles)
        scale = min(
            1, _KEPT_TILE_PX / whole.tile_px if tiles else _KEPT_SIDE_PX / max(image_rgb.shape)
        )
        size_wh = [max(1, round(side * scale)) for side in image_rgb.shape[1::-1]]
        small_rgb = cv2.resize(image_rgb, size_wh, interpolation=cv2.INTER_AREA)
        return cls(small_rgb, [_scaled(mark, scale) for mark in tiles])

    @cached_property
    def tile_px(self) -> float:
        return float(np.median([mark.box.width for mark in self.tiles])) if self.tiles else 30.0

    @cached_property
    def checked_tiles(self) -> list[tuple[TileMark, bool]]:
        """Each tile, and whether its pips make its face."""
        return [(mark, pips_match_face(mark)) for mark in self.tiles]

    @property
    def has_every_pip(self) -> bool:
        return all(mark.face == BACK or is_spelled for mark, is_spelled in self.checked_tiles)

    def random_crop(self, rng: Generator, size_wh: tuple[int, int], tile_px: float) -> Scene:
        """At any angle, and mostly about a tile."""
        height, width = self.image_rgb.shape[:2]
        centre = rng.uniform(0, (width, height))
        if self.tiles and rng.random() < 0.8:
            near = pick(rng, self.tiles)
            centre = rng.normal((near.x, near.y), 1.5 * self.tile_px)
        scale = tile_px / self.tile_px
        turn = rotation_matrix(random_angle(rng)) * scale
        offset = np.array(size_wh) / 2 - centre @ turn
        # Warping alone would alias, so warp large and then average down.
        fine = max(1, round(1 / scale))
        warp = np.column_stack([turn.T * fine, (offset + turn.sum(0) / 2) * fine - 0.5])
        large_wh, grey = (size_wh[0] * fine, size_wh[1] * fine), (OUTSIDE_GREY,) * 3
        large_rgb = cv2.warpAffine(self.image_rgb, warp, large_wh, borderValue=grey)
        frame, labels = Box(size_wh[0] / 2, size_wh[1] / 2, *size_wh, 0), []
        for mark, is_spelled in self.checked_tiles:
            corners, pips = mark.box.corners() @ turn + offset, mark.pips_px * (1, 1, scale, 1)
            pips[:, :2] = pips[:, :2] @ turn + offset
            box, is_unreadable = Box.from_corners(corners), mark.face == UNREADABLE
            visible = box.shared_area(frame) / box.area
            visible *= _COVERED_VISIBLE if mark.covered or is_unreadable else 1
            # An unreadable tile is face up, and its readers are taught to give no face.
            face = FACES[0] if is_unreadable else mark.tile
            inside = ((pips[:, :2] >= 0) & (pips[:, :2] < size_wh)).all(1)
            labels.append(TileLabel(face, corners, visible, pips[inside], is_spelled))
        image_rgb = cv2.resize(large_rgb, size_wh, interpolation=cv2.INTER_AREA)
        return Scene(image_rgb, [label for label in labels if label.visible > 0], [])


def _scaled(mark: TileMark, scale: float) -> TileMark:
    def times(part: object, *keys: str) -> dict[str, object]:
        return {key: getattr(part, key) * scale for key in keys}

    pips = tuple(pip.model_copy(update=times(pip, "x", "y", "radius")) for pip in mark.pips)
    return mark.model_copy(update=times(mark, "x", "y", "length", "width") | {"pips": pips})
