"""Reading the whole picture, since the opening spread may lie anywhere in it."""

from collections import Counter
from collections.abc import Sequence

from paigow.vision.detect.reader import Reader, sure_faces, typical_width
from paigow.vision.scene.motion import MotionGate, make_thumbnail
from paigow.vision.sighting import Sighting
from paigow.vision.sources.frames import Frame

_REST_S = 0.5
_SECOND_TRIES = (0.9, 1.12, 0.8)  # other scales, for tiles that the first read left unsure


class FullFrameScanner:
    def __init__(self, reader: Reader) -> None:
        self._reader, self._rest = reader, MotionGate()
        self._tiles: Sequence[Sighting] = ()
        self._at_seats: Counter[str] = Counter()
        self._reads = 0  # of the picture at rest

    def update(
        self, frame: Frame, at_seats: Sequence[Sighting], *, is_still: bool
    ) -> tuple[Sighting, ...]:
        """It is read at rest, and at once if the seats' tiles might be taken for a round."""
        image_rgb = frame.image_rgb
        if not (is_still and self._reads):
            thumbnail = make_thumbnail(image_rgb, max(frame.size_wh) / 60)
            if self._rest.has_changed(thumbnail, frame.time_s):
                self._reads = 0
        at_rest = frame.time_s - self._rest.since_s >= _REST_S
        faces = Counter(tile.face_name for tile in sure_faces(at_seats))
        if (faces.total() >= 4 and faces - self._at_seats) or (at_rest and not self._reads):
            self._tiles, self._at_seats = self._reader.read(image_rgb), faces
            self._reads = int(at_rest)
        elif 0 < self._reads <= len(_SECOND_TRIES) and not all(tile.sure for tile in self._tiles):
            tile_px = typical_width(self._tiles) * _SECOND_TRIES[self._reads - 1]
            again = self._reader.read_at(image_rgb, tile_px)
            self._tiles = max(self._tiles, again, key=lambda tiles: len(sure_faces(tiles)))
            self._reads += 1
        return tuple(self._tiles)
