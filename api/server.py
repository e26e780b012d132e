"""Serving the dashboard until it is told to stop."""

import contextlib
import ipaddress
import signal
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from types import FrameType

from fastapi.middleware.trustedhost import TrustedHostMiddleware

from paigow.api.access import Access
from paigow.api.app import create_app
from paigow.api.board import Board
from paigow.api.listening import Server, configured, listen
from paigow.api.memory import keep_frames_off_the_heap
from paigow.api.rig import Rig
from paigow.api.tls import Certificate, own_addresses, self_signed
from paigow.api.users import Users
from paigow.rules.play.accounts import who_pays_whom
from paigow.rules.rulesets import RuleSet


@dataclass(frozen=True, slots=True)
class Network:
    host: str
    port: int
    home: Path  # for the users, the certificate and the phone's key
    login: bool = False  # even on localhost, as behind a proxy
    certificate: Certificate | None = None


class _Server(Server):
    board: Board

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        # uvicorn waits for responses to end, and an event stream never would.
        self.board.closing.set()
        super().handle_exit(sig, frame)


def serve(
    board: Board,
    rules: RuleSet,
    rig: Rig | None,
    network: Network,
    begin: Callable[[], None],
    page: str = "",
) -> None:
    """`begin` opens the source, once the port is known to be free."""
    keep_frames_off_the_heap()
    # So that a service manager's stop also saves the clip being filmed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with listen(network.host, network.port) as listener, contextlib.suppress(KeyboardInterrupt):
        host, port = listener.getsockname()[:2]
        bound = ipaddress.ip_address(host)
        shown = f"[{host}]" if bound.version == 6 else host
        users = Users(network.home) if network.login or not bound.is_loopback else None
        certificate = network.certificate or (
            None if bound.is_loopback else self_signed(network.home)
        )
        app = create_app(board, rules, Access(users), rig)
        if users is None:
            # Or any web page could watch the table, by pointing a name of its own at this machine.
            app.add_middleware(TrustedHostMiddleware, allowed_hosts=[shown, "localhost"])
        server = _Server(configured(app, certificate))
        server.board = board
        begin()
        for role, password in (users.begin() if users else {}).items():
            print(f"New login, shown only now: {role} / {password}")
        for name in own_addresses() if bound.is_unspecified else [shown]:
            scheme = "https" if certificate else "http"
            print(f"Dashboard: {scheme}://{name}:{port}/{page} (Ctrl-C stops it)", flush=True)
        server.run([listener])
    board.close()
    if board.book and (payments := who_pays_whom(dict(board.book.balances))):
        print("\n  ".join(["The accounts as they stood:", *(each.describe() for each in payments)]))
    if rig:
        rig.phone.close()
