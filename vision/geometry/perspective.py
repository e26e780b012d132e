"""Undoing a camera's tilt, from the corners of a rectangle on the table."""

import cv2
import numpy as np
from numpy.typing import ArrayLike

from paigow.vision.arrays import Floats

_UNIT_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)
# In frame widths. The usual value stands in where the corners do not reveal the lens.
_USUAL_FOCAL, _FOCAL_RANGE = 1.0, (0.5, 4.0)


def transform_points(homography: Floats, points: ArrayLike) -> Floats:
    flat = np.asarray(points, float).reshape(-1, 2) @ homography[:, :2].T + homography[:, 2]
    result: Floats = flat[:, :2] / flat[:, 2:]
    return result


def translation_matrix(x: float, y: float) -> Floats:
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1]], float)


def top_down_homography(corners_px: Floats, size_wh: tuple[int, int]) -> Floats:
    """The homography to a view from straight above, in which the rectangle keeps its area."""
    corners = corners_px.astype(np.float32)
    area = cv2.contourArea(corners, oriented=True)
    if area < 0:
        corners = corners[::-1].copy()  # or the view would be mirrored
    from_square = cv2.getPerspectiveTransform(_UNIT_SQUARE, corners)
    first, second = (translation_matrix(-size_wh[0] / 2, -size_wh[1] / 2) @ from_square).T[:2]
    # The two sides meet at a right angle on the table, which fixes the focal length.
    squared = -(first[:2] @ second[:2]) / (first[2] * second[2] or np.inf) / size_wh[0] ** 2
    plausible = _FOCAL_RANGE[0] ** 2 < squared < _FOCAL_RANGE[1] ** 2
    lens = np.array([1, 1, (np.sqrt(squared) if plausible else _USUAL_FOCAL) * size_wh[0]])
    aspect = np.linalg.norm(first * lens) / np.linalg.norm(second * lens)
    sides = np.sqrt(abs(area) * np.array([aspect, 1 / aspect]))
    homography: Floats = np.diag([*sides, 1]) @ np.linalg.inv(from_square)
    return homography
