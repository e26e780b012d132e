"""Recent events, numbered so that a page which reconnects can be sent those that it missed."""

import secrets
from collections import deque
from itertools import count
from threading import Lock

from paigow.table.session.events import Event

_EVENTS_KEPT = 2000  # some hundred rounds


class EventBuffer:
    def __init__(self) -> None:
        self._run = secrets.token_hex(4)  # or an id from before a restart might pass for ours
        self._numbers = count(1)
        self._events: deque[tuple[int, Event]] = deque(maxlen=_EVENTS_KEPT)
        self._lock = Lock()

    def add(self, event: Event) -> None:
        with self._lock:
            self._events.append((next(self._numbers), event))

    def after(self, event_id: str) -> list[tuple[str, Event]]:
        """Return the events after this id, or all that are kept if it is not of this run."""
        run, _, digits = event_id.partition("-")
        last = int(digits) if run == self._run and digits.isdecimal() and len(digits) < 20 else 0
        with self._lock:
            if not self._events or self._events[-1][0] <= last:
                return []
            return [(f"{self._run}-{n}", event) for n, event in self._events if n > last]
