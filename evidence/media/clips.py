"""A clip being filmed, with its overlay and the moments of its events."""

import json
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from queue import Full, Queue
from threading import Thread

from paigow.evidence.log.store import Store
from paigow.vision.sighting import Sighting
from paigow.vision.sources.frames import Frame
from paigow.vision.sources.h264_writer import write_h264
from paigow.vision.sources.images import resize_to_fit

CLIP_PX, CLIP_FPS, CLIP_BITS_PER_FRAME = 1280, 5, 120_000
_MOST_WAITING, _ROOM_FOR_EVENTS = 4, 4  # frames that the encoder has yet to take

# It is given a way to learn the clip's round, which is known only later.
Guard = Callable[[Callable[[], str]], AbstractContextManager[None]]


class ClipWriter:
    """It is begun before its round is known, and thrown away if none comes."""

    def __init__(self, store: Store, first: Frame, guarded: Guard) -> None:
        self.label, self.seconds = "", 0.0
        self._store, self._guarded = store, guarded
        self._size_wh, self._began_s, self._last_s = first.size_wh, first.time_s, -math.inf
        self._overlay: list[tuple[float, list[tuple[object, ...]]]] = []
        self._marks: list[tuple[int, float]] = []
        self._queue: Queue[Frame | None] = Queue(_MOST_WAITING + _ROOM_FOR_EVENTS)
        self._is_ended = False
        self._thread = Thread(target=self._write, daemon=True)
        self._thread.start()

    def add(
        self,
        frame: Frame,
        tiles: Sequence[Sighting],
        seqs: Sequence[int],
        per_s: int,
        *,
        waits: bool,
    ) -> None:
        self.seconds = time_s = round(frame.time_s - self._began_s, 3)
        self._marks += [(seq, time_s) for seq in seqs]
        is_due = time_s >= self._last_s + 0.95 / per_s
        has_room = waits or self._queue.qsize() < _MOST_WAITING
        # The frame in which something happened is the one that a dispute turns on.
        if not ((is_due and has_room) or (seqs and time_s > self._last_s)):
            return
        with suppress(Full):
            self._queue.put(Frame(frame.image_rgb, time_s), block=waits)
            self._last_s = time_s
            marked = [_overlay_row(tile) for tile in tiles if tile.face]
            if not self._overlay or marked != self._overlay[-1][1]:
                self._overlay.append((time_s, marked))

    def end(self) -> None:
        self._queue.put(None)
        self._thread.join()

    def _frames(self) -> Iterator[Frame]:
        while not self._is_ended:
            if frame := self._queue.get():
                yield Frame(resize_to_fit(frame.image_rgb, CLIP_PX), frame.time_s)
            else:
                self._is_ended = True

    def _write(self) -> None:
        store, path = self._store, None
        with self._guarded(lambda: self.label):
            try:
                path = store.media.scratch_file(".mp4")
                write_h264(path, self._frames(), CLIP_BITS_PER_FRAME, CLIP_FPS, "ultrafast")
                if self.label:
                    overlay = json.dumps(self._overlay, separators=(",", ":")).encode()
                    marked = store.media.save(self.label, overlay, ".json", {"role": "overlay"})
                    fields = {"role": "clip", "size": self._size_wh, "marks": self._marks}
                    fields["overlay"] = marked.fields["file"]
                    store.append([marked, store.media.move_in(self.label, path, fields)])
            finally:
                for _ in self._frames():
                    pass  # after a failure, so that nobody waits on the queue
                if path:
                    path.unlink(missing_ok=True)


def _overlay_row(tile: Sighting) -> tuple[object, ...]:
    return tile.face_name, tile.status, *(round(at) for corner in tile.corners_px for at in corner)
