"""Telling near-duplicates. Two rounds at one table differ in a few pips, and are not alike."""

from collections.abc import Callable

import cv2
import numpy as np

from paigow.vision.arrays import Floats, Pixels

_SKETCH_PX, _CLOSE_LOOK_PX = 32, 640
_SKETCH_LEVELS, _CLOSE_LEVELS = 10, 26  # the most by which any spot may differ
_CLOSE_LOOKS = 3
_SAME_SCENE_CORRELATION = 0.95


def make_fingerprint(image_rgb: Pixels) -> bytes:
    small = cv2.resize(image_rgb, (_SKETCH_PX, _SKETCH_PX), interpolation=cv2.INTER_AREA)
    return cv2.cvtColor(small, cv2.COLOR_RGB2GRAY).tobytes()


def are_near_duplicates(one_rgb: Pixels, other_rgb: Pixels) -> bool:
    """Whatever their size, compression or exposure."""
    (height, width), (other_height, other_width) = one_rgb.shape[:2], other_rgb.shape[:2]
    if abs(width * other_height / (height * other_width) - 1) > 0.02:
        return False
    scale = min(_CLOSE_LOOK_PX, max(width, height), max(other_width, other_height))
    size_wh = [max(1, round(side * scale / max(width, height))) for side in (width, height)]
    one, other = (
        cv2.GaussianBlur(cv2.resize(each, size_wh, interpolation=cv2.INTER_AREA), (0, 0), 1.3)
        for each in (one_rgb, other_rgb)
    )
    gain = (sum(cv2.mean(one)) + 1) / (sum(cv2.mean(other)) + 1)
    difference = cv2.absdiff(one, cv2.convertScaleAbs(other, alpha=gain))
    return 0.7 < gain < 1.4 and bool(np.max(difference) <= _CLOSE_LEVELS)


class FingerprintIndex:
    """Those of many pictures, by their numbers."""

    def __init__(self) -> None:
        self.numbers: list[int] = []
        self._levels = np.zeros((0, _SKETCH_PX**2), np.float32)

    def extend(self, rows: list[tuple[int, bytes]]) -> None:
        if rows:
            self.numbers += [number for number, _ in rows]
            self._levels = np.vstack([self._levels, *(_levelled(sketch) for _, sketch in rows)])

    def find_duplicate(self, sketch: bytes, is_alike: Callable[[int], bool]) -> int | None:
        """`is_alike` takes a close look at one picture."""
        own = _levelled(sketch)
        near = (
            at for at in self._nearest(own) if abs(self._levels[at] - own).max() <= _SKETCH_LEVELS
        )
        return next(filter(is_alike, (self.numbers[at] for at in near)), None)

    def find_same_scene(self, sketch: bytes) -> int | None:
        own = _levelled(sketch)
        for at in self._nearest(own):
            other = self._levels[at]
            if own @ other > _SAME_SCENE_CORRELATION * np.sqrt((own @ own) * (other @ other)):
                return self.numbers[at]
        return None

    def _nearest(self, own: Floats) -> list[int]:
        distances = np.einsum("ij,ij->i", self._levels, self._levels) - 2 * self._levels @ own
        return list(map(int, np.argsort(distances)[:_CLOSE_LOOKS]))


def _levelled(sketch: bytes) -> Floats:
    levels = np.frombuffer(sketch, np.uint8).astype(np.float32)
    levelled: Floats = (levels - levels.mean()) * (100 / max(levels.mean(), 40))
    return levelled
