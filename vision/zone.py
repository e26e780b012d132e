"""One part of the picture, read only when it changes, and told covered from cleared."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from paigow.vision.arrays import Floats, Pixels
from paigow.vision.boxes import OUTSIDE_GREY, Box
from paigow.vision.frames import Frame
from paigow.vision.plane import mapped, shift
from paigow.vision.reader import Reader, sure_faces, typical_width
from paigow.vision.sighting import Point, Sighting

_MARGIN_WIDTHS = 1.8  # so that a tile whose centre is just inside is seen whole
_LARGEST_CROP_PX = 4096
_THUMBNAIL_TILE_PX = 7
_CHANGED_LEVELS = 16
_BLURRED_DETAIL = 0.75  # of the detail when the tiles were last read
# Each read of a resting zone is at another scale, so that votes do not share one misplaced box.
_SCALES = (1.0, 0.9, 1.1, 0.82, 0.95, 1.2, 0.86, 1.05)
_AGREEING_READS, _MOST_READS = 5, 16  # a track needs five votes to outweigh one misread
_WHOLE_READ = 3  # this read of a resting zone takes in all of it
_REST_S, _DOUBTFUL_REST_S = 3.0, 0.5
_SEARCH_EVERY_S, _SEARCH_AGAIN_S = 1.0, 60.0
_LONGEST_COVER_S = 30.0
_BARE_GAIN, _BARE_TINT = (0.5, 1.7), 0.16  # shadow and glare change the light, but not its colour


@dataclass(slots=True)
class Scale:
    """How wide tiles are. Zones share it until each has seen its own."""

    tile_px: float
    known: bool = False


class Zone:
    def __init__(
        self, reader: Reader, area_px: Floats, to_plane: Floats | None, scale: Scale
    ) -> None:
        self._reader, self._area_px, self._to_plane = reader, area_px.astype(np.float32), to_plane
        self._scale, self._own_px = scale, 0.0
        self._sightings: list[Sighting] = []
        self._places: list[tuple[Sighting, float]] = []  # where tiles were seen, and when last
        self._covered_px: list[Point] = []
        self._surface_rgb: Floats | None = None
        self._read_thumbnail: Pixels | None = None
        self._reads = self._agreeing = 0  # since the last change
        self._stirred_px = area_px
        self._read_s = self._whole_s = self._searched_s = -math.inf

    def look(self, frame: Frame) -> tuple[list[Sighting], list[Point]]:
        """The tiles whose centres lie in the area, and the places that are covered."""
        window, to_window = self._cut(frame, self._area_px, None)
        if min(window.shape[:2]) < _THUMBNAIL_TILE_PX:
            return [], []
        thumbnail = self._thumbnail(window)
        change = self._change(thumbnail)
        if change is not None and change.any():
            self._reads = self._agreeing = 0
            x, y, width, height = np.array(cv2.boundingRect(change)) * len(window) / len(change)
            self._stirred_px = mapped(np.linalg.inv(to_window), [(x, y), (x + width, y + height)])
        if change is None or not self._is_due(frame.time_s):
            self._sightings = [replace(s, fresh=False) if s.fresh else s for s in self._sightings]
            return self._sightings, self._covered_px
        crop_rgb, to_crop = self._cut(frame, self._worth_reading(frame.time_s), self._to_plane)
        back, before = np.linalg.inv(to_crop), sorted(seen.face_name for seen in self._sightings)
        self._sightings = [
            replace(seen, corners_px=tuple(map(tuple, mapped(back, seen.corners_px).tolist())))
            for seen in self._read(crop_rgb, frame.time_s)
        ]
        self._note_cover(frame, thumbnail)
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
        points = np.vstack([self._stirred_px, *([place.centre_px] for place, _ in self._places)])
        bounds = self._area_px.min(0), self._area_px.max(0)
        (left, top), (right, bottom) = np.clip([points.min(0), points.max(0)], *bounds)
        return np.array([(left, top), (right, top), (right, bottom), (left, bottom)])

    def _cut(self, frame: Frame, area_px: Floats, to_plane: Floats | None) -> tuple[Pixels, Floats]:
        """The area with a margin, and the homography to that from the frame."""
        area_px = area_px if to_plane is None else mapped(to_plane, area_px)
        # In steps, or each new estimate of the width would resize the window and count as change.
        margin = 16 * math.ceil(_MARGIN_WIDTHS * self._tile_px / 16)
        start, end = (area_px.min(0) - margin).astype(int), (area_px.max(0) + margin).astype(int)
        if to_plane is None:
            left, top = np.clip(start, 0, np.array(frame.size_wh) - 1)
            right, bottom = np.maximum(end, (left + 1, top + 1))
            return frame.image_rgb[top:bottom, left:right], shift(-left, -top)
        to_crop = shift(*-start) @ to_plane
        size_wh, grey = np.clip(end - start, 1, _LARGEST_CROP_PX).tolist(), (OUTSIDE_GREY,) * 3
        return cv2.warpPerspective(frame.image_rgb, to_crop, size_wh, borderValue=grey), to_crop

    def _thumbnail(self, window: Pixels) -> Pixels:
        shrink = max(1, min(int(self._tile_px // _THUMBNAIL_TILE_PX), *window.shape[:2]))
        height, width = (side // shrink for side in window.shape[:2])
        whole = window[: height * shrink, : width * shrink]
        return cv2.blur(cv2.resize(whole, (width, height), interpolation=cv2.INTER_AREA), (2, 2))

    def _change(self, thumbnail: Pixels) -> Pixels | None:
        """A mask of what differs from the last read, or None if the focus has only wandered."""
        before = self._read_thumbnail
        if before is None or before.shape != thumbnail.shape:
            return np.ones(thumbnail.shape[:2], np.uint8)
        # A flickering lamp scales the whole picture.
        gain = (sum(cv2.mean(before)) + 1) / (sum(cv2.mean(thumbnail)) + 1)
        levelled = cv2.convertScaleAbs(thumbnail, alpha=gain)
        alike = cv2.inRange(
            cv2.absdiff(levelled, before), np.zeros(3), np.full(3, _CHANGED_LEVELS, float)
        )
        changed = cv2.bitwise_not(alike)
        if self._sightings and changed.any():
            coarse = [cv2.GaussianBlur(image, (0, 0), 2.5) for image in (levelled, before)]
            now, then = (cv2.norm(*pair) for pair in zip((levelled, before), coarse, strict=True))
            same = np.max(cv2.absdiff(coarse[0], coarse[1])) <= _CHANGED_LEVELS / 2
            if same and now < then * _BLURRED_DETAIL:
                return None
        return changed

    def _is_due(self, now_s: float) -> bool:
        faces = any(seen.face for seen in self._sightings)
        wanted = _AGREEING_READS if faces else 2
        if self._agreeing >= wanted and not self._covered_px:
            return now_s - self._read_s >= _REST_S
        most = _MOST_READS if faces else _WHOLE_READ + 1
        return self._reads < most or now_s - self._read_s >= _DOUBTFUL_REST_S

    def _read(self, crop_rgb: Pixels, now_s: float) -> list[Sighting]:
        tile_px = self._tile_px * _SCALES[self._reads % len(_SCALES)]
        # While things move, a doubtful tile is not worth a second look.
        sightings = self._reader.read_at(crop_rgb, tile_px, twice=self._reads > 0)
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

    def _note_cover(self, frame: Frame, thumbnail: Pixels) -> None:
        boxes = [Box.from_corners(seen.corners_px) for seen in self._sightings]
        hidden = [
            (place, seen_s)
            for place, seen_s in self._places
            if frame.time_s - seen_s < _LONGEST_COVER_S
            and sum(Box.from_corners(place.corners_px).overlap(box) for box in boxes) < 0.3
            and not self._is_bare(frame, place)
        ]
        self._places = hidden + [(seen, frame.time_s) for seen in self._sightings]
        self._covered_px = [place.centre_px for place, _ in hidden if self._holds(place.centre_px)]
        if self._surface_rgb is None or (self._reads and not hidden):
            self._surface_rgb = np.median(thumbnail[::3, ::3], axis=(0, 1))

    def _is_bare(self, frame: Frame, place: Sighting) -> bool:
        assert self._surface_rgb is not None
        box = Box.from_corners(place.corners_px)
        shares = np.mgrid[-0.3:0.3:3j, -0.4:0.4:7j].reshape(2, -1).T
        columns, rows = (
            np.clip(box.to_picture(shares), 0, np.array(frame.size_wh) - 1).astype(int).T
        )
        gains = (np.median(frame.image_rgb[rows, columns], axis=0) + 12) / (self._surface_rgb + 12)
        gain = float(gains.mean())
        return _BARE_GAIN[0] < gain < _BARE_GAIN[1] and np.abs(gains / gain - 1).max() < _BARE_TINT
