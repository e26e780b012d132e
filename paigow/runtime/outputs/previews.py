"""Pictures for the dealer's page: the latest frame, shown tiles, and betting spots."""

import base64
import json
from collections.abc import Callable, Sequence
from functools import cached_property

from paigow.table.rounds.state import Round
from paigow.table.tracking.tracker import Track
from paigow.table.verdicts.reports import RoundReport
from paigow.vision.arrays import Pixels
from paigow.vision.geometry.boxes import Box, cut_crop
from paigow.vision.sighting import Polygon, Sighting
from paigow.vision.sources.frames import Frame
from paigow.vision.sources.images import preview_jpeg

_PREVIEW_PX = 1280
_SPOT_PX = 320
_SPOT_ROUNDS = 50


class Preview:
    """A frame with its tiles, as the `picture` event carries it."""

    def __init__(
        self, frame: Frame, sightings: Sequence[Sighting], longest_px: int = _PREVIEW_PX
    ) -> None:
        self.frame = frame
        self._sightings = sightings
        self._longest_px = longest_px

    def to_json(self) -> dict[str, object]:
        # The picture travels with its overlays: they stay in step, and a tab needs one connection.
        jpeg = base64.b64encode(preview_jpeg(self.frame.image_rgb, self._longest_px)).decode()
        return {
            "picture": f"data:image/jpeg;base64,{jpeg}",
            "size": self.frame.size_wh,
            "tiles": [sighting.to_json() for sighting in self._sightings],
        }

    @cached_property
    def text(self) -> str:
        """The JSON, made only if a page is watching, and once for all that are."""
        return json.dumps(self.to_json())


class TileCrops:
    """Keeps the latest round's tiles' pictures, so that one can be named after the sweep."""

    def __init__(self) -> None:
        self._crops: dict[int, tuple[Polygon, Pixels]] = {}

    def update(self, report: RoundReport, tracks: Sequence[Track], frame: Frame) -> None:
        in_sight = {track.id: track.latest for track in tracks}
        crops = {}
        for reading in (seat.reading for seat in (report.banker, *report.players)):
            for track_id, tile in zip(reading.track_ids, reading.tiles, strict=False):
                kept = self._crops.get(track_id)
                is_current = kept is not None and kept[0] == tile.corners_px
                if track_id in in_sight and not is_current:
                    box = Box.from_corners(in_sight[track_id].corners_px)
                    kept = tile.corners_px, cut_crop(frame.image_rgb, box)
                if kept:
                    crops[track_id] = kept
        self._crops = crops

    def jpeg(self, number: int) -> bytes | None:
        kept = self._crops.get(number)
        return preview_jpeg(kept[1], _PREVIEW_PX) if kept else None


class SpotPictures:
    """Keeps each betting spot's picture at the close of bets and at settlement."""

    def __init__(self) -> None:
        self._fresh: dict[int, Pixels] = {}
        self._rounds: dict[int, dict[tuple[str, str], tuple[int, bytes]]] = {}

    def update(self, current: Round, latest_picture: Callable[[str], Pixels | None]) -> None:
        """Collect new pictures. Call it on every frame, since only the latest can be had."""
        dice_and_bets, before = current.dice_and_bets, self._fresh
        moments = {"close": dice_and_bets.at_close, "settlement": dice_and_bets.at_settlement}
        looks = {(s, when): look for when, each in moments.items() for s, look in each.items()}
        pictures = {
            look.picture: before[look.picture] if look.picture in before else latest_picture(seat)
            for (seat, _), look in looks.items()
        }
        self._fresh = {number: rgb for number, rgb in pictures.items() if rgb is not None}
        if current.is_on_table:
            kept = self._rounds.setdefault(current.number, {})
            for key, look in looks.items():
                if look.picture in self._fresh and kept.get(key, (0,))[0] != look.picture:
                    kept[key] = look.picture, preview_jpeg(self._fresh[look.picture], _SPOT_PX)
            self._rounds.pop(current.number - _SPOT_ROUNDS, None)

    def jpeg(self, round_number: int, seat: str, moment: str) -> bytes | None:
        kept = self._rounds.get(round_number, {}).get((seat, moment))
        return kept[1] if kept else None
