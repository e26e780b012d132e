"""The hand-over between a live camera and its reader, which only ever gets the newest frame."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator

from paigow.vision.arrays import Pixels
from paigow.vision.sources.frames import Frame

_SILENCE_S = 2.0
_LEAST_GAP_S = 0.05  # reading more often would buy little, and cost a core
_RATE_FRAMES = 30


class LatestFrameBuffer:
    def __init__(self) -> None:
        self.problem = ""  # why nothing arrives, if that is known
        self._waiting: tuple[Callable[[], Pixels], float] | None = None
        self._arrivals_s: deque[float] = deque(maxlen=_RATE_FRAMES)
        self._arrived = threading.Condition()

    def put(self, pixels: Callable[[], Pixels]) -> None:
        """Given as a function, so that a frame that is never read is never converted."""
        with self._arrived:
            self._waiting, self.problem = (pixels, time.monotonic()), ""
            self._arrivals_s.append(self._waiting[1])
            self._arrived.notify()

    @property
    def per_s(self) -> float:
        with self._arrived:
            span_s = time.monotonic() - self._arrivals_s[0] if self._arrivals_s else 0
            return (len(self._arrivals_s) - 1) / span_s if span_s else 0.0

    def frames(self, stop: threading.Event) -> Iterator[Frame | None]:
        """None while the camera is silent."""
        while not stop.is_set():
            with self._arrived:
                waiting = self._arrived.wait_for(lambda: self._waiting, _SILENCE_S)
                self._waiting = None
            taken_s = time.monotonic()
            yield Frame(waiting[0](), waiting[1]) if waiting else None
            stop.wait(taken_s + _LEAST_GAP_S - time.monotonic())
