"""Covered is not gone: a tile's place is covered until the bare table shows there."""

from collections.abc import Sequence

import numpy as np

from paigow.vision.arrays import Floats, Pixels
from paigow.vision.geometry.boxes import Box
from paigow.vision.sighting import Point, Sighting
from paigow.vision.sources.frames import Frame

_LONGEST_COVER_S = 30.0  # chips may be put where a tile lay
_TAKEN_OVERLAP = 0.3
_BARE_GAIN, _BARE_TINT = (0.5, 1.7), 0.16  # shadow and glare change the light, but not its colour
_SAMPLED_SHARES = np.mgrid[-0.3:0.3:3j, -0.4:0.4:7j].reshape(2, -1).T


class OcclusionMap:
    def __init__(self) -> None:
        self._places: list[tuple[Box, float]] = []  # where tiles were seen, and when last
        self._surface_rgb: Floats | None = None

    @property
    def places_px(self) -> list[Point]:
        """Of tiles in sight or covered."""
        return [(place.x, place.y) for place, _ in self._places]

    def update(
        self, frame: Frame, sightings: Sequence[Sighting], around_rgb: Pixels, *, is_still: bool
    ) -> list[Point]:
        """The places that are covered. `around_rgb` is mostly table, unless an arm is over it."""
        boxes = [Box.from_corners(seen.corners_px) for seen in sightings]
        hidden = [
            (place, seen_s)
            for place, seen_s in self._places
            if frame.time_s - seen_s < _LONGEST_COVER_S
            and sum(map(place.overlap, boxes)) < _TAKEN_OVERLAP
            and not self._is_bare(frame, place)
        ]
        self._places = hidden + [(box, frame.time_s) for box in boxes]
        if self._surface_rgb is None or (is_still and not hidden):
            self._surface_rgb = np.median(around_rgb[::3, ::3], axis=(0, 1))
        return self.places_px[: len(hidden)]

    def _is_bare(self, frame: Frame, place: Box) -> bool:
        assert self._surface_rgb is not None
        points = np.clip(place.to_picture(_SAMPLED_SHARES), 0, np.array(frame.size_wh) - 1)
        columns, rows = points.astype(int).T
        gains = (np.median(frame.image_rgb[rows, columns], axis=0) + 12) / (self._surface_rgb + 12)
        gain = float(gains.mean())
        return _BARE_GAIN[0] < gain < _BARE_GAIN[1] and np.abs(gains / gain - 1).max() < _BARE_TINT
