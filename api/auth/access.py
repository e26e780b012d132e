"""Logins and roles, and keeping other sites from driving the dashboard."""

import base64
import hashlib
import secrets
import time
from collections import deque
from collections.abc import Callable
from threading import Lock
from typing import NamedTuple

from fastapi import HTTPException, Request

from paigow.api.auth.users import DUMMY_USER, ROLES, Role, UserStore
from paigow.common.text import normalize_text

SESSION_LIFETIME_S = 24 * 3600
_MOST_SESSIONS = 1000
_MOST_TRIES, _TRIES_S = 10, 60  # failed ones, from one address
_MOST_TRIES_IN_ALL = 200


class LoginSession(NamedTuple):
    name: str
    salt: str  # of the password that opened it, so that a new one ends it
    ends_s: int


class SessionStore:
    """By their tokens' hashes."""

    def __init__(self) -> None:
        self._open: dict[str, LoginSession] = {}
        self._lock = Lock()

    def get(self, key: str) -> LoginSession | None:
        return self._open.get(key)

    def put(self, key: str, session: LoginSession) -> None:
        with self._lock:
            if len(self._open) >= _MOST_SESSIONS:
                del self._open[next(iter(self._open))]
            self._open[key] = session

    def drop(self, key: str) -> None:
        with self._lock:
            self._open.pop(key, None)


class Access:
    """With no `users` there is no login, and everyone at this machine is a supervisor."""

    def __init__(
        self,
        users: UserStore | None,
        sessions: SessionStore | None = None,
        cookie: str = "paigow_session",
    ) -> None:
        self.users, self.cookie = users, cookie
        self._sessions = sessions or SessionStore()
        # Programs, such as Prometheus, send Basic credentials. Those are checked only once, and
        # never stored, since their keys are quick hashes of passwords.
        self._basic_sessions = SessionStore()
        self._tries: deque[tuple[str, float]] = deque()
        self._lock = Lock()

    def log_in(self, request: Request, name: str, password: str) -> str:
        token = secrets.token_urlsafe(32)
        self._sessions.put(_key(token), self._opened(request, name, password))
        return token

    def log_out(self, request: Request) -> None:
        self._sessions.drop(_key(request.cookies.get(self.cookie, "")))

    def role_of(self, request: Request) -> Role | None:
        if self.users is None:
            return "supervisor"
        if (role := self._role(self._session_of(request))) or not (basic := _basic(request)):
            return role
        try:
            name, _, password = base64.b64decode(basic).decode().partition(":")
        except ValueError:
            return None
        self._basic_sessions.put(_key(basic), session := self._opened(request, name, password))
        return self._role(session)

    def name_of(self, request: Request) -> str | None:
        """Of a request whose role has been checked."""
        session = self._session_of(request) if self.users else None
        return session.name if session else None

    def require_role(self, least: Role) -> Callable[[Request], Role]:
        def check(request: Request) -> Role:
            if (role := self.role_of(request)) is None:
                raise HTTPException(401, "log in first")
            if not has_role(role, least):
                raise HTTPException(403, f"this needs a {least}'s login, not a {role}'s")
            return role

        return check

    def _session_of(self, request: Request) -> LoginSession | None:
        if basic := _basic(request):
            return self._basic_sessions.get(_key(basic))
        return self._sessions.get(_key(request.cookies.get(self.cookie, "")))

    def _role(self, session: LoginSession | None) -> Role | None:
        if not (session and self.users and time.time() < session.ends_s):
            return None
        user = self.users.all().get(session.name)
        return user.role if user and user.salt == session.salt else None

    def _opened(self, request: Request, name: str, password: str) -> LoginSession:
        attempt = self._count_try(request.client.host if request.client else "")
        user = self.users.all().get(normalize_text(name)) if self.users else None
        if not (user or DUMMY_USER).has_password(password) or user is None:
            raise HTTPException(401, "wrong name or password")
        with self._lock:
            if attempt in self._tries:
                self._tries.remove(attempt)
        return LoginSession(normalize_text(name), user.salt, int(time.time()) + SESSION_LIFETIME_S)

    def _count_try(self, address: str) -> tuple[str, float]:
        attempt = address, time.monotonic()
        with self._lock:
            while self._tries and attempt[1] - self._tries[0][1] > _TRIES_S:
                self._tries.popleft()
            own = sum(tried == address for tried, _ in self._tries)
            if own >= _MOST_TRIES or len(self._tries) >= _MOST_TRIES_IN_ALL:
                raise HTTPException(429, "too many wrong passwords: wait a minute")
            self._tries.append(attempt)
        return attempt


def has_role(role: Role, least: Role) -> bool:
    return ROLES.index(role) >= ROLES.index(least)


def _basic(request: Request) -> str:
    scheme, _, credentials = request.headers.get("authorization", "").partition(" ")
    return credentials if scheme.lower() == "basic" else ""


def _key(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def refuse_other_sites(request: Request) -> None:
    """A link from elsewhere may open a page. Nothing else from elsewhere is served."""
    headers = request.headers
    if site := headers.get("sec-fetch-site"):
        foreign = site not in ("same-origin", "none")
    else:
        origin = headers.get("origin")
        foreign = origin is not None and origin.partition("://")[2] != headers.get("host")
    opens_a_page = request.method == "GET" and headers.get("sec-fetch-dest") == "document"
    if foreign and not opens_a_page:
        raise HTTPException(403, "requests from other sites are refused")
