"""The picture being painted, and a record of which object each pixel shows."""

from dataclasses import dataclass
from typing import Protocol

import cv2
import numpy as np

from paigow.datasets.render.camera import Camera, rectangle_corners, rotation_matrix
from paigow.vision.arrays import Floats, Pixels
from paigow.vision.geometry.perspective import transform_points

NO_OWNER = -1
_SUBPIXEL_BITS = 4


@dataclass(frozen=True, slots=True)
class Lamp:
    """The light that casts a scene's shadows and glare."""

    direction: float  # radians, the way that shadows fall
    shadow_length: float  # per unit of height
    shadow_softness: float  # the radius of a shadow's blur
    shadow_depth: float  # the share of the light that a shadow takes away
    glare: float  # grey levels that a glossy face gains at the brightest spot
    glare_xy: Floats
    glare_radius: float

    def glare_at(self, xy: Floats) -> float:
        """Return the grey levels that a glossy face gains at this point on the table."""
        squared_distance = np.sum((xy - self.glare_xy) ** 2)
        return self.glare * float(np.exp(-squared_distance / self.glare_radius**2))


@dataclass(frozen=True, slots=True)
class Patch:
    """The pixels that may show a piece of a plane, each with its place (u, v) on that plane.

    Shapes on a patch are given as signed distances from their edge, negative inside.
    """

    region: tuple[slice, slice]
    u: Floats
    v: Floats
    pixel: float  # a pixel's size on the plane

    def inside(self, distance: Floats) -> Floats:
        """Return the anti-aliased coverage of the shape whose signed distance is given."""
        return clip01(0.5 - distance / self.pixel)

    def box_distance(self, half_u: float, half_v: float, corner: float) -> Floats:
        """Return the signed distance from a centred box whose corners have this radius."""
        over_u = np.abs(self.u) - (half_u - corner)
        over_v = np.abs(self.v) - (half_v - corner)
        outside = np.hypot(np.maximum(over_u, 0), np.maximum(over_v, 0))
        inside = np.minimum(np.maximum(over_u, over_v), 0)
        distance: Floats = outside + inside - corner
        return distance

    def nearest(self, centres: Floats) -> tuple[Floats, Floats, Floats]:
        """Return, for each pixel, the nearest centre's index and the offset (u, v) from it."""
        u, v = centres.astype(np.float32).T
        squared_distances = (self.u[..., None] - u) ** 2 + (self.v[..., None] - v) ** 2
        index = squared_distances.argmin(-1)
        return index, self.u - u[index], self.v - v[index]


class Canvas:
    """An image to paint on. `owners` holds the index of the object whose top each pixel shows."""

    def __init__(self, image_rgb: Pixels, camera: Camera, lamp: Lamp) -> None:
        self.image_rgb = image_rgb
        self.camera = camera
        self.lamp = lamp
        self.owners = np.full(image_rgb.shape[:2], NO_OWNER, np.int16)

    def patch(self, homography: Floats, half_u: float, half_v: float) -> Patch | None:
        """Return the patch for a rectangle on any plane, or None if it is out of the picture."""
        corners = transform_points(homography, rectangle_corners(half_u, half_v))
        left, top = np.maximum(corners.min(0) - 1, 0).astype(int)
        right, bottom = np.minimum(corners.max(0) + 2, self.camera.size_wh).astype(int)
        area_px = cv2.contourArea(corners.astype(np.float32))
        if right <= left or bottom <= top or area_px < 1:
            return None
        u, v = plane_grid(homography, range(left, right), range(top, bottom))
        pixel = float(np.sqrt(4 * half_u * half_v / area_px))
        return Patch((slice(top, bottom), slice(left, right)), u, v, pixel)

    def flat_patch(
        self, xy: Floats, z: float, angle: float, half_u: float, half_v: float
    ) -> Patch | None:
        """Return the patch for a horizontal rectangle, or None if it is out of the picture."""
        u_axis, v_axis = rotation_matrix(angle)
        homography = self.camera.plane_homography([*xy, z], [*u_axis, 0], [*v_axis, 0])
        return self.patch(homography, half_u, half_v)

    def blend(self, patch: Patch, rgb: Floats, alpha: Floats, owner: int = NO_OWNER) -> None:
        """Paint over a patch, and give `owner` the pixels that are more than half covered."""
        under = self.image_rgb[patch.region]
        mixed = mix(under.astype(np.float32), rgb, alpha)
        under[:] = np.clip(mixed + 0.5, 0, 255)
        self.owners[patch.region][alpha > 0.5] = owner

    def paint_walls(self, outline_xy: Floats, bottom: float, top: float, rgb: Floats) -> None:
        """Paint the sides of an upright convex solid."""
        rims = np.vstack([self.camera.project(outline_xy, z) for z in (bottom, top)])
        fill_hull(self.image_rgb, rims, rgb.tolist())
        fill_hull(self.owners, rims, [NO_OWNER])


class SceneObject(Protocol):
    """Something on or over the table. Objects are painted from the lowest up."""

    @property
    def heights(self) -> tuple[float, float]:
        """The z of its bottom and of its top."""

    def outlines(self) -> list[Floats]:
        """Return the convex shapes on the table that make up its footprint."""

    def paint_sides(self, canvas: Canvas) -> None: ...

    def paint_top(self, canvas: Canvas, owner: int) -> None: ...


def overlap_area(one: SceneObject, other: SceneObject) -> float:
    """Return the area that the first outlines of two objects share."""
    first, second = (item.outlines()[0].astype(np.float32) for item in (one, other))
    area, _ = cv2.intersectConvexConvex(first, second)
    return area


def plane_grid(homography: Floats, columns: range, rows: range) -> tuple[Floats, Floats]:
    """Return the u and the v on a plane that each of these pixels shows."""
    to_plane = np.linalg.inv(homography).astype(np.float32)
    x = np.arange(columns.start, columns.stop, dtype=np.float32) + 0.5
    y = np.arange(rows.start, rows.stop, dtype=np.float32)[:, None] + 0.5
    u, v, depth = (row[0] * x + (row[1] * y + row[2]) for row in to_plane)
    return u / depth, v / depth


def table_grid(camera: Camera) -> tuple[Floats, Floats]:
    """Return the x and the y on the table that each pixel of the picture shows."""
    width, height = camera.size_wh
    return plane_grid(camera.homography_at(0), range(width), range(height))


def fill_hull(image: Pixels, points_px: Floats, value: list[float]) -> None:
    """Fill the convex hull of the points, in place."""
    fixed_point = ((points_px - 0.5) * (1 << _SUBPIXEL_BITS)).astype(np.int32)
    cv2.fillConvexPoly(image, cv2.convexHull(fixed_point), value, cv2.LINE_AA, _SUBPIXEL_BITS)


def clip01(values: Floats) -> Floats:
    """Clip to the range 0 to 1, faster than `np.clip` does on small arrays."""
    clipped: Floats = np.minimum(np.maximum(values, 0), 1)
    return clipped


def mix(under: Floats, over: Floats, alpha: Floats) -> Floats:
    """Return the colours `over` laid on `under`, with an opacity for each pixel."""
    mixed: Floats = under + (over - under) * alpha[..., None]
    return mixed
