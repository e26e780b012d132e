"""Reading single pictures: a photo, or a moment of a dispute's upload."""

from collections.abc import Sequence
from dataclasses import replace

from paigow.runtime.pipeline import Pipeline
from paigow.table.layout.table import Table
from paigow.table.verdicts.picture import judge_picture
from paigow.table.verdicts.reports import RoundReport
from paigow.vision.analyzers import Focus
from paigow.vision.detect.reader import Reader
from paigow.vision.scene.markers import Marker, detect_markers
from paigow.vision.sighting import Sighting, View
from paigow.vision.sources.frames import Frame


class StillAnalyzer:
    """Reads the whole of each frame afresh, at whatever size its tiles are."""

    idle_wait_s = 0.0

    def __init__(self, reader: Reader) -> None:
        self._reader = reader

    def analyze(self, frame: Frame, focus: Focus) -> View:
        return View(frame.time_s, frame.size_wh, tuple(self._reader.read(frame.image_rgb)))


def read_still(reader: Reader, frame: Frame) -> list[Sighting]:
    """Return the tiles in one picture. No game is played."""
    return Pipeline(StillAnalyzer(reader)).step(frame).sightings


def judge_still(
    table: Table, frame: Frame, sightings: Sequence[Sighting], banker: str | None = None
) -> RoundReport:
    """Judge one picture as a round, banked by the named seat, the marker's, or the first banker."""
    if banker or table.banker_by != "marker":
        return judge_picture(
            replace(table, banker=banker or table.banker), sightings, frame.size_wh
        )
    markers_px = [Marker(corners).centre_px for corners in detect_markers(frame.image_rgb)]
    return judge_picture(table, sightings, frame.size_wh, markers_px)
