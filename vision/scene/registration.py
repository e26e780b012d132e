"""Finding how the whole picture has moved between two frames. Play moves only parts of it."""

from collections.abc import Iterator

import cv2
import numpy as np

from paigow.vision.arrays import Floats, Pixels
from paigow.vision.geometry.perspective import translation_matrix
from paigow.vision.scene import thresholds
from paigow.vision.scene.texture import Texture

_POLAR_WH = (320, 512)  # steps of the radius's logarithm, and of the angle
_POLAR_SKIPPED = 192  # the innermost steps, which hold only a few pixels between them
_MIN_MATCHES = 8  # twice as many as fix a homography


def find_move(before: Texture, after: Texture) -> Floats | None:
    """Return the homography from one texture to the other, or None where they do not show it."""
    in_place = before.shared_cells(after)
    if in_place.mean() >= thresholds.PLAINLY_STILL_RATIO:
        return np.eye(3)
    for move in _guess_moves(before, after):
        moved = before.warped(move).shared_cells(after)
        # A rail along a shift, or a pattern that repeats, fits either way and proves nothing.
        evidence = moved & ~in_place
        objections = in_place & ~moved
        outweighs = evidence.sum() > thresholds.MOVED_TO_STILL_RATIO * objections.sum()
        if outweighs and is_widespread(evidence):
            return move
    return np.eye(3) if is_widespread(in_place) else None


def is_widespread(cells: Pixels) -> bool:
    """Tell whether there are too many cells, too far apart, to be an arm or a stack of tiles."""
    if cells.mean() < thresholds.MIN_EVIDENCE_RATIO:
        return False
    hull = cv2.convexHull(np.argwhere(cells).astype(np.int32))
    return cv2.contourArea(hull) >= thresholds.MIN_SPREAD_RATIO * cells.size


def _guess_moves(before: Texture, after: Texture) -> Iterator[Floats]:
    """Yield moves that are worth checking, the quickest to find first."""
    width, height = before.size_wh
    mirror = np.array([[-1, 0, width - 1], [0, 1, 0], [0, 0, 1]], float)
    half_turn = np.array([[-1, 0, width - 1], [0, -1, height - 1], [0, 0, 1]], float)
    yield _find_shift(before, after)
    # A camera's own settings flip its picture exactly.
    yield from (half_turn, mirror, half_turn @ mirror)
    yield _find_turn_and_zoom(before, after)
    if (move := _match_features(before, after)) is not None:
        yield move
    if (move := _match_features(before, after.warped(mirror))) is not None:
        yield mirror @ move


def _find_shift(before: Texture, after: Texture) -> Floats:
    (x, y), _ = cv2.phaseCorrelate(before.detail, after.detail)
    return translation_matrix(x, y)


def _find_turn_and_zoom(before: Texture, after: Texture) -> Floats:
    """Return a turn and a zoom about the middle, which are shifts in log-polar coordinates."""
    width, height = before.size_wh
    centre_px = (width - 1) / 2, (height - 1) / 2
    radius_px = max(centre_px)
    flags = cv2.WARP_POLAR_LOG | cv2.WARP_FILL_OUTLIERS | cv2.INTER_LINEAR
    before_polar, after_polar = (
        cv2.warpPolar(texture.detail, _POLAR_WH, centre_px, radius_px, flags)[:, _POLAR_SKIPPED:]
        for texture in (before, after)
    )
    (outward, around), _ = cv2.phaseCorrelate(before_polar, after_polar)
    radius_steps, angle_steps = _POLAR_WH
    zoom = radius_px ** (outward / radius_steps)
    move = cv2.getRotationMatrix2D(centre_px, -360 * around / angle_steps, zoom)
    return np.vstack([move, (0, 0, 1)])


def _match_features(before: Texture, after: Texture) -> Floats | None:
    """Return the homography that most corners agree on, which may turn, zoom and tilt."""
    before_px, before_descriptors = before.features
    after_px, after_descriptors = after.features
    if min(len(before_px), len(after_px)) < _MIN_MATCHES:
        return None
    matcher = cv2.BFMatcher(cv2.NORM_HAMMING)
    matches = [
        best
        for best, second in matcher.knnMatch(before_descriptors, after_descriptors, k=2)
        if best.distance < thresholds.MATCH_DISTANCE_RATIO * second.distance
    ]
    if len(matches) < _MIN_MATCHES:
        return None
    homography: Floats | None
    homography, _ = cv2.findHomography(
        before_px[[match.queryIdx for match in matches]],
        after_px[[match.trainIdx for match in matches]],
        cv2.USAC_MAGSAC,
        thresholds.MAX_MATCH_MISFIT_PX,
    )
    return homography
