"""Do two small pictures of a betting spot show the same chips?"""

import math
from typing import Literal

import cv2
import numpy as np

from paigow.vision.arrays import Pixels
from paigow.vision.geometry.perspective import translation_matrix

_CHANGED_LEVELS, _JOINED_LEVELS, _CLIPPED_LEVEL = 12, 6, 235
_TOUCHED_LEVELS = 28
_LEAST_CHANGED_PX = 12
_MOST_GAIN, _LOOSE_GAIN = 1.3, 0.1
_TREMBLE_PX = 2.0
_SMEAR, _DETAIL_WEIGHT = 0.12, 2.0
_COARSE_PX, _COARSE_LEVELS, _BLURRED_DETAIL = 5.0, 14, 0.75
_DEFOCUS_PX, _UNEXPLAINED = (0.6, 0.9, 1.3), 0.7
_NEIGHBOURS, _NEAR = np.ones((3, 3), np.uint8), np.ones((9, 9), np.uint8)


def has_moved(before: Pixels, after: Pixels) -> bool:
    if cv2.norm(before, after, cv2.NORM_INF) <= _CHANGED_LEVELS:
        return False
    before, after, flicker = _levelled(before, after)
    changed = _difference(before, after, flicker) > _CHANGED_LEVELS
    return flicker > math.log(_MOST_GAIN) or bool(changed.sum() >= _LEAST_CHANGED_PX)


def compare_spot(
    before: Pixels, after: Pixels, inside: Pixels
) -> Literal["same", "changed", "unclear"]:
    """`inside` masks the spot. A change that reaches the picture's edge is an arm or its shadow."""
    before, after, flicker = _levelled(before, after)
    if flicker > math.log(_MOST_GAIN):
        return "unclear"
    after = _steadied(after, before, inside)
    difference = _difference(before, after, flicker)
    changed = (difference > _CHANGED_LEVELS) & (inside > 0)
    if changed.sum() < _LEAST_CHANGED_PX:
        return "same"
    joined = cv2.dilate((difference > _JOINED_LEVELS).astype(np.uint8), _NEIGHBOURS)
    islands = np.asarray(cv2.connectedComponents(joined)[1])
    shore = np.concatenate([islands[0], islands[-1], islands[:, 0], islands[:, -1]])
    is_covered = np.isin(islands[changed], shore).sum() >= _LEAST_CHANGED_PX
    return "unclear" if is_covered or _is_refocused(before, after, inside) else "changed"


def differs_coarsely(before: Pixels, after: Pixels) -> bool:
    before, after, flicker = _levelled(before, after)
    coarse = [cv2.resize(each, (8, 8), interpolation=cv2.INTER_AREA) for each in (before, after)]
    gap = cv2.norm(coarse[0][2:6, 2:6], coarse[1][2:6, 2:6], cv2.NORM_INF)
    return flicker > math.log(_MOST_GAIN) or gap > _TOUCHED_LEVELS


def _levelled(before: Pixels, after: Pixels) -> tuple[Pixels, Pixels, float]:
    """As in one light, and by how much that differed. The darker is raised, so both clip alike."""
    one, other = (cv2.blur(each, (5, 5))[2::5, 2::5].ravel() + 1.0 for each in (before, after))
    # A median, which chips do not sway, of the brighter half of what has not clipped.
    levels = np.maximum(one, other) * (np.maximum(one, other) < _CLIPPED_LEVEL)
    gain = float(np.median((one / other)[levels >= np.median(levels)]))
    return (
        cv2.convertScaleAbs(before, alpha=max(1 / gain, 1)),
        cv2.convertScaleAbs(after, alpha=max(gain, 1)),
        abs(math.log(gain)),
    )


def _steadied(after: Pixels, before: Pixels, inside: Pixels) -> Pixels:
    """Moved back, if the camera has only trembled."""
    one, other = (each.sum(2, dtype=np.float32) for each in (before, after))
    size_wh = one.shape[::-1]
    (x, y), _ = cv2.phaseCorrelate(one, other, cv2.createHanningWindow(size_wh, cv2.CV_32F))
    if not math.hypot(x, y) < _TREMBLE_PX:
        return after
    moved = cv2.warpAffine(
        after, translation_matrix(-x, -y)[:2], size_wh, borderMode=cv2.BORDER_REPLICATE
    )

    def fits(part: Pixels, most: float) -> bool:
        misfits = [cv2.norm(each, before, cv2.NORM_L2, part) for each in (moved, after)]
        return misfits[0] <= most * misfits[1]

    # If the cloth around the spot fits worse for it, then it was the chips that moved.
    return moved if fits(inside, 0.8) and fits(1 - inside, 1.1) else after


def _is_refocused(before: Pixels, after: Pixels, inside: Pixels) -> bool:
    """The same in the large, but one has far less detail, or is nearly the other blurred."""
    coarse = [cv2.GaussianBlur(each, (0, 0), _COARSE_PX) for each in (before, after)]
    if cv2.norm(coarse[0], coarse[1], cv2.NORM_INF, inside) > _COARSE_LEVELS:
        return False
    details = [cv2.norm(e, cv2.blur(e, (3, 3)), cv2.NORM_L2, inside) for e in (before, after)]
    sharp, soft = (before, after) if details[0] > details[1] else (after, before)
    blurred = (cv2.GaussianBlur(sharp, (0, 0), sigma) for sigma in _DEFOCUS_PX)
    misfit = min(cv2.norm(each, soft, cv2.NORM_L2, inside) for each in blurred)
    is_explained = misfit < _UNEXPLAINED * cv2.norm(sharp, soft, cv2.NORM_L2, inside)
    return is_explained or min(details) < _BLURRED_DETAIL * max(details)


def _difference(one: Pixels, other: Pixels, flicker: float) -> Pixels:
    """In colour, or in fine detail, which is all that tells a chip from one like it beneath."""
    loose = cv2.convertScaleAbs(np.maximum(one, other), alpha=_LOOSE_GAIN)
    colour = np.maximum.reduce(cv2.split(cv2.subtract(cv2.absdiff(one, other), loose)))
    first, second = (cv2.cvtColor(each, cv2.COLOR_RGB2GRAY) for each in (one, other))
    gap = first.astype(np.float32) - second
    detail = cv2.convertScaleAbs(gap - cv2.blur(gap, (7, 7)), alpha=_DETAIL_WEIGHT)
    # Compression smears a bright edge into what lies near it, and clipping bends it.
    contrast = cv2.morphologyEx(np.maximum(first, second), cv2.MORPH_GRADIENT, _NEAR)
    return cv2.addWeighted(np.maximum(colour, detail), 1, contrast, -_SMEAR - flicker / 2, 0)
