"""Logins and roles, and keeping other sites from driving the dashboard."""

import base64
import hashlib
import secrets
import time
from collections import deque
from collections.abc import Callable
from threading import Lock

from fastapi import HTTPException, Request

from paigow.api.users import NOBODY, ROLES, Role, User, Users
from paigow.rules.text import folded

COOKIE = "paigow_session"
SESSION_S = 24 * 3600
_MOST_SESSIONS = 1000
_MOST_TRIES, _TRIES_S = 10, 60  # failed ones, from one address
_MOST_TRIES_IN_ALL = 200


class Access:
    """With no `users` there is no login, and everyone at this machine is a supervisor."""

    def __init__(self, users: Users | None) -> None:
        self.users = users
        self._sessions: dict[str, tuple[str, User, float]] = {}
        self._tries: deque[tuple[str, float]] = deque()
        self._lock = Lock()

    def log_in(self, request: Request, name: str, password: str, token: str = "") -> str:
        attempt = self._count_try(request.client.host if request.client else "")
        user = self.users.all().get(folded(name)) if self.users else None
        if not (user or NOBODY).has_password(password) or user is None:
            raise HTTPException(401, "wrong name or password")
        token = token or secrets.token_urlsafe(32)
        with self._lock:
            if attempt in self._tries:
                self._tries.remove(attempt)
            if len(self._sessions) >= _MOST_SESSIONS:
                del self._sessions[next(iter(self._sessions))]
            self._sessions[_key(token)] = folded(name), user, time.monotonic() + SESSION_S
        return token

    def log_out(self, request: Request) -> None:
        with self._lock:
            self._sessions.pop(_key(request.cookies.get(COOKIE, "")), None)

    def role_of(self, request: Request) -> Role | None:
        if self.users is None:
            return "supervisor"
        # Programs, such as Prometheus, send Basic credentials. Those are checked only once.
        scheme, _, basic = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "basic":
            return self._role(request.cookies.get(COOKIE, ""))
        if self._role(token := f"basic {basic}") is None:
            try:
                name, _, password = base64.b64decode(basic).decode().partition(":")
            except ValueError:
                return None
            self.log_in(request, name, password, token)
        return self._role(token)

    def name_of(self, request: Request) -> str | None:
        """Of a request whose role has been checked."""
        scheme, _, basic = request.headers.get("authorization", "").partition(" ")
        token = f"basic {basic}" if scheme.lower() == "basic" else request.cookies.get(COOKIE, "")
        return self._sessions.get(_key(token), (None,))[0]

    def needs(self, least: Role) -> Callable[[Request], Role]:
        def check(request: Request) -> Role:
            if (role := self.role_of(request)) is None:
                raise HTTPException(401, "log in first")
            if not allows(role, least):
                raise HTTPException(403, f"this needs a {least}'s login, not a {role}'s")
            return role

        return check

    def _role(self, token: str) -> Role | None:
        """A new password, or removing the user, ends a session."""
        name, user, ends_s = self._sessions.get(_key(token), ("", NOBODY, 0.0))
        valid = time.monotonic() < ends_s and self.users and self.users.all().get(name) == user
        return user.role if valid else None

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


def allows(role: Role, least: Role) -> bool:
    return ROLES.index(role) >= ROLES.index(least)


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
