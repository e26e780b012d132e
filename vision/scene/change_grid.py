"""Telling which cells of the frame have changed since each was last read."""

import math
from collections.abc import Iterable

import cv2
import numpy as np

from paigow.vision.arrays import Floats, Pixels
from paigow.vision.scene import thresholds
from paigow.vision.scene.motion import change_mask, differing_pixels, make_thumbnail
from paigow.vision.sighting import Point

Cell = tuple[int, int]  # its row and column

_GAIN_STEP_PX = 8


class ChangeGrid:
    """Cuts frames of one size into square cells, and remembers how each looked when it was read."""

    def __init__(self, size_wh: tuple[int, int], tile_px: float) -> None:
        self._tile_px = tile_px
        factor = max(1, min(int(tile_px // thresholds.THUMBNAIL_TILE_PX), *size_wh))
        self._side_px = round(thresholds.CELL_WIDTHS * tile_px / factor)  # in a thumbnail
        self.cell_px = self._side_px * factor
        width, height = size_wh
        self.shape = math.ceil(height / self.cell_px), math.ceil(width / self.cell_px)
        self._unread = np.ones(self.shape, bool)
        # Thumbnails, both in the light of the first.
        self._remembered = np.zeros((0, 0, 3), np.uint8)
        self._latest = self._remembered
        self._colours_rgb = self._remembered  # a pixel of each cell, in the latest frame's light

    @property
    def centres_px(self) -> list[list[Point]]:
        """The centre of each cell, row by row."""
        ys, xs = ([(n + 0.5) * self.cell_px for n in range(count)] for count in self.shape)
        return [[(x, y) for x in xs] for y in ys]

    def cell_at(self, point_px: Point) -> Cell:
        """Return the cell that holds a point, or the nearest one."""
        x, y = point_px
        rows, columns = self.shape
        row = min(max(int(y // self.cell_px), 0), rows - 1)
        column = min(max(int(x // self.cell_px), 0), columns - 1)
        return row, column

    def mask_of(self, cells: Iterable[Cell]) -> Pixels:
        mask = np.zeros(self.shape, bool)
        for cell in cells:
            mask[cell] = True
        return mask

    def bounds_px(self, cells: Pixels) -> Floats:
        """Return the top left and the bottom right of these cells, in the frame."""
        column, row, columns, rows = cv2.boundingRect(cells.astype(np.uint8))
        return np.multiply([(column, row), (column + columns, row + rows)], self.cell_px)

    def compare(self, image_rgb: Pixels) -> tuple[Pixels, Pixels]:
        """Return masks of the cells that differ from their last read, and from the last frame."""
        thumbnail = self._fill_cells(make_thumbnail(image_rgb, self._tile_px))
        self._colours_rgb = thumbnail[:: self._side_px, :: self._side_px]
        if not self._remembered.size:
            self._remembered = thumbnail.copy()
            self._latest = thumbnail
        before = self._latest
        self._latest = _level(thumbnail, self._remembered)
        changed = self._differing_cells(self._remembered) | self._unread
        return changed, self._differing_cells(before)

    def colours_at(self, cells: Pixels) -> Pixels:
        """Return a pixel of each of these cells in the latest frame, as a picture one row high."""
        return np.asarray(self._colours_rgb[cells][None])

    def has_lost_focus(self, cells: Pixels) -> bool:
        """Tell whether these cells look as they were read, but blurred."""
        if (cells & self._unread).any():
            return False
        x, y, width, height = np.array(cv2.boundingRect(cells.astype(np.uint8))) * self._side_px
        window = np.s_[y : y + height, x : x + width]
        return change_mask(self._remembered[window], self._latest[window], has_tiles=True) is None

    def remember(self, cells: Pixels) -> None:
        """Note that these cells have been read in the latest frame."""
        self._unread &= ~cells
        size_wh = self._latest.shape[1::-1]
        pixels = cv2.resize(cells.astype(np.uint8), size_wh, interpolation=cv2.INTER_NEAREST)
        cv2.copyTo(self._latest, pixels, self._remembered)

    def _fill_cells(self, thumbnail: Pixels) -> Pixels:
        """Pad a thumbnail to whole cells."""
        bottom, right = np.array(self.shape) * self._side_px - thumbnail.shape[:2]
        return cv2.copyMakeBorder(thumbnail, 0, bottom, 0, right, cv2.BORDER_REPLICATE)

    def _differing_cells(self, before: Pixels) -> Pixels:
        differing = differing_pixels(before, self._latest)
        side = np.ones((self._side_px, self._side_px), np.uint8)
        cells = cv2.dilate(differing, side, anchor=(0, 0))[:: self._side_px, :: self._side_px]
        return np.asarray(cells > 0)


def _level(thumbnail: Pixels, like: Pixels) -> Pixels:
    """Take out a lamp's flicker, by the median gain, which an arm does not sway."""
    sample = np.s_[::_GAIN_STEP_PX, ::_GAIN_STEP_PX]
    gains = (like[sample].sum(axis=2) + 1) / (thumbnail[sample].sum(axis=2) + 1)
    return cv2.convertScaleAbs(thumbnail, alpha=float(np.median(gains)))
