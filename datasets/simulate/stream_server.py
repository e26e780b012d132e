"""A video sent over and over in real time, on localhost, as a network camera would send it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from pathlib import Path
from threading import Event, Thread

import av

# Without its length, a frame is not known to be whole until the next begins.
_AT_ONCE = {"flush_packets": "1", "omit_video_pes_length": "0"}


class StreamServer:
    def __init__(self, video: Path, seconds: float) -> None:
        self.address = ""
        self.began_s = 0.0  # by the wall clock, when the latest viewer was sent the first frame
        self._video, self._seconds = video, seconds
        self._over = Event()

    @contextmanager
    def running(self) -> Iterator[None]:
        send = self._send

        class Camera(BaseHTTPRequestHandler):
            disable_nagle_algorithm = True

            def do_GET(self) -> None:
                self.send_response(200)
                self.end_headers()
                with suppress(OSError, av.FFmpegError):
                    send(self.wfile)

            def log_message(self, format: str, *args: object) -> None:
                pass

        with ThreadingHTTPServer(("127.0.0.1", 0), Camera) as server:
            self.address = f"http://127.0.0.1:{server.server_port}/"
            Thread(target=server.serve_forever, daemon=True).start()
            try:
                yield
            finally:
                self._over.set()
                server.shutdown()

    def _send(self, viewer: object) -> None:
        with av.open(viewer, "w", "mpegts", options=_AT_ONCE) as output:
            self.began_s, stream = time.time(), None
            for lap in count():
                with av.open(str(self._video)) as source:
                    stream = stream or output.add_stream_from_template(source.streams.video[0])
                    for packet in source.demux(video=0):
                        if packet.pts is None or packet.time_base is None:
                            continue
                        time_s = lap * self._seconds + float(packet.pts * packet.time_base)
                        if self._over.wait(self.began_s + time_s - time.time()):
                            return
                        packet.pts = packet.dts = round(time_s / packet.time_base)
                        packet.stream = stream
                        output.mux(packet)
