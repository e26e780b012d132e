"""Telling a covered tile from one that has gone: its place is covered until bare table shows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from paigow.vision.arrays import Floats, Pixels
from paigow.vision.geometry.boxes import Box
from paigow.vision.scene import thresholds
from paigow.vision.scene.markers import Marker
from paigow.vision.sighting import Point, Sighting
from paigow.vision.sources.frames import Frame

# A grid of 3 by 7 points, well within a tile's box.
_SAMPLED_SHARES = np.mgrid[-0.3:0.3:3j, -0.4:0.4:7j].reshape(2, -1).T


class _Place(NamedTuple):
    box: Box
    seen_s: float  # when a tile was last seen there


class OcclusionMap:
    """Remembers where one zone's tiles lay, and the colour of its table."""

    def __init__(self) -> None:
        self._places: list[_Place] = []
        self._table_rgb: Floats | None = None

    @property
    def places_px(self) -> list[Point]:
        """The centres of the tiles that are in sight or covered."""
        return _centres_px(self._places)

    def forget_under(self, markers: Sequence[Marker]) -> None:
        """Forget the places where a marker now lies, since no tile is hidden beneath it."""
        self._places = [
            place
            for place in self._places
            if not any(marker.covers((place.box.x, place.box.y)) for marker in markers)
        ]

    def update(
        self, frame: Frame, sightings: Sequence[Sighting], around_rgb: Pixels, *, is_still: bool
    ) -> list[Point]:
        """Return the covered places. `around_rgb` is mostly table, unless an arm is over it."""
        boxes = [Box.from_corners(tile.corners_px) for tile in sightings]
        covered = [
            place
            for place in self._places
            if frame.time_s - place.seen_s < thresholds.MAX_COVERED_S
            and sum(map(place.box.overlap, boxes)) < thresholds.REPLACED_OVERLAP
            and not self._is_bare(frame, place.box)
        ]
        self._places = covered + [_Place(box, frame.time_s) for box in boxes]
        if self._table_rgb is None or (is_still and not covered):
            self._table_rgb = np.median(around_rgb[::3, ::3], axis=(0, 1))
        return _centres_px(covered)

    def _is_bare(self, frame: Frame, box: Box) -> bool:
        """Tell whether the table's own colour shows there, in whatever light."""
        assert self._table_rgb is not None
        points_px = np.clip(box.to_picture(_SAMPLED_SHARES), 0, np.array(frame.size_wh) - 1)
        columns, rows = points_px.astype(int).T
        colour_rgb = np.median(frame.image_rgb[rows, columns], axis=0)
        offset = thresholds.DARK_OFFSET_LEVELS
        channel_gains = (colour_rgb + offset) / (self._table_rgb + offset)
        gain = float(channel_gains.mean())
        tint = float(np.abs(channel_gains / gain - 1).max())
        darkest, brightest = thresholds.BARE_GAINS
        return darkest < gain < brightest and tint < thresholds.MAX_BARE_TINT_RATIO


def _centres_px(places: Sequence[_Place]) -> list[Point]:
    return [(place.box.x, place.box.y) for place in places]
