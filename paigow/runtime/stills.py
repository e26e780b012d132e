"""Reading single pictures: a photo, or a moment of a dispute's upload."""

from paigow.runtime.pipeline import Pipeline
from paigow.vision.analyzers import Focus
from paigow.vision.detect.reader import Reader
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
    """Return the tiles in one picture. No game is played, so the caller judges them."""
    return Pipeline(StillAnalyzer(reader)).step(frame).sightings
