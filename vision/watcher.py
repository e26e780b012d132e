"""Reading a run of frames, zone by zone."""

import math
from collections.abc import Sequence

import numpy as np

from paigow.vision.frames import Frame
from paigow.vision.health import Health
from paigow.vision.plane import from_above
from paigow.vision.reader import Reader
from paigow.vision.sighting import Point, Polygon, Sighting, View
from paigow.vision.zone import Scale, Zone

_WHOLE_FRAME = ((0, 0), (1, 0), (1, 1), (0, 1))
_TILES_ACROSS = 60  # until a tile is read, suppose that the picture spans a table
_SAME_TILE_WIDTHS = 0.4


class Watcher:
    """Only tiles within `areas` are seen. They and `corners` are in fractions of the frame."""

    def __init__(
        self, reader: Reader, areas: Sequence[Polygon] = (), corners: Polygon | None = None
    ) -> None:
        self._reader, self._areas, self._corners = reader, areas or [_WHOLE_FRAME], corners
        self._health = Health()
        self._size_wh = (0, 0)
        self._scale = Scale(0)
        self._zones: list[Zone] = []

    def look(self, frame: Frame) -> View:
        trouble = self._health.trouble(frame)
        if trouble == "dark":
            return View(frame.time_s, frame.size_wh, (), trouble=trouble)
        if frame.size_wh != self._size_wh:
            self._lay_out(frame.size_wh)
        sightings: list[Sighting] = []
        covered_px: list[Point] = []
        for zone in self._zones:
            seen, covered = zone.look(frame)
            sightings += [tile for tile in seen if not _is_among(tile, sightings)]
            covered_px += covered
        bumped = self._health.jump_px(frame) / self._scale.tile_px
        return View(
            frame.time_s, frame.size_wh, tuple(sightings), tuple(covered_px), bumped, trouble
        )

    def _lay_out(self, size_wh: tuple[int, int]) -> None:
        self._size_wh, self._scale = size_wh, Scale(max(22, max(size_wh) / _TILES_ACROSS))
        to_plane = from_above(np.array(self._corners) * size_wh, size_wh) if self._corners else None
        self._zones = [
            Zone(self._reader, np.array(area) * size_wh, to_plane, self._scale)
            for area in self._areas
        ]


def _is_among(tile: Sighting, others: Sequence[Sighting]) -> bool:
    """Where areas meet or overlap, two zones may see one tile."""
    reach_px = _SAME_TILE_WIDTHS * tile.width_px
    return any(math.dist(tile.centre_px, other.centre_px) < reach_px for other in others)
