"""A pinhole camera over the table."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike

from paigow.vision.arrays import Floats
from paigow.vision.geometry.perspective import transform_points


@dataclass(frozen=True, slots=True)
class Camera:
    size_wh: tuple[int, int]
    tile_px: float  # a tile's width at the centre of the picture, before foreshortening
    position: Floats
    matrix: Floats  # 3 x 4, to pixels whose centres lie at 0.5, 1.5, ...

    def project(self, points_xy: ArrayLike, z: float = 0.0) -> Floats:
        return transform_points(self.homography_at(z), points_xy)

    def to_table(self, points_px: ArrayLike) -> Floats:
        return transform_points(np.linalg.inv(self.homography_at(0.0)), points_px)

    def homography_at(self, z: float) -> Floats:
        """The homography from the horizontal plane at height `z` to pixels."""
        homography = self.matrix[:, [0, 1, 3]]
        homography[:, 2] += self.matrix[:, 2] * z
        return homography

    def plane_homography(self, origin: ArrayLike, u_axis: ArrayLike, v_axis: ArrayLike) -> Floats:
        """The homography from any plane's own (u, v) to pixels."""
        homography: Floats = self.matrix[:, :3] @ np.array([u_axis, v_axis, origin]).T
        homography[:, 2] += self.matrix[:, 3]
        return homography


def aim_camera(
    size_wh: tuple[int, int], tile_px: float, distance: float, tilt: float, azimuth: float
) -> Camera:
    """A camera that looks at the origin, leaning `tilt` radians toward `azimuth`."""
    turn, _ = cv2.Rodrigues(np.array([-np.sin(azimuth), np.cos(azimuth), 0.0]) * tilt)
    right, down, up = np.asarray(turn, float).T
    position = up * distance
    focal = tile_px * distance
    lens = np.array([[focal, 0, size_wh[0] / 2], [0, focal, size_wh[1] / 2], [0, 0, 1]])
    view = np.array([right, down, -up])
    return Camera(size_wh, tile_px, position, lens @ np.column_stack([view, -view @ position]))


def rotation_matrix(angle: float) -> Floats:
    """Multiply row vectors by this to turn them by `angle` radians."""
    cos, sin = np.cos(angle), np.sin(angle)
    return np.array([[cos, sin], [-sin, cos]])


def rectangle_corners(half_u: float, half_v: float) -> Floats:
    """Corners about the origin, starting with an edge along u."""
    return np.array([[-half_u, -half_v], [half_u, -half_v], [half_u, half_v], [-half_u, half_v]])
