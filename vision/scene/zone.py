"""One part of the picture, read only when it changes, and until its readings agree."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from paigow.vision.arrays import Floats, Pixels
from paigow.vision.detect.reader import Reader, sure_faces, typical_width
from paigow.vision.geometry.boxes import OUTSIDE_GREY
from paigow.vision.geometry.perspective import transform_points, translation_matrix
from paigow.vision.scene.motion import THUMBNAIL_TILE_PX, change_mask, make_thumbnail
from paigow.vision.scene.occlusion import OcclusionMap
from paigow.vision.sighting import Point, Sighting
from paigow.vision.sources.frames import Frame

_MARGIN_WIDTHS = 1.8  # so that a tile whose centre is just inside is seen whole
_LARGEST_CROP_PX = 4096
# Each read of a resting zone is at another scale, so that votes do not share one misplaced box.
_SCALES = (1.0, 0.9, 1.1, 0.82, 0.95, 1.2, 0.86, 1.05)
_AGREEING_READS, _MOST_READS = 5, 16  # a track needs five votes to outweigh one misread
_WHOLE_READ = 3  # this read of a resting zone takes in all of it
_REST_S, _DOUBTFUL_REST_S, _LONG_REST_S = 3.0, 0.5, 10.0
_EMPTY_GAP_S = 0.3  # between reads of an empty area, where change is mostly a passing arm
_SEARCH_EVERY_S, _SEARCH_AGAIN_S = 1.0, 60.0


@dataclass(slots=True)
class TileScale:
    """How wide tiles are. Zones share it until each has seen its own."""

    tile_px: float
    known: bool = False


class Zone:
    def __init__(
        self, reader: Reader, area_px: Floats, to_plane: Floats | None, scale: TileScale
    ) -> None:
        self._reader, self._area_px, self._to_plane = reader, area_px.astype(np.float32), to_plane
        self._scale, self._own_px = scale, 0.0
        self._sightings: list[Sighting] = []
        self._cover = OcclusionMap()
        self._covered_px: list[Point] = []
        self._read_thumbnail: Pixels | None = None
        self._reads = self._agreeing = 0  # since the last change
        self._stirred_px = area_px
        self._read_s = self._whole_s = self._searched_s = -math.inf

    def update(self, frame: Frame) -> tuple[list[Sighting], list[Point]]:
        """The tiles whose centres lie in the area, and the places that are covered."""
        window, to_window = self._cut(frame, self._area_px, None)
        if min(window.shape[:2]) < THUMBNAIL_TILE_PX:
            return [], []
        thumbnail = make_thumbnail(window, self._tile_px)
        change = change_mask(self._read_thumbnail, thumbnail, has_tiles=bool(self._sightings))
        if change is not None and change.any():
            self._reads = self._agreeing = 0
            x, y, width, height = np.array(cv2.boundingRect(change)) * len(window) / len(change)
            self._stirred_px = transform_points(
                np.linalg.inv(to_window), [(x, y), (x + width, y + height)]
            )
        if change is None or not self._is_due(frame.time_s):
            self._sightings = [replace(s, fresh=False) if s.fresh else s for s in self._sightings]
            return self._sightings, self._covered_px
        crop_rgb, to_crop = self._cut(frame, self._worth_reading(frame.time_s), self._to_plane)
        back, before = np.linalg.inv(to_crop), sorted(seen.face_name for seen in self._sightings)
        self._sightings = [
            replace(
                seen, corners_px=tuple(map(tuple, transform_points(back, seen.corners_px).tolist()))
            )
            for seen in self._read(crop_rgb, frame.time_s)
        ]
        covered = self._cover.update(frame, self._sightings, thumbnail, is_still=self._reads > 0)
        self._covered_px = list(filter(self._holds, covered))
        self._sightings = [seen for seen in self._sightings if self._holds(seen.centre_px)]
        self._read_thumbnail, self._read_s = thumbnail, frame.time_s
        self._reads += 1
        same = before == sorted(seen.face_name for seen in self._sightings)
        self._agreeing = (self._agreeing * same + 1) * all(seen.sure for seen in self._sightings)
        return self._sightings, self._covered_px

    @property
    def _tile_px(self) -> float:
        return self._own_px or self._scale.tile_px

    def _holds(self, point_px: Point) -> bool:
        return cv2.pointPolygonTest(self._area_px, point_px, False) >= 0

    def _worth_reading(self, now_s: float) -> Floats:
        """A box about the tiles and the last change, and now and then the whole area."""
        settled = self._reads == _WHOLE_READ
        if settled or now_s - self._whole_s >= _REST_S or not self._scale.known:
            self._whole_s = now_s
            return self._area_px
        points = np.vstack([self._stirred_px, *self._cover.places_px])
        bounds = self._area_px.min(0), self._area_px.max(0)
        (left, top), (right, bottom) = np.clip([points.min(0), points.max(0)], *bounds)
        return np.array([(left, top), (right, top), (right, bottom), (left, bottom)])

    def _cut(self, frame: Frame, area_px: Floats, to_plane: Floats | None) -> tuple[Pixels, Floats]:
        """The area with a margin, and the homography to that from the frame."""
        area_px = area_px if to_plane is None else transform_points(to_plane, area_px)
        # In steps, or each new estimate of the width would resize the window and count as change.
        margin = 16 * math.ceil(_MARGIN_WIDTHS * self._tile_px / 16)
        start, end = (area_px.min(0) - margin).astype(int), (area_px.max(0) + margin).astype(int)
        if to_plane is None:
            left, top = np.clip(start, 0, np.array(frame.size_wh) - 1)
            right, bottom = np.maximum(end, (left + 1, top + 1))
            return frame.image_rgb[top:bottom, left:right], translation_matrix(-left, -top)
        to_crop = translation_matrix(*-start) @ to_plane
        size_wh, grey = np.clip(end - start, 1, _LARGEST_CROP_PX).tolist(), (OUTSIDE_GREY,) * 3
        return cv2.warpPerspective(frame.image_rgb, to_crop, size_wh, borderValue=grey), to_crop

    def _is_due(self, now_s: float) -> bool:
        faces = any(seen.face for seen in self._sightings)
        wanted = _AGREEING_READS if faces else 2
        if self._agreeing >= wanted and not self._covered_px:
            return now_s - self._read_s >= (_LONG_REST_S if self._agreeing > wanted else _REST_S)
        if not self._sightings and not self._covered_px and now_s - self._read_s < _EMPTY_GAP_S:
            return False
        most = _MOST_READS if faces else _WHOLE_READ + 1
        return self._reads < most or now_s - self._read_s >= _DOUBTFUL_REST_S

    def _read(self, crop_rgb: Pixels, now_s: float) -> list[Sighting]:
        tile_px = self._tile_px * _SCALES[self._reads % len(_SCALES)]
        # While things move, a doubtful tile is not worth a second look.
        sightings = self._reader.read_at(crop_rgb, tile_px, refine=self._reads > 0)
        wait_s = _SEARCH_AGAIN_S if self._scale.known else _SEARCH_EVERY_S
        first_look = self._read_thumbnail is None
        settling = first_look or self._reads == 1
        if settling and not sure_faces(sightings) and now_s - self._searched_s >= wait_s:
            self._searched_s = now_s
            if len(sure_faces(found := self._reader.read(crop_rgb))) >= 2:
                sightings = found
        if len(sure_faces(sightings)) >= 2:
            width_px = typical_width(sightings)
            if not self._own_px or not 0.87 < width_px / self._own_px < 1.15:
                self._own_px = width_px
            if not self._scale.known or not 0.7 < width_px / self._scale.tile_px < 1.4:
                self._scale.tile_px, self._scale.known = width_px, True
        return sightings
