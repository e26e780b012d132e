"""Reading a run of frames, zone by zone."""

import math
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol, Self

import numpy as np

from paigow.vision.arrays import Pixels
from paigow.vision.detect.reader import Reader
from paigow.vision.geometry.perspective import top_down_homography
from paigow.vision.scene.betting_spots import BettingSpot
from paigow.vision.scene.camera_health import CameraHealth
from paigow.vision.scene.dice_area import DiceArea
from paigow.vision.scene.full_frame_scan import FullFrameScanner
from paigow.vision.scene.motion import THUMBNAIL_TILE_PX, MotionGate, make_thumbnail
from paigow.vision.scene.zone import TileScale, Zone
from paigow.vision.sighting import Point, Polygon, Sighting, SpotSighting, View
from paigow.vision.sources.frames import Frame

_WHOLE_FRAME = ((0, 0), (1, 0), (1, 1), (0, 1))
_TILES_ACROSS = 60  # until a tile is read, suppose that the picture spans a table
_SAME_TILE_WIDTHS = 0.4
_RESTING_AFTER_S, _RESTING_GAP_S = 3.0, 0.45
_ASIDE = ThreadPoolExecutor(1, "spots")  # for what shares nothing with the zones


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
    """Only tiles within `areas` are seen. They and `corners` are in fractions of the frame."""

    def __init__(
        self, reader: Reader, areas: Sequence[Polygon] = (), corners: Polygon | None = None
    ) -> None:
        self._reader, self._areas, self._corners = reader, areas or [_WHOLE_FRAME], corners
        self._layout: Layout | None = None
        self._health, self._survey = CameraHealth(), FullFrameScanner(reader)
        self._rest, self._looked_s = MotionGate(), -math.inf
        self._size_wh = (0, 0)
        self._scale = TileScale(0)
        self._zones: list[Zone] = []
        self._cup: DiceArea | None = None
        self._spots: dict[str, BettingSpot] = {}

    @classmethod
    def for_table(cls, reader: Reader, table: Layout) -> Self:
        """It also watches the dice and the betting spots."""
        watcher = cls(reader, table.areas, table.corners)
        watcher._layout = table
        return watcher

    @property
    def idle_wait_s(self) -> float:
        """Before the next look. Nothing can be played in so short a time without being seen."""
        return _RESTING_GAP_S if self._looked_s - self._rest.since_s >= _RESTING_AFTER_S else 0.0

    def analyze(self, frame: Frame, *, scan_full_frame: bool = False) -> View:
        self._looked_s, thumbnail = frame.time_s, make_thumbnail(frame.image_rgb, _coarse_px(frame))
        self._rest.has_changed(thumbnail, frame.time_s)
        trouble = self._health.trouble(frame)
        if trouble == "dark":
            return View(frame.time_s, frame.size_wh, (), trouble=trouble)
        if frame.size_wh != self._size_wh:
            self._lay_out(frame.size_wh)
        aside = _ASIDE.submit(self._spots_and_jump, frame)
        sightings: list[Sighting] = []
        covered_px: list[Point] = []
        showing = 0
        for zone in self._zones:
            seen, covered = zone.update(frame)
            sightings += [tile for tile in seen if not _is_among(tile, sightings)]
            covered_px += covered
            showing += any(tile.face for tile in seen)
        is_still = self.idle_wait_s > 0
        survey = (
            self._survey.update(frame, sightings, is_still=is_still) if scan_full_frame else None
        )
        tile_px, (spots, jump_px) = self._scale.tile_px, aside.result()
        return View(
            *(frame.time_s, frame.size_wh, tuple(sightings), tuple(covered_px)),
            bumped_widths=jump_px / tile_px,
            trouble=trouble,
            # No verdict should wait for dice.
            throw=self._cup.update(frame, tile_px, may_read=showing < 2) if self._cup else None,
            spots=spots,
            full_scan=survey,
        )

    def _spots_and_jump(self, frame: Frame) -> tuple[dict[str, SpotSighting], float]:
        looks = {seat: look for seat, spot in self._spots.items() if (look := spot.update(frame))}
        return looks, 0.0 if self.idle_wait_s else self._health.jump_px(frame)

    def spot_picture(self, seat: str) -> Pixels | None:
        """Of the latest look at it."""
        return self._spots[seat].picture_rgb if seat in self._spots else None

    def _lay_out(self, size_wh: tuple[int, int]) -> None:
        self._size_wh, self._scale = size_wh, TileScale(max(22, max(size_wh) / _TILES_ACROSS))
        to_plane = (
            top_down_homography(np.array(self._corners) * size_wh, size_wh)
            if self._corners
            else None
        )
        self._zones = [
            Zone(self._reader, np.array(area) * size_wh, to_plane, self._scale)
            for area in self._areas
        ]
        if table := self._layout:
            self._spots = {
                s: BettingSpot(np.array(spot) * size_wh) for s, spot in table.spots.items()
            }
            if table.dice_area:
                self._cup = DiceArea(self._reader, np.array(table.dice_area) * size_wh)


def _coarse_px(frame: Frame) -> float:
    """A width that gives a thumbnail some 240 px across, by halving alone."""
    return float(THUMBNAIL_TILE_PX * 2 ** max(0, round(math.log2(max(frame.size_wh) / 240))))


def _is_among(tile: Sighting, others: Sequence[Sighting]) -> bool:
    """Where areas meet or overlap, two zones may see one tile."""
    reach_px = _SAME_TILE_WIDTHS * tile.width_px
    return any(math.dist(tile.centre_px, other.centre_px) < reach_px for other in others)
