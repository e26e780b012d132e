"""Reading a run of frames: rest while nothing moves, and remember how wide tiles are."""

import math

import cv2
import numpy as np

from paigow.vision.arrays import Pixels
from paigow.vision.frames import Frame
from paigow.vision.reader import Reader, sure_faces, typical_width
from paigow.vision.sighting import Sighting, View

_THUMBNAIL_PX = 480
_CHANGED_LEVELS = 16
_READS_AFTER_CHANGE = 3  # so that tracks gather votes before the rest begins
_LONGEST_REST_S = 2.0
_SEARCH_EVERY_S = 3.0


class Watcher:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._thumbnail: Pixels | None = None
        self._sightings: tuple[Sighting, ...] = ()
        self._reads_due = 0
        self._read_s = self._searched_s = -math.inf
        self._tile_px: float | None = None

    def look(self, frame: Frame) -> View:
        thumbnail = _thumbnail(frame)
        if self._differs_from_last_read(thumbnail):
            self._reads_due = _READS_AFTER_CHANGE
        fresh = self._reads_due > 0 or frame.time_s - self._read_s >= _LONGEST_REST_S
        if fresh:
            self._sightings = tuple(self._read(frame))
            self._thumbnail, self._read_s = thumbnail, frame.time_s
            self._reads_due -= 1
        return View(frame.time_s, frame.size_wh, self._sightings, fresh)

    def _differs_from_last_read(self, thumbnail: Pixels) -> bool:
        if self._thumbnail is None or self._thumbnail.shape != thumbnail.shape:
            return True
        return bool(np.max(cv2.absdiff(thumbnail, self._thumbnail)) > _CHANGED_LEVELS)

    def _read(self, frame: Frame) -> list[Sighting]:
        sightings = self._reader.read_at(frame.image_rgb, self._tile_px) if self._tile_px else []
        search_due = self._tile_px is None or frame.time_s - self._searched_s >= _SEARCH_EVERY_S
        if search_due and not sure_faces(sightings):
            sightings = self._reader.read(frame.image_rgb)
            self._searched_s = frame.time_s
        if sure_faces(sightings):
            self._tile_px = typical_width(sightings)
        elif self._tile_px is None:
            # Backs give the width too. Failing those, suppose that the picture spans a table.
            backs = [sighting for sighting in sightings if sighting.sure]
            self._tile_px = typical_width(backs) if backs else max(20, max(frame.size_wh) / 50)
        return sightings


def _thumbnail(frame: Frame) -> Pixels:
    shrink = math.ceil(max(frame.size_wh) / _THUMBNAIL_PX)
    size_wh = max(1, frame.size_wh[0] // shrink), max(1, frame.size_wh[1] // shrink)
    return cv2.blur(cv2.resize(frame.image_rgb, size_wh, interpolation=cv2.INTER_AREA), (2, 2))
