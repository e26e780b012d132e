"""Writing a clip, with its overlay of tiles and the times of its events."""

import json
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from queue import Full, Queue
from threading import Thread

from paigow.evidence.log.bodies import as_media
from paigow.evidence.log.chain import PendingEvent
from paigow.evidence.log.media_folder import MediaFolder
from paigow.evidence.log.store import Store
from paigow.vision.sighting import Sighting
from paigow.vision.sources.frames import Frame
from paigow.vision.sources.h264_writer import write_h264
from paigow.vision.sources.images import resize_to_fit

CLIP_FPS = 5
_MAX_SIDE_PX = 1280
_BITS_PER_FRAME = 120_000

_MAX_QUEUED_FRAMES = 4  # that the encoder has yet to take; a live table drops any more
_SPARE_EVENT_FRAMES = 4  # further places in the queue, for frames in which something happened
_MIN_INTERVAL_SHARE = 0.95  # of the time between frames, so that one a little early still counts

# Handles a failure to save. It is given a way to learn the clip's round, which is known only later.
ErrorGuard = Callable[[Callable[[], str]], AbstractContextManager[None]]
_OverlayRow = tuple[object, ...]  # a tile's face, its status, and x and y of each corner


class ClipWriter:
    """Encodes a clip on a thread of its own.

    It begins before its round is known, and is thrown away unless `label` is set by its end.
    """

    def __init__(self, store: Store, first: Frame, guard: ErrorGuard) -> None:
        self.label = ""
        self.seconds = 0.0
        self._store = store
        self._guard = guard
        self._size_wh = first.size_wh
        self._began_s = first.time_s
        self._last_queued_s = -math.inf
        self._overlay: list[tuple[float, list[_OverlayRow]]] = []  # from each time on
        self._marks: list[tuple[int, float]] = []  # each event's seq, and its time in the clip
        self._queue: Queue[Frame | None] = Queue(_MAX_QUEUED_FRAMES + _SPARE_EVENT_FRAMES)
        self._is_ended = False
        self._thread = Thread(target=self._write, daemon=True)
        self._thread.start()

    def add(
        self, frame: Frame, tiles: Sequence[Sighting], seqs: Sequence[int], fps: int, *, waits: bool
    ) -> None:
        """Offer a frame, which is kept if one is due at `fps` or if it brought the events `seqs`.

        Unless it `waits`, a frame that the encoder has no room for is dropped.
        """
        time_s = round(frame.time_s - self._began_s, 3)
        self.seconds = time_s
        self._marks += [(seq, time_s) for seq in seqs]
        is_due = time_s >= self._last_queued_s + _MIN_INTERVAL_SHARE / fps
        has_room = waits or self._queue.qsize() < _MAX_QUEUED_FRAMES
        # The frame in which something happened is the one that a dispute turns on.
        shows_event = bool(seqs) and time_s > self._last_queued_s
        if not (shows_event or (is_due and has_room)):
            return
        with suppress(Full):
            self._queue.put(Frame(frame.image_rgb, time_s), block=waits)
            self._last_queued_s = time_s
            rows = [_overlay_row(tile) for tile in tiles if tile.face]
            if not self._overlay or rows != self._overlay[-1][1]:
                self._overlay.append((time_s, rows))

    def end(self) -> None:
        """Finish the clip, and wait until it is logged or thrown away."""
        self._queue.put(None)
        self._thread.join()

    def _queued_frames(self) -> Iterator[Frame]:
        while not self._is_ended:
            if frame := self._queue.get():
                yield frame
            else:
                self._is_ended = True

    def _write(self) -> None:
        path = None
        with self._guard(lambda: self.label):
            try:
                path = self._store.media.scratch_file(".mp4")
                encode_clip(path, self._queued_frames())
                if self.label:
                    self._log(path)
            finally:
                for _ in self._queued_frames():
                    pass  # after a failure, so that nobody waits on the queue
                if path:
                    path.unlink(missing_ok=True)

    def _log(self, path: Path) -> None:
        media = self._store.media
        content = json.dumps(self._overlay, separators=(",", ":")).encode()
        overlay = media.save(self.label, content, ".json", {"role": "overlay"})
        overlay_file = as_media(overlay.fields)["file"]
        clip = save_clip(media, self.label, path, self._size_wh, self._marks, overlay_file)
        self._store.append([overlay, clip])


def encode_clip(path: Path, frames: Iterable[Frame]) -> None:
    """Scale frames down to a clip's size, and write them as H.264."""
    scaled = (Frame(resize_to_fit(each.image_rgb, _MAX_SIDE_PX), each.time_s) for each in frames)
    write_h264(path, scaled, _BITS_PER_FRAME, CLIP_FPS, "ultrafast")


def save_clip(
    media: MediaFolder,
    label: str,
    scratch: Path,
    size_wh: tuple[int, int],
    marks: Sequence[tuple[int, float]] = (),
    overlay_file: str | None = None,
) -> PendingEvent:
    """Move an encoded clip in, and return the event that logs it. `size_wh` is before scaling."""
    fields = {"role": "clip", "size": size_wh, "marks": marks, "overlay": overlay_file}
    return media.move_in(label, scratch, fields)


def _overlay_row(tile: Sighting) -> _OverlayRow:
    coordinates = [round(value) for corner in tile.corners_px for value in corner]
    return tile.face_name, tile.status, *coordinates
