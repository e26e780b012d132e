"""The outskirts: the table around the seats' outlines, where hands are pushed to be shown.

They are large, and arms and the stock move there, so they are kept cell by cell. Only cells that
have changed are read, and what is known of a cell is kept while nobody asks for it.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import cv2
import numpy as np

from paigow.vision.arrays import Floats, Pixels
from paigow.vision.geometry.boxes import upright_corners
from paigow.vision.scene import thresholds
from paigow.vision.scene.change_grid import Cell, ChangeGrid
from paigow.vision.scene.duplicates import is_same_tile
from paigow.vision.scene.markers import Marker
from paigow.vision.scene.occlusion import OcclusionMap
from paigow.vision.scene.read_schedule import ReadSchedule
from paigow.vision.scene.region_reader import RegionReader
from paigow.vision.sighting import Point, Sighting
from paigow.vision.sources.frames import Frame


class Outskirts:
    """Keeps the sightings around the wide areas up to date. There is a reader for each area."""

    def __init__(
        self,
        readers: Sequence[RegionReader],
        areas_px: Sequence[Floats],
        size_wh: tuple[int, int],
        tile_px: float,
    ) -> None:
        self.tile_px = tile_px  # its cells are cut for tiles of this width
        self._readers = readers
        self._areas_px = [area_px.astype(np.float32) for area_px in areas_px]
        self._grid = ChangeGrid(size_wh, tile_px)
        self._distances_px = np.array(
            [[self._distances_to(centre_px) for centre_px in row] for row in self._grid.centres_px]
        )
        self._schedules: defaultdict[Cell, ReadSchedule] = defaultdict(ReadSchedule)
        self._occlusion = OcclusionMap()
        self._sightings: list[Sighting] = []
        self._covered_px: list[Point] = []
        self._watched = np.zeros(self._grid.shape, bool)
        self._unsettled = np.zeros(self._grid.shape, bool)  # changed, and not yet read at rest

    def update(
        self, frame: Frame, reaches_px: dict[int, float], markers: Sequence[Marker]
    ) -> tuple[list[Sighting], list[Point]]:
        """Return the tiles and the covered places within these distances of areas, by index."""
        watched = self._cells_within(reaches_px)
        is_newly_watched = bool((watched & ~self._watched).any())
        self._watched = watched
        self._sightings = [tile.as_carried_over() for tile in self._sightings]
        due = self._find_due_cells(frame)
        for patch in _patches(due):
            self._read(frame, patch, markers)
        if due.any() or is_newly_watched or self._covered_px:
            self._update_covered(frame, markers)
        return (
            [tile for tile in self._sightings if self._is_within(tile.centre_px, reaches_px)],
            [place_px for place_px in self._covered_px if self._is_within(place_px, reaches_px)],
        )

    def _distances_to(self, point_px: Point) -> list[float]:
        """Return how far a point lies outside each area. Inside, that is less than zero."""
        return [-cv2.pointPolygonTest(area_px, point_px, True) for area_px in self._areas_px]

    def _is_within(self, point_px: Point, reaches_px: dict[int, float]) -> bool:
        """Tell whether a point is in reach, and not so far into an area that its zone has it."""
        distances_px = self._distances_to(point_px)
        if min(distances_px) < -thresholds.SAME_TILE_WIDTHS * self.tile_px:
            return False
        return any(distances_px[index] <= reach_px for index, reach_px in reaches_px.items())

    def _cells_within(self, reaches_px: dict[int, float]) -> Pixels:
        """Return a mask of the cells in which such a point may lie."""
        slack_px = self._grid.cell_px  # more than from its centre to any point of a cell
        distances_px = self._distances_px[..., list(reaches_px)]
        is_in_reach = (distances_px <= np.array([*reaches_px.values()]) + slack_px).any(axis=2)
        return np.asarray(is_in_reach & (self._distances_px.min(axis=2) > -slack_px))

    def _find_due_cells(self, frame: Frame) -> Pixels:
        """Return a mask of the cells to read in this frame."""
        changed, moving = self._grid.compare(frame.image_rgb)
        tiles_by_cell = self._by_cell(self._sightings)
        has_tiles = self._grid.mask_of(tiles_by_cell)
        # The centre of a tile that has changed at one end may lie in the next cell.
        changed = _with_neighbours(changed & self._watched) & self._watched
        moving = _with_neighbours(moving)
        due = np.zeros_like(changed)
        blurred = np.zeros_like(changed)
        for patch in _patches(changed):
            if (patch & has_tiles).any() and self._grid.has_lost_focus(patch):
                blurred |= patch
                continue
            for cell in _cells(patch):
                self._schedules[cell].restart()
        self._unsettled |= changed & ~blurred

        for cell in _cells((self._unsettled | has_tiles) & self._watched & ~blurred):
            schedule = self._schedules[cell]
            tiles = tiles_by_cell.get(cell, [])
            if moving[cell] and not any(tile.face for tile in tiles):
                due[cell] = frame.time_s - schedule.read_s >= thresholds.EMPTY_REREAD_S
            else:
                due[cell] = changed[cell] or schedule.is_due(frame.time_s, tiles, is_covered=False)
        return due

    def _read(self, frame: Frame, patch: Pixels, markers: Sequence[Marker]) -> None:
        """Replace the sightings in a patch of cells with this frame's."""
        cells = _cells(patch)
        before = self._by_cell(self._sightings)
        cells_with_tiles = [cell for cell in cells if cell in before]
        reads = min(self._schedules[cell].reads for cell in cells_with_tiles or cells)
        reader = self._readers[self._distances_px[patch].mean(axis=0).argmin()]
        has_faces = any(tile.face for cell in cells_with_tiles for tile in before[cell])
        tiles = reader.read(
            frame,
            upright_corners(*self._grid.bounds_px(patch)),
            markers,
            earlier_reads=reads,
            may_search=has_faces and not reader.knows_width,
        )
        # A tile on the patch's edge may be placed just outside it by either read.
        tiles = tiles.filter(lambda tile: self._touches(patch, tile))
        tiles.log_doubts()
        self._sightings = tiles.kept + [
            tile
            for tile in self._sightings
            if not patch[self._grid.cell_at(tile.centre_px)]
            and not any(is_same_tile(tile, new) for new in tiles.kept)
        ]
        self._grid.remember(patch)
        after = self._by_cell(self._sightings)
        for cell in cells:
            schedule = self._schedules[cell]
            schedule.count_read(frame.time_s, before.get(cell, []), after.get(cell, []))
            self._unsettled[cell] = schedule.reads < thresholds.AGREEING_FACELESS_READS

    def _touches(self, patch: Pixels, tile: Sighting) -> bool:
        slack_px = thresholds.SAME_TILE_WIDTHS * tile.width_px
        centre_px = np.array(tile.centre_px)
        around_px = upright_corners(centre_px - slack_px, centre_px + slack_px).tolist()
        return any(patch[self._grid.cell_at(point_px)] for point_px in around_px)

    def _update_covered(self, frame: Frame, markers: Sequence[Marker]) -> None:
        in_sight = [
            tile for tile in self._sightings if self._watched[self._grid.cell_at(tile.centre_px)]
        ]
        # The outskirts may reach the rail and the floor, but the seats lie on the table.
        seats_rgb = self._grid.colours_at(self._distances_px.min(axis=2) < self._grid.cell_px)
        self._occlusion.forget_under(markers)
        self._covered_px = self._occlusion.update(frame, in_sight, seats_rgb, is_still=True)

    def _by_cell(self, tiles: Iterable[Sighting]) -> dict[Cell, list[Sighting]]:
        tiles_by_cell: dict[Cell, list[Sighting]] = {}
        for tile in tiles:
            tiles_by_cell.setdefault(self._grid.cell_at(tile.centre_px), []).append(tile)
        return tiles_by_cell


def _cells(mask: Pixels) -> list[Cell]:
    return [(row, column) for row, column in np.argwhere(mask).tolist()]


def _with_neighbours(mask: Pixels) -> Pixels:
    return np.asarray(cv2.dilate(mask.astype(np.uint8), np.ones((3, 3), np.uint8)) > 0)


def _patches(mask: Pixels) -> Iterator[Pixels]:
    """Yield a mask for each group of cells that lie near enough to share a read."""
    count, labels = cv2.connectedComponents(_with_neighbours(mask).astype(np.uint8))
    for label in range(1, count):
        yield mask & (labels == label)
