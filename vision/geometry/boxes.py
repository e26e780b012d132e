"""Oriented boxes, and the upright crop that the tile's readers see."""

import math
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np
from numpy.typing import ArrayLike

from paigow.vision.arrays import Floats, Pixels

CROP_WH = (56, 96)
TILE_IN_CROP_WH = (28, 68)  # the margin shows a neighbour's nearest pips
OUTSIDE_GREY = 114  # stands for what lies beyond the picture's edge
_CORNER_SHARES = ((-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5))
_PEAK_LEVEL, _MOST_GAIN = 220, 3.5


@dataclass(frozen=True, slots=True)
class Box:
    """In pixels whose centres lie at 0.5, 1.5, ... `angle` is the length's, in radians."""

    x: float
    y: float
    length: float
    width: float
    angle: float

    @classmethod
    def long_side_first(cls, x: float, y: float, first: float, second: float, angle: float) -> Self:
        if first < second:
            first, second, angle = second, first, angle + math.pi / 2
        return cls(x, y, first, second, angle % math.pi)

    @classmethod
    def from_corners(cls, corners_px: ArrayLike) -> Self:
        """The box that best stands for a quadrilateral whose first edge is an end."""
        a, b, c, d = np.asarray(corners_px, float)
        along, across = (c + d - a - b) / 2, (b + c - a - d) / 2
        length = math.hypot(*along)
        width = abs(along[0] * across[1] - along[1] * across[0]) / length
        x, y = (a + b + c + d) / 4
        return cls.long_side_first(x, y, length, width, math.atan2(along[1], along[0]))

    def axes(self) -> Floats:
        """Unit vectors across and along, as rows."""
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        return np.array([[sin, -cos], [cos, sin]])

    def corners(self) -> Floats:
        """In order around the box, a short edge first."""
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        steps = ((across * self.width, along * self.length) for across, along in _CORNER_SHARES)
        return np.array(
            [(self.x + a * sin + b * cos, self.y - a * cos + b * sin) for a, b in steps]
        )

    def to_picture(self, shares: Floats) -> Floats:
        """From shares of the width and the length, counted from the centre, to pixels."""
        points: Floats = (shares * (self.width, self.length)) @ self.axes() + (self.x, self.y)
        return points

    def to_shares(self, points_px: Floats) -> Floats:
        shares: Floats = (points_px - (self.x, self.y)) @ self.axes().T / (self.width, self.length)
        return shares

    def shared_area(self, other: "Box") -> float:
        if math.hypot(self.x - other.x, self.y - other.y) > (self.length + other.length) * 0.71:
            return 0.0
        mine, theirs = self.corners().astype(np.float32), other.corners().astype(np.float32)
        return float(cv2.intersectConvexConvex(mine, theirs)[0])

    def overlap(self, other: "Box") -> float:
        """The share of the smaller box that lies within the other."""
        return self.shared_area(other) / min(self.area, other.area)

    @property
    def area(self) -> float:
        return self.width * self.length


def cut_crop(image_rgb: Pixels, box: Box) -> Pixels:
    """The box stood upright, with its margin. Training and serving both cut with this."""
    # Warping alone would alias a large tile, so warp large and then average down.
    fineness = max(1, round(box.width / TILE_IN_CROP_WH[0]))
    size_wh = CROP_WH[0] * fineness, CROP_WH[1] * fineness
    pixel_centres = (np.array([[0, 0], [1, 0], [0, 1]]) + 0.5) / fineness
    origin, right, down = box.to_picture(crop_to_shares(pixel_centres)) - 0.5
    crop = cv2.warpAffine(
        image_rgb,
        np.column_stack([right - origin, down - origin, origin]),
        size_wh,
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderValue=(OUTSIDE_GREY,) * 3,
    )
    return brighten(cv2.resize(crop, CROP_WH, interpolation=cv2.INTER_AREA))


def brighten(image_rgb: Pixels) -> Pixels:
    """A dim picture, raised until its brightest spot is nearly white."""
    peak = max(int(np.max(cv2.blur(image_rgb, (3, 3)))), _PEAK_LEVEL / _MOST_GAIN)
    return cv2.convertScaleAbs(image_rgb, alpha=max(1, _PEAK_LEVEL / peak))


def crop_to_shares(points_px: Floats) -> Floats:
    shares: Floats = (points_px - np.array(CROP_WH) / 2) / TILE_IN_CROP_WH
    return shares


def shares_to_crop(shares: Floats) -> Floats:
    points: Floats = shares * TILE_IN_CROP_WH + np.array(CROP_WH) / 2
    return points
