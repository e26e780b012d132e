"""The `FrameAnalyzer`, which turns each frame of a run into a view, zone by zone."""

import math
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol, Self

import numpy as np

from paigow.vision.arrays import Pixels
from paigow.vision.detect.reader import Reader
from paigow.vision.geometry.perspective import top_down_homography
from paigow.vision.scene import thresholds
from paigow.vision.scene.betting_spots import BettingSpot
from paigow.vision.scene.camera_health import CameraHealth
from paigow.vision.scene.dice_area import DiceArea
from paigow.vision.scene.full_frame_scan import FullFrameScanner
from paigow.vision.scene.motion import MotionGate, make_thumbnail
from paigow.vision.scene.zone import TileScale, Zone
from paigow.vision.sighting import Point, Polygon, Sighting, SpotSighting, View
from paigow.vision.sources.frames import Frame

_WHOLE_FRAME = ((0, 0), (1, 0), (1, 1), (0, 1))
_SIDE_THREAD = ThreadPoolExecutor(1, "spots")  # for work that shares nothing with the zones


class Layout(Protocol):
    """A table's places, in fractions of the frame."""

    @property
    def areas(self) -> Sequence[Polygon]: ...
    @property
    def corners(self) -> Polygon | None: ...
    @property
    def dice_area(self) -> Polygon | None: ...
    @property
    def spots(self) -> Mapping[str, Polygon]: ...


class FrameAnalyzer:
    """Follows one camera's frames, and reads again only what has changed.

    Only tiles within `areas` are seen. `corners` mark a rectangle on the table, by which the
    camera's tilt is undone. Both are in fractions of the frame.
    """

    def __init__(
        self, reader: Reader, areas: Sequence[Polygon] = (), corners: Polygon | None = None
    ) -> None:
        self._reader = reader
        self._areas = areas or [_WHOLE_FRAME]
        self._corners = corners
        self._layout: Layout | None = None
        self._health = CameraHealth()
        self._scanner = FullFrameScanner(reader)
        self._motion = MotionGate()
        self._analyzed_s = -math.inf
        # The rest depend on the size of the frames.
        self._size_wh = (0, 0)
        self._scale = TileScale(0)
        self._zones: list[Zone] = []
        self._dice_area: DiceArea | None = None
        self._spots: dict[str, BettingSpot] = {}

    @classmethod
    def for_table(cls, reader: Reader, table: Layout) -> Self:
        """Make an analyzer of a table's seats that also watches its dice and betting spots."""
        analyzer = cls(reader, table.areas, table.corners)
        analyzer._layout = table
        return analyzer

    @property
    def idle_wait_s(self) -> float:
        """How long the next frame may wait, because the table is at rest."""
        return thresholds.IDLE_WAIT_S if self._is_idle else 0.0

    def analyze(self, frame: Frame, *, scan_full_frame: bool = False) -> View:
        """Return what is in the frame. A scan also reads what lies outside the areas."""
        self._analyzed_s = frame.time_s
        self._motion.update(_frame_thumbnail(frame), frame.time_s)
        trouble = self._health.find_trouble(frame)
        if trouble == "dark":
            return View(frame.time_s, frame.size_wh, (), trouble=trouble)
        if frame.size_wh != self._size_wh:
            self._lay_out(frame.size_wh)

        spots_and_jump = _SIDE_THREAD.submit(self._check_spots_and_jump, frame)
        sightings, covered_px, showing_zones = self._update_zones(frame)
        full_scan = None
        if scan_full_frame:
            full_scan = self._scanner.update(frame, sightings, is_still=self._is_idle)
        spots, jump_px = spots_and_jump.result()
        throw = None
        if self._dice_area:
            may_read = showing_zones < thresholds.SHOWING_SEATS
            throw = self._dice_area.update(frame, self._scale.tile_px, may_read=may_read)
        return View(
            time_s=frame.time_s,
            size_wh=frame.size_wh,
            sightings=tuple(sightings),
            covered_px=tuple(covered_px),
            bumped_widths=jump_px / self._scale.tile_px,
            trouble=trouble,
            throw=throw,
            spots=spots,
            full_scan=full_scan,
        )

    def spot_picture(self, seat: str) -> Pixels | None:
        """Return the latest clear picture of a seat's betting spot."""
        return self._spots[seat].picture_rgb if seat in self._spots else None

    @property
    def _is_idle(self) -> bool:
        return self._analyzed_s - self._motion.since_s >= thresholds.IDLE_AFTER_S

    def _update_zones(self, frame: Frame) -> tuple[list[Sighting], list[Point], int]:
        """Return every zone's tiles and covered places, and how many zones show a face."""
        sightings: list[Sighting] = []
        covered_px: list[Point] = []
        showing_zones = 0
        for zone in self._zones:
            tiles, zone_covered_px = zone.update(frame)
            sightings += [tile for tile in tiles if not _is_duplicate(tile, sightings)]
            covered_px += zone_covered_px
            showing_zones += any(tile.face for tile in tiles)
        return sightings, covered_px, showing_zones

    def _check_spots_and_jump(self, frame: Frame) -> tuple[dict[str, SpotSighting], float]:
        """Return the betting spots that are clear, and how far the whole picture has jumped."""
        spots = {}
        for seat, spot in self._spots.items():
            if sighting := spot.update(frame):
                spots[seat] = sighting
        jump_px = 0.0 if self._is_idle else self._health.measure_jump_px(frame)
        return spots, jump_px

    def _lay_out(self, size_wh: tuple[int, int]) -> None:
        """Start afresh, with every place in the pixels of frames of this size."""
        self._size_wh = size_wh
        guessed_px = max(thresholds.MIN_GUESSED_TILE_PX, max(size_wh) / thresholds.FRAME_WIDTHS)
        self._scale = TileScale(guessed_px)
        to_top_down = None
        if self._corners:
            to_top_down = top_down_homography(np.array(self._corners) * size_wh, size_wh)
        self._zones = [
            Zone(self._reader, np.array(area) * size_wh, to_top_down, self._scale)
            for area in self._areas
        ]
        if table := self._layout:
            self._spots = {
                seat: BettingSpot(np.array(area) * size_wh) for seat, area in table.spots.items()
            }
            if table.dice_area:
                self._dice_area = DiceArea(self._reader, np.array(table.dice_area) * size_wh)


def _frame_thumbnail(frame: Frame) -> Pixels:
    """Shrink the whole frame to about the wanted size, by halving alone, which is fast."""
    halvings = max(0, round(math.log2(max(frame.size_wh) / thresholds.FRAME_THUMBNAIL_PX)))
    return make_thumbnail(frame.image_rgb, thresholds.THUMBNAIL_TILE_PX * 2**halvings)


def _is_duplicate(tile: Sighting, others: Sequence[Sighting]) -> bool:
    """Tell whether another zone has seen this tile, as it may where areas meet or overlap."""
    reach_px = thresholds.SAME_TILE_WIDTHS * tile.width_px
    return any(math.dist(tile.centre_px, other.centre_px) < reach_px for other in others)
