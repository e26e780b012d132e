"""Binding a port and configuring uvicorn, with errors that name the cause."""

import asyncio
import socket

import uvicorn
from fastapi import FastAPI

from paigow.api.http.tls import Certificate
from paigow.common.errors import InputError
from paigow.common.text import quote_text

SHUTDOWN_TIMEOUT_S = 3
_GOODBYE_S = 0.5


class Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # An idle HTTPS client never answers the goodbye, and would hold up Ctrl-C.
        asyncio.get_running_loop().call_later(_GOODBYE_S, self._cut_off)
        await super().shutdown(sockets)

    def _cut_off(self) -> None:
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        # One that was already closing ignores the abort.
        self.server_state.connections.clear()


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except (OSError, UnicodeError, TypeError) as error:
        raise InputError(f"cannot listen on {quote_text(host)}, port {port}: {error}") from None
    # Connections inherit this. Without it a small event may wait 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def build_config(app: FastAPI, certificate: Certificate | None) -> uvicorn.Config:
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
        where = certificate.chain if certificate else ""
        raise InputError(f"{where}: not a PEM certificate with its key: {error}") from None
    return config
