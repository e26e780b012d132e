"""A zone: one area of the frame, read only when it changes, and then until its readings agree."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from paigow.vision.arrays import Floats, Pixels
from paigow.vision.geometry.boxes import upright_corners
from paigow.vision.geometry.perspective import transform_points
from paigow.vision.scene import thresholds
from paigow.vision.scene.markers import Marker
from paigow.vision.scene.motion import change_mask, make_thumbnail
from paigow.vision.scene.occlusion import OcclusionMap
from paigow.vision.scene.read_schedule import ReadSchedule
from paigow.vision.scene.region_reader import RegionReader
from paigow.vision.sighting import Point, Sighting
from paigow.vision.sources.frames import Frame


class Zone:
    """Keeps the sightings of one seat's area up to date."""

    def __init__(self, reader: RegionReader, area_px: Floats) -> None:
        self._reader = reader
        self._area_px = area_px.astype(np.float32)
        self._occlusion = OcclusionMap()
        self._schedule = ReadSchedule()
        self._changed_px = area_px
        self._read_whole_s = -math.inf
        # As of the last read.
        self._sightings: list[Sighting] = []
        self._covered_px: list[Point] = []
        self._thumbnail: Pixels | None = None

    @property
    def tile_px(self) -> float:
        """How wide tiles are in this area."""
        return self._reader.tile_px

    def update(self, frame: Frame, markers: Sequence[Marker]) -> tuple[list[Sighting], list[Point]]:
        """Return the tiles whose centres lie in the area, and the places that are covered."""
        window_rgb, to_window = self._reader.crop(frame, self._area_px)
        if min(window_rgb.shape[:2]) < thresholds.THUMBNAIL_TILE_PX:
            return [], []
        thumbnail = make_thumbnail(window_rgb, self._reader.tile_px)
        change = change_mask(self._thumbnail, thumbnail, has_tiles=bool(self._sightings))
        is_in_focus = change is not None
        if change is not None and change.any():
            self._schedule.restart()
            self._changed_px = _bounds_in_frame(change, window_rgb, to_window)
        is_covered = bool(self._covered_px)
        is_due = self._schedule.is_due(frame.time_s, self._sightings, is_covered=is_covered)
        if is_in_focus and is_due:
            self._read(frame, thumbnail, markers)
        else:
            self._sightings = [tile.as_carried_over() for tile in self._sightings]
        return self._sightings, self._covered_px

    def _contains(self, point_px: Point) -> bool:
        return cv2.pointPolygonTest(self._area_px, point_px, False) >= 0

    def _read(self, frame: Frame, thumbnail: Pixels, markers: Sequence[Marker]) -> None:
        """Replace the sightings and the covered places with this frame's."""
        reads = self._schedule.reads
        is_settling = self._thumbnail is None or reads == 1
        region_px = self._choose_region(frame.time_s)
        tiles = self._reader.read(
            frame, region_px, markers, earlier_reads=reads, may_search=is_settling
        )
        in_area = tiles.filter(lambda tile: self._contains(tile.centre_px))
        in_area.log_doubts()

        self._occlusion.forget_under(markers)
        covered_px = self._occlusion.update(frame, tiles.kept, thumbnail, is_still=reads > 0)
        self._schedule.count_read(frame.time_s, self._sightings, in_area.kept)
        self._sightings = in_area.kept
        self._covered_px = list(filter(self._contains, covered_px))
        self._thumbnail = thumbnail

    def _choose_region(self, now_s: float) -> Floats:
        """Return a box about the tiles and the last change, and now and then the whole area."""
        if (
            self._schedule.reads == thresholds.WHOLE_AREA_READ
            or now_s - self._read_whole_s >= thresholds.WHOLE_AREA_EVERY_S
            or not self._reader.knows_width
        ):
            self._read_whole_s = now_s
            return self._area_px
        points_px = np.vstack([self._changed_px, *self._occlusion.places_px])
        bounds_px = [points_px.min(0), points_px.max(0)]
        return upright_corners(*np.clip(bounds_px, self._area_px.min(0), self._area_px.max(0)))


def _bounds_in_frame(change: Pixels, window_rgb: Pixels, to_window: Floats) -> Floats:
    """Return two opposite corners of what has changed in a window's thumbnail."""
    x, y, width, height = np.array(cv2.boundingRect(change)) * len(window_rgb) / len(change)
    return transform_points(np.linalg.inv(to_window), [(x, y), (x + width, y + height)])
