"""Login sessions, and a store that keeps them in memory."""

from threading import Lock
from typing import NamedTuple

SESSION_LIFETIME_S = 24 * 3600
_MAX_SESSIONS = 1000  # beyond this the oldest is dropped


class LoginSession(NamedTuple):
    """One user's login, and the time at which it ends."""

    name: str
    salt: str  # of the password that opened it, so that a new one ends it
    ends_s: int


class SessionStore:
    """Keeps sessions in memory, each under the hash of its token."""

    def __init__(self) -> None:
        self._sessions: dict[str, LoginSession] = {}
        self._lock = Lock()

    def get(self, key: str) -> LoginSession | None:
        return self._sessions.get(key)

    def put(self, key: str, session: LoginSession) -> None:
        with self._lock:
            if len(self._sessions) >= _MAX_SESSIONS:
                oldest = next(iter(self._sessions))
                del self._sessions[oldest]
            self._sessions[key] = session

    def drop(self, key: str) -> None:
        with self._lock:
            self._sessions.pop(key, None)
