"""Binding a port and configuring uvicorn, with errors that name the cause."""

import asyncio
import socket

import uvicorn
from fastapi import FastAPI

from paigow.api.http.tls import Certificate
from paigow.common.errors import InputError
from paigow.common.text import quote_text

SHUTDOWN_TIMEOUT_S = 3
_CLOSE_GRACE_S = 0.5  # then connections that are still open are aborted


class Server(uvicorn.Server):
    """A uvicorn server that stops promptly, whatever its clients do."""

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # An idle HTTPS client never answers TLS's closing message, and would hold up Ctrl-C.
        asyncio.get_running_loop().call_later(_CLOSE_GRACE_S, self._abort_connections)
        await super().shutdown(sockets)

    def _abort_connections(self) -> None:
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        # One that was already closing ignores the abort.
        self.server_state.connections.clear()


def listen(host: str, port: int) -> socket.socket:
    """Return a socket that listens on this address. Port 0 takes any free one."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except (OSError, UnicodeError, TypeError) as error:
        raise InputError(f"cannot listen on {quote_text(host)}, port {port}: {error}") from None
    # Connections inherit this. Without it a small event may wait 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def build_config(app: FastAPI, certificate: Certificate | None) -> uvicorn.Config:
    """Return uvicorn's settings, already loaded so that a bad certificate is refused now."""
    config = uvicorn.Config(
        app,
        log_level="warning",
        timeout_graceful_shutdown=SHUTDOWN_TIMEOUT_S,
        ssl_certfile=certificate.chain if certificate else None,
        ssl_keyfile=certificate.key if certificate else None,
    )
    try:
        config.load()
    except OSError as error:
        path = certificate.chain if certificate else ""
        raise InputError(f"{path}: not a PEM certificate with its key: {error}") from None
    return config
