"""Pictures for the dealer's page: the latest frame, and each shown tile as it was read."""

import base64
import json
from collections.abc import Sequence
from functools import cached_property

from paigow.table.reports import RoundReport
from paigow.table.tracker import Track
from paigow.vision.arrays import Pixels
from paigow.vision.boxes import Box, cut_crop
from paigow.vision.frames import Frame
from paigow.vision.images import preview_jpeg
from paigow.vision.sighting import Polygon, Sighting

_PREVIEW_PX = 1280


class Snapshot:
    def __init__(self, frame: Frame, sightings: Sequence[Sighting]) -> None:
        self.frame, self._sightings = frame, sightings

    def to_json(self) -> dict[str, object]:
        # The picture travels with its overlays: they stay in step, and a tab needs one connection.
        jpeg = base64.b64encode(preview_jpeg(self.frame.image_rgb, _PREVIEW_PX)).decode()
        return {
            "picture": f"data:image/jpeg;base64,{jpeg}",
            "size": self.frame.size_wh,
            "tiles": [sighting.to_json() for sighting in self._sightings],
        }

    @cached_property
    def text(self) -> str:
        """Made only if a page is watching, and once for all that are."""
        return json.dumps(self.to_json())


class Crops:
    """For the latest round, so that a tile can be settled even after it has been swept."""

    def __init__(self) -> None:
        self._crops: dict[int, tuple[Polygon, Pixels]] = {}

    def update(self, report: RoundReport, tracks: Sequence[Track], frame: Frame) -> None:
        in_sight = {track.number: track.latest for track in tracks}
        crops = {}
        for reading in (seat.reading for seat in (report.banker, *report.players)):
            for number, tile in zip(reading.numbers, reading.tiles, strict=False):
                kept, now = self._crops.get(number), in_sight.get(number)
                if now and not (kept and kept[0] == tile.corners_px):
                    kept = (
                        tile.corners_px,
                        cut_crop(frame.image_rgb, Box.from_corners(now.corners_px)),
                    )
                if kept:
                    crops[number] = kept
        self._crops = crops

    def jpeg(self, number: int) -> bytes | None:
        kept = self._crops.get(number)
        return preview_jpeg(kept[1], _PREVIEW_PX) if kept else None
