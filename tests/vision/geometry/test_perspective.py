"""Undoing a camera's tilt."""

import numpy as np
import pytest

from paigow.datasets.render.camera import aim_camera, rectangle_corners
from paigow.vision.geometry.perspective import top_down_homography, transform_points


@pytest.mark.parametrize("azimuth", [0.0, 0.7, 1.57, 4.0])
@pytest.mark.parametrize("order", [1, -1])
def test_a_rectangles_corners_undo_the_tilt_without_mirroring(azimuth, order):
    camera = aim_camera((1920, 1080), 30, 70, np.radians(40), azimuth)
    to_plane = top_down_homography(camera.project(rectangle_corners(20, 12))[::order], (1920, 1080))

    a, b, _, d = transform_points(
        to_plane, camera.project(rectangle_corners(1, 1) + np.array([15, -8]))
    )

    across, along = b - a, d - a
    assert np.linalg.norm(across) == pytest.approx(np.linalg.norm(along), rel=0.06)
    assert across @ along == pytest.approx(0, abs=1)
    assert across[0] * along[1] - across[1] * along[0] > 0
