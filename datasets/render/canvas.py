"""The picture being painted, and a record of what ends up in sight."""

from dataclasses import dataclass
from typing import Protocol

import cv2
import numpy as np

from paigow.datasets.render.camera import Camera, rectangle_corners, rotation_matrix
from paigow.vision.arrays import Floats, Pixels
from paigow.vision.geometry.perspective import transform_points

NOBODY = -1
_SUBPIXEL_BITS = 4


@dataclass(frozen=True, slots=True)
class Lamp:
    direction: float  # radians, the way that shadows fall
    shadow_length: float  # per unit of height
    shadow_softness: float
    shadow_depth: float
    glare: float  # grey levels that a glossy face gains at the brightest spot
    glare_xy: Floats
    glare_radius: float

    def glare_at(self, xy: Floats) -> float:
        return self.glare * float(np.exp(-np.sum((xy - self.glare_xy) ** 2) / self.glare_radius**2))


@dataclass(frozen=True, slots=True)
class Patch:
    """The pixels that may show a piece of a plane, each with its place (u, v) on that plane."""

    region: tuple[slice, slice]
    u: Floats
    v: Floats
    pixel: float  # a pixel's size on the plane

    def inside(self, distance: Floats) -> Floats:
        """Anti-aliased coverage of the shape whose signed distance is given."""
        return clip01(0.5 - distance / self.pixel)

    def box_distance(self, half_u: float, half_v: float, corner: float) -> Floats:
        over_u, over_v = np.abs(self.u) - (half_u - corner), np.abs(self.v) - (half_v - corner)
        outside = np.hypot(np.maximum(over_u, 0), np.maximum(over_v, 0))
        distance: Floats = outside + np.minimum(np.maximum(over_u, over_v), 0) - corner
        return distance

    def nearest(self, centres: Floats) -> tuple[Floats, Floats, Floats]:
        """For each pixel, the nearest centre's index and the offset (u, v) from it."""
        u, v = centres.astype(np.float32).T
        index = ((self.u[..., None] - u) ** 2 + (self.v[..., None] - v) ** 2).argmin(-1)
        return index, self.u - u[index], self.v - v[index]


class Canvas:
    def __init__(self, image_rgb: Pixels, camera: Camera, lamp: Lamp) -> None:
        self.image_rgb = image_rgb
        self.camera = camera
        self.lamp = lamp
        self.owners = np.full(image_rgb.shape[:2], NOBODY, np.int16)

    def patch(self, homography: Floats, half_u: float, half_v: float) -> Patch | None:
        """None if the piece is out of the picture."""
        corners = transform_points(homography, rectangle_corners(half_u, half_v))
        left, top = np.maximum(corners.min(0) - 1, 0).astype(int)
        right, bottom = np.minimum(corners.max(0) + 2, self.camera.size_wh).astype(int)
        area = cv2.contourArea(corners.astype(np.float32))
        if right <= left or bottom <= top or area < 1:
            return None
        u, v = plane_grid(homography, range(left, right), range(top, bottom))
        pixel = float(np.sqrt(4 * half_u * half_v / area))
        return Patch((slice(top, bottom), slice(left, right)), u, v, pixel)

    def flat_patch(
        self, xy: Floats, z: float, angle: float, half_u: float, half_v: float
    ) -> Patch | None:
        u_axis, v_axis = rotation_matrix(angle)
        return self.patch(
            self.camera.plane_homography([*xy, z], [*u_axis, 0], [*v_axis, 0]), half_u, half_v
        )

    def blend(self, patch: Patch, rgb: Floats, alpha: Floats, owner: int = NOBODY) -> None:
        under = self.image_rgb[patch.region]
        under[:] = np.clip(mix(under.astype(np.float32), rgb, alpha) + 0.5, 0, 255)
        self.owners[patch.region][alpha > 0.5] = owner

    def wall(self, outline_xy: Floats, bottom: float, top: float, rgb: Floats) -> None:
        """The sides of an upright convex solid."""
        rims = np.vstack([self.camera.project(outline_xy, z) for z in (bottom, top)])
        fill_hull(self.image_rgb, rims, rgb.tolist())
        fill_hull(self.owners, rims, [NOBODY])


class SceneObject(Protocol):
    """Something on or over the table. Things are painted from the lowest up."""

    @property
    def heights(self) -> tuple[float, float]: ...

    def outlines(self) -> list[Floats]:
        """Convex shapes on the table that make up its footprint."""

    def paint_sides(self, canvas: Canvas) -> None: ...

    def paint_top(self, canvas: Canvas, owner: int) -> None: ...


def plane_grid(homography: Floats, columns: range, rows: range) -> tuple[Floats, Floats]:
    """Where on a plane each of these pixels looks."""
    back = np.linalg.inv(homography).astype(np.float32)
    x = np.arange(columns.start, columns.stop, dtype=np.float32) + 0.5
    y = np.arange(rows.start, rows.stop, dtype=np.float32)[:, None] + 0.5
    u, v, depth = (row[0] * x + (row[1] * y + row[2]) for row in back)
    return u / depth, v / depth


def fill_hull(image: Pixels, points_px: Floats, value: list[float]) -> None:
    hull = cv2.convexHull(((points_px - 0.5) * (1 << _SUBPIXEL_BITS)).astype(np.int32))
    cv2.fillConvexPoly(image, hull, value, cv2.LINE_AA, _SUBPIXEL_BITS)


def clip01(values: Floats) -> Floats:
    clipped: Floats = np.minimum(np.maximum(values, 0), 1)  # np.clip is slow on small arrays
    return clipped


def mix(under: Floats, over: Floats, alpha: Floats) -> Floats:
    mixed: Floats = under + (over - under) * alpha[..., None]
    return mixed
