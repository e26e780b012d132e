"""Serving a table's pages or a pit's until it is told to stop."""

import contextlib
import ipaddress
import signal
import socket
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from types import FrameType

from fastapi import FastAPI
from fastapi.middleware.trustedhost import TrustedHostMiddleware

from paigow.api.auth.users import UserStore
from paigow.api.http.listener import Server, build_config, listen
from paigow.api.http.tls import Certificate, ensure_self_signed, local_addresses


@dataclass(frozen=True, slots=True)
class ServerOptions:
    host: str
    port: int
    home: Path  # for the users, the certificate and the phone's key
    login: bool = False  # even on localhost, as behind a proxy
    certificate: Certificate | None = None


@dataclass(frozen=True, slots=True)
class Site:
    title: str
    app_for: Callable[[UserStore | None], FastAPI]  # None where no login is needed
    users: UserStore
    closing: Event  # set when it is told to stop
    page: str = ""


class _Server(Server):
    closing: Event
    greeting: list[str]

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        # Only now, since a Ctrl-C before uvicorn listens for it would leave a warning.
        print("\n".join(self.greeting), flush=True)

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        # uvicorn waits for responses to end, and an event stream never would.
        self.closing.set()
        super().handle_exit(sig, frame)


def run_site(site: Site, network: ServerOptions, begin: Callable[[], None]) -> None:
    """`begin` is called once the port is known to be free."""
    # So that a service manager's stop also saves the clip being filmed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with listen(network.host, network.port) as listener, contextlib.suppress(KeyboardInterrupt):
        host, port = listener.getsockname()[:2]
        bound = ipaddress.ip_address(host)
        shown = f"[{host}]" if bound.version == 6 else host
        users = site.users if network.login or not bound.is_loopback else None
        certificate = network.certificate or (
            None if bound.is_loopback else ensure_self_signed(network.home)
        )
        app = site.app_for(users)
        if users is None:
            # Or any web page could watch the table, by pointing a name of its own at this machine.
            app.add_middleware(TrustedHostMiddleware, allowed_hosts=[shown, "localhost"])
        server = _Server(build_config(app, certificate))
        server.closing = site.closing
        begin()
        logins = users.create_first_users() if users else {}
        names = local_addresses() if bound.is_unspecified else [shown]
        scheme = "https" if certificate else "http"
        server.greeting = [
            *(f"New login, shown only now: {role} / {word}" for role, word in logins.items()),
            *(f"{site.title}: {scheme}://{n}:{port}/{site.page} (Ctrl-C stops it)" for n in names),
        ]
        server.run([listener])
