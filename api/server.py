"""Serving the dashboard until it is told to stop."""

import contextlib
import socket
from threading import Thread
from types import FrameType

import uvicorn
from fastapi.middleware.trustedhost import TrustedHostMiddleware

from paigow.api.app import create_app
from paigow.api.board import Board
from paigow.api.feeds import Feed
from paigow.rules.errors import InputError
from paigow.rules.rulesets import RuleSet
from paigow.rules.text import quoted
from paigow.table.layout import Table
from paigow.vision.reader import Reader

_LOCAL_NAMES = ["127.0.0.1", "localhost"]
_SHUTDOWN_S = 3


class _Server(uvicorn.Server):
    board: Board

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        # uvicorn waits for responses to end, and an event stream never would.
        self.board.closing.set()
        super().handle_exit(sig, frame)


def serve(
    reader: Reader, table: Table | None, rules: RuleSet, feed: Feed, host: str, port: int
) -> None:
    board = Board(reader, table, feed)
    app = create_app(board, rules)
    try:
        listener = socket.create_server((host, port))
    except (OSError, UnicodeError, TypeError) as error:
        raise InputError(f"cannot listen on {quoted(host)}, port {port}: {error}") from None
    if host in _LOCAL_NAMES:
        # Or any web page could watch the table, by pointing a name of its own at this machine.
        app.add_middleware(TrustedHostMiddleware, allowed_hosts=_LOCAL_NAMES)
    server = _Server(
        uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=_SHUTDOWN_S)
    )
    server.board = board
    follower = Thread(target=board.follow_feed, daemon=True)
    follower.start()
    print(f"Dashboard: http://{host}:{listener.getsockname()[1]}/ (Ctrl-C stops it)", flush=True)
    with listener, contextlib.suppress(KeyboardInterrupt):
        server.run([listener])
    board.closing.set()
    follower.join(_SHUTDOWN_S)
