"""The buffer between a live camera and its reader, which only ever gets the latest frame."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator

from paigow.vision.arrays import Pixels
from paigow.vision.sources.frames import Frame

_SILENCE_S = 2.0  # with no frame for this long, the camera is lost
_MIN_GAP_S = 0.05  # reading more often would buy little, and cost a core
_RATE_WINDOW_FRAMES = 30

# A function that gives the picture, so that a frame that is never read is never converted.
LazyImage = Callable[[], Pixels]


class LatestFrameBuffer:
    """Holds one frame. Each new one replaces it, so reading never falls behind the camera."""

    def __init__(self) -> None:
        self.problem = ""  # why nothing arrives, if that is known
        self._waiting: tuple[LazyImage, float] | None = None
        self._arrivals_s: deque[float] = deque(maxlen=_RATE_WINDOW_FRAMES)
        self._arrived = threading.Condition()

    def put(self, image: LazyImage) -> None:
        """Replace the waiting frame with one that has just arrived."""
        with self._arrived:
            now_s = time.monotonic()
            self._waiting = (image, now_s)
            self.problem = ""
            self._arrivals_s.append(now_s)
            self._arrived.notify()

    @property
    def per_s(self) -> float:
        """How many frames have lately arrived each second, whether or not they were read."""
        with self._arrived:
            span_s = time.monotonic() - self._arrivals_s[0] if self._arrivals_s else 0
            return (len(self._arrivals_s) - 1) / span_s if span_s else 0.0

    def frames(self, stop: threading.Event) -> Iterator[Frame | None]:
        """Yield the latest frame each time, or None after a silence, until `stop` is set."""
        while not stop.is_set():
            with self._arrived:
                waiting = self._arrived.wait_for(lambda: self._waiting, _SILENCE_S)
                self._waiting = None
            taken_s = time.monotonic()
            if waiting:
                image, arrived_s = waiting
                yield Frame(image(), arrived_s)
            else:
                yield None
            stop.wait(taken_s + _MIN_GAP_S - time.monotonic())
