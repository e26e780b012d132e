"""A zone: one area of the frame, read only when it changes, and then until its readings agree."""

import math
from dataclasses import dataclass, replace
from functools import partial

import cv2
import numpy as np

from paigow.vision.arrays import Floats, Pixels
from paigow.vision.detect.detections import Detections
from paigow.vision.detect.reader import Reader, sure_faces, typical_width
from paigow.vision.geometry.boxes import OUTSIDE_GREY
from paigow.vision.geometry.perspective import transform_points, translation_matrix
from paigow.vision.scene import thresholds
from paigow.vision.scene.motion import change_mask, make_thumbnail
from paigow.vision.scene.occlusion import OcclusionMap
from paigow.vision.sighting import Point, Sighting
from paigow.vision.sources.frames import Frame

_MAX_CROP_PX = 4096
# Or each new estimate of the tiles' width would resize the window, and count as change.
_MARGIN_STEP_PX = 16


@dataclass(slots=True)
class TileScale:
    """How wide tiles are. Zones share it until each has seen its own."""

    tile_px: float
    known: bool = False  # until then it is a guess


class Zone:
    """Keeps the sightings of one seat's area up to date."""

    def __init__(
        self, reader: Reader, area_px: Floats, to_top_down: Floats | None, scale: TileScale
    ) -> None:
        self._reader = reader
        self._area_px = area_px.astype(np.float32)
        self._to_top_down = to_top_down
        self._shared_scale = scale
        self._own_tile_px = 0.0
        self._occlusion = OcclusionMap()
        # As of the last read.
        self._sightings: list[Sighting] = []
        self._covered_px: list[Point] = []
        self._thumbnail: Pixels | None = None
        # Since the last change.
        self._changed_px = area_px
        self._reads = 0
        self._agreeing_reads = 0
        # When each was last done.
        self._read_s = -math.inf
        self._read_whole_s = -math.inf
        self._searched_s = -math.inf

    def update(self, frame: Frame) -> tuple[list[Sighting], list[Point]]:
        """Return the tiles whose centres lie in the area, and the places that are covered."""
        window_rgb, to_window = self._crop(frame, self._area_px, to_top_down=None)
        if min(window_rgb.shape[:2]) < thresholds.THUMBNAIL_TILE_PX:
            return [], []
        thumbnail = make_thumbnail(window_rgb, self._tile_px)
        change = change_mask(self._thumbnail, thumbnail, has_tiles=bool(self._sightings))
        is_in_focus = change is not None
        if change is not None and change.any():
            self._reads = self._agreeing_reads = 0
            self._changed_px = _bounds_in_frame(change, window_rgb, to_window)
        if is_in_focus and self._is_due(frame.time_s):
            self._read(frame, thumbnail)
        else:
            self._sightings = [
                replace(tile, fresh=False) if tile.fresh else tile for tile in self._sightings
            ]
        return self._sightings, self._covered_px

    @property
    def _tile_px(self) -> float:
        return self._own_tile_px or self._shared_scale.tile_px

    def _contains(self, point_px: Point) -> bool:
        return cv2.pointPolygonTest(self._area_px, point_px, False) >= 0

    def _is_due(self, now_s: float) -> bool:
        """Tell whether to read now: at once after a change, and seldom once the reads agree."""
        if any(tile.face for tile in self._sightings):
            wanted_reads = thresholds.AGREEING_FACE_READS
            max_reads = thresholds.MAX_FACE_READS
        else:
            wanted_reads = thresholds.AGREEING_FACELESS_READS
            max_reads = thresholds.MAX_FACELESS_READS
        waited_s = now_s - self._read_s
        if not self._covered_px:
            if self._agreeing_reads > wanted_reads:
                return waited_s >= thresholds.CONFIRMED_REREAD_S
            if self._agreeing_reads == wanted_reads:
                return waited_s >= thresholds.SETTLED_REREAD_S
            if not self._sightings and waited_s < thresholds.EMPTY_REREAD_S:
                return False
        return self._reads < max_reads or waited_s >= thresholds.DOUBTFUL_REREAD_S

    def _read(self, frame: Frame, thumbnail: Pixels) -> None:
        """Replace the sightings and the covered places with this frame's."""
        region_px = self._choose_region(frame.time_s)
        crop_rgb, to_crop = self._crop(frame, region_px, self._to_top_down)
        in_crop = self._detect(crop_rgb, frame.time_s)
        self._learn_width(in_crop.kept)
        in_frame = in_crop.map(partial(_transform, np.linalg.inv(to_crop)))
        in_area = in_frame.filter(lambda tile: self._contains(tile.centre_px))
        in_area.log_doubts()

        is_still = self._reads > 0
        covered_px = self._occlusion.update(frame, in_frame.kept, thumbnail, is_still=is_still)
        self._count_read(in_area.kept)
        self._sightings = in_area.kept
        self._covered_px = list(filter(self._contains, covered_px))
        self._thumbnail = thumbnail
        self._read_s = frame.time_s

    def _count_read(self, tiles: list[Sighting]) -> None:
        """Count a new read, and how many in a row have been all sure and of the same faces."""
        self._reads += 1
        if not all(tile.sure for tile in tiles):
            self._agreeing_reads = 0
        elif _face_names(tiles) == _face_names(self._sightings):
            self._agreeing_reads += 1
        else:
            self._agreeing_reads = 1

    def _choose_region(self, now_s: float) -> Floats:
        """Return a box about the tiles and the last change, and now and then the whole area."""
        if (
            self._reads == thresholds.WHOLE_AREA_READ
            or now_s - self._read_whole_s >= thresholds.WHOLE_AREA_EVERY_S
            or not self._shared_scale.known
        ):
            self._read_whole_s = now_s
            return self._area_px
        points_px = np.vstack([self._changed_px, *self._occlusion.places_px])
        bounds_px = [points_px.min(0), points_px.max(0)]
        (left, top), (right, bottom) = np.clip(
            bounds_px, self._area_px.min(0), self._area_px.max(0)
        )
        return np.array([(left, top), (right, top), (right, bottom), (left, bottom)])

    def _crop(
        self, frame: Frame, region_px: Floats, to_top_down: Floats | None
    ) -> tuple[Pixels, Floats]:
        """Return the region with a margin, and the homography to that crop from the frame."""
        if to_top_down is not None:
            region_px = transform_points(to_top_down, region_px)
        margin_steps = math.ceil(thresholds.ZONE_MARGIN_WIDTHS * self._tile_px / _MARGIN_STEP_PX)
        margin_px = _MARGIN_STEP_PX * margin_steps
        start = (region_px.min(0) - margin_px).astype(int)
        end = (region_px.max(0) + margin_px).astype(int)
        if to_top_down is None:
            left, top = np.clip(start, 0, np.array(frame.size_wh) - 1)
            right, bottom = np.maximum(end, (left + 1, top + 1))
            return frame.image_rgb[top:bottom, left:right], translation_matrix(-left, -top)
        left, top = start
        to_crop = translation_matrix(-left, -top) @ to_top_down
        size_wh = np.clip(end - start, 1, _MAX_CROP_PX).tolist()
        grey_rgb = (OUTSIDE_GREY,) * 3
        return cv2.warpPerspective(frame.image_rgb, to_crop, size_wh, borderValue=grey_rgb), to_crop

    def _detect(self, crop_rgb: Pixels, now_s: float) -> Detections[Sighting]:
        """Read at the expected width, and if no face is then sure, perhaps search for another."""
        scale = thresholds.ZONE_SCALES[self._reads % len(thresholds.ZONE_SCALES)]
        # While things move, a doubtful tile is not worth refining.
        tiles = self._reader.detect_at(crop_rgb, self._tile_px * scale, refine=self._reads > 0)
        if not sure_faces(tiles.kept) and self._may_search(now_s):
            self._searched_s = now_s
            searched = self._reader.detect(crop_rgb)
            if len(sure_faces(searched.kept)) >= thresholds.MIN_FACES_FOR_WIDTH:
                return searched
        return tiles

    def _may_search(self, now_s: float) -> bool:
        """Allow a search now and then, on the very first read or the first one at rest."""
        is_settling = self._thumbnail is None or self._reads == 1
        is_known = self._shared_scale.known
        wait_s = thresholds.SEARCH_AGAIN_S if is_known else thresholds.SEARCH_EVERY_S
        return is_settling and now_s - self._searched_s >= wait_s

    def _learn_width(self, tiles: list[Sighting]) -> None:
        """Take these tiles' width as the zone's, and as the shared one, where that is far off."""
        if len(sure_faces(tiles)) < thresholds.MIN_FACES_FOR_WIDTH:
            return
        width_px = typical_width(tiles)
        if not _is_near(width_px, self._own_tile_px, thresholds.OWN_WIDTH_RATIOS):
            self._own_tile_px = width_px
        shared = self._shared_scale
        if not (
            shared.known and _is_near(width_px, shared.tile_px, thresholds.SHARED_WIDTH_RATIOS)
        ):
            shared.tile_px = width_px
            shared.known = True


def _bounds_in_frame(change: Pixels, window_rgb: Pixels, to_window: Floats) -> Floats:
    """Return two opposite corners of what has changed in a window's thumbnail."""
    x, y, width, height = np.array(cv2.boundingRect(change)) * len(window_rgb) / len(change)
    return transform_points(np.linalg.inv(to_window), [(x, y), (x + width, y + height)])


def _transform(homography: Floats, tile: Sighting) -> Sighting:
    corners_px = transform_points(homography, tile.corners_px).tolist()
    return replace(tile, corners_px=tuple((x, y) for x, y in corners_px))


def _face_names(tiles: list[Sighting]) -> list[str]:
    return sorted(tile.face_name for tile in tiles)


def _is_near(width_px: float, expected_px: float, ratios: tuple[float, float]) -> bool:
    lowest, highest = ratios
    return expected_px > 0 and lowest < width_px / expected_px < highest
