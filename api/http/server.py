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

from paigow.api.auth.users import Role, UserStore
from paigow.api.http.listener import Server, build_config, listen
from paigow.api.http.tls import Certificate, ensure_self_signed, local_addresses


@dataclass(frozen=True, slots=True)
class ServerOptions:
    """Where a server listens and how it is secured, as the command line gives them."""

    host: str
    port: int
    home: Path  # for the users, the certificate and the phone's key
    login: bool = False  # even on localhost, as behind a proxy
    certificate: Certificate | None = None


@dataclass(frozen=True, slots=True)
class Site:
    """What a server serves: a table's dashboard, or the pit."""

    title: str
    create_app: Callable[[UserStore | None], FastAPI]  # given None where no login is needed
    users: UserStore
    closing: Event  # set when it is told to stop
    page: str = ""  # that the printed address opens


class _SiteServer(Server):
    """Prints a greeting once it is up, and sets `closing` when it is told to stop."""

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


def run_site(site: Site, options: ServerOptions, begin: Callable[[], None]) -> None:
    """Serve until Ctrl-C or SIGTERM. `begin` is called once the port is known to be free.

    Anywhere but on localhost, the site needs a login and is served over HTTPS.
    """
    # So that a service manager's stop also saves the clip being filmed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with listen(options.host, options.port) as listener, contextlib.suppress(KeyboardInterrupt):
        host, port = listener.getsockname()[:2]
        address = ipaddress.ip_address(host)
        url_host = f"[{host}]" if address.version == 6 else host

        needs_login = options.login or not address.is_loopback
        certificate = options.certificate
        if certificate is None and not address.is_loopback:
            certificate = ensure_self_signed(options.home)

        app = site.create_app(site.users if needs_login else None)
        if not needs_login:
            # Or any web page could watch the table, by pointing a name of its own at this machine.
            app.add_middleware(TrustedHostMiddleware, allowed_hosts=[url_host, "localhost"])
        server = _SiteServer(build_config(app, certificate))
        server.closing = site.closing
        begin()

        passwords = site.users.create_first_users() if needs_login else {}
        scheme = "https" if certificate else "http"
        hosts = local_addresses() if address.is_unspecified else [url_host]
        urls = [f"{scheme}://{each}:{port}/{site.page}" for each in hosts]
        server.greeting = _greeting(site.title, urls, passwords)
        server.run([listener])


def _greeting(title: str, urls: list[str], passwords: dict[Role, str]) -> list[str]:
    logins = [f"New login, shown only now: {role} / {word}" for role, word in passwords.items()]
    addresses = [f"{title}: {url} (Ctrl-C stops it)" for url in urls]
    return logins + addresses
