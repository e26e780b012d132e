"""A phone as the camera. It has a small HTTPS server to itself, which serves nothing else."""

import hmac
import io
import secrets
import time
from collections.abc import Iterator
from pathlib import Path
from threading import Event, Thread

import segno
from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool

from paigow.api.http.bodies import read_body
from paigow.api.http.listener import SHUTDOWN_TIMEOUT_S, Server, build_config, listen
from paigow.api.http.pages import create_base_app, page_response
from paigow.api.http.tls import ensure_self_signed, local_addresses
from paigow.common.files import read_text
from paigow.common.private_files import write_private_file
from paigow.runtime.live.feeds import PHONE, Feed
from paigow.vision.sources.frames import Frame
from paigow.vision.sources.images import decode_image
from paigow.vision.sources.latest_frame import LatestFrameBuffer

_MOST_MEGABYTES = 8
_TAKE_OVER_S = 2.0  # a second phone must wait this long, or two views would alternate


class PhoneCamera:
    def __init__(self, home: Path, port: int) -> None:
        self._home, self._port = home, port
        self._newest = LatestFrameBuffer()
        self._key = ""
        self._sender, self._sent_s = "", 0.0
        self._server: tuple[Server, Thread] | None = None

    def open_feed(self) -> Feed:
        """Opens the phone's port, which stays open until `close`."""
        if self._server is None:
            self._key = self._kept_key()
            server = Server(build_config(self._app(), ensure_self_signed(self._home)))
            listener = listen("0.0.0.0", self._port)
            self._port = listener.getsockname()[1]
            self._server = server, Thread(target=server.run, args=([listener],), daemon=True)
            self._server[1].start()
        return Feed("phone", self._frames, PHONE, buffer=self._newest)

    def close(self) -> None:
        if self._server:
            self._server[0].should_exit = True
            self._server[1].join(SHUTDOWN_TIMEOUT_S)
        self._server = None

    def links(self) -> list[dict[str, str]]:
        """The key follows a #, so it is in no request line and no log."""
        links = [f"https://{ip}:{self._port}/#{self._key}" for ip in local_addresses()]
        codes = (segno.make(link).svg_data_uri(scale=5, light="white") for link in links)
        return [{"link": link, "qr": code} for link, code in zip(links, codes, strict=True)]

    def _frames(self, stop: Event) -> Iterator[Frame | None]:
        for frame in self._newest.frames(stop):
            self._newest.problem = "open the link on the phone, and keep its page in front"
            yield frame

    def _kept_key(self) -> str:
        """The same link still works after a restart."""
        path = self._home / "phone-key"
        if not path.exists():
            write_private_file(path, secrets.token_urlsafe(18))
        return read_text(path, 1).strip()

    def _app(self) -> FastAPI:
        app = create_base_app(with_schema=False)
        app.get("/")(lambda: page_response("phone"))

        @app.post("/frame", status_code=204)
        async def frame(request: Request, sender: str = "") -> Response:
            given = request.headers.get("authorization", "").encode(errors="replace")
            if not hmac.compare_digest(given, f"Bearer {self._key}".encode()):
                raise HTTPException(401, "this link is out of date: scan the code again")
            if sender != self._sender and time.monotonic() - self._sent_s < _TAKE_OVER_S:
                raise HTTPException(409, "another phone is already the camera")
            self._sender, self._sent_s = sender, time.monotonic()
            jpeg = io.BytesIO(await read_body(request, _MOST_MEGABYTES))
            image_rgb = await run_in_threadpool(decode_image, jpeg, "the frame")
            self._newest.put(lambda: image_rgb)
            return Response(status_code=204)

        return app
