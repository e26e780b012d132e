"""Streams a video over and over in real time, on localhost, as a network camera would."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from pathlib import Path
from threading import Event, Thread

import av

# Without its length, a frame is not known to be whole until the next begins.
_LOW_LATENCY_OPTIONS = {"flush_packets": "1", "omit_video_pes_length": "0"}


class StreamServer:
    """Serves a video that is `seconds` long as an endless MPEG-TS stream over HTTP."""

    def __init__(self, video: Path, seconds: float) -> None:
        self.address = ""
        self.began_s = 0.0  # by the wall clock, when the latest viewer was sent the first frame
        self._video = video
        self._duration_s = seconds
        self._stopped = Event()

    @contextmanager
    def running(self) -> Iterator[None]:
        """Serve on a free port, at `address`, until the block ends."""
        send = self._send

        class Handler(BaseHTTPRequestHandler):
            disable_nagle_algorithm = True

            def do_GET(self) -> None:
                self.send_response(200)
                self.end_headers()
                with suppress(OSError, av.FFmpegError):
                    send(self.wfile)

            def log_message(self, format: str, *args: object) -> None:
                pass

        with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
            self.address = f"http://127.0.0.1:{server.server_port}/"
            Thread(target=server.serve_forever, daemon=True).start()
            try:
                yield
            finally:
                self._stopped.set()
                server.shutdown()

    def _send(self, viewer: object) -> None:
        """Write each packet when its time comes, from the video's start, until stopped."""
        with av.open(viewer, "w", "mpegts", options=_LOW_LATENCY_OPTIONS) as output:
            self.began_s = time.time()
            stream = None
            for repeat in count():
                with av.open(str(self._video)) as source:
                    stream = stream or output.add_stream_from_template(source.streams.video[0])
                    for packet in source.demux(video=0):
                        if packet.pts is None or packet.time_base is None:
                            continue
                        time_s = repeat * self._duration_s + float(packet.pts * packet.time_base)
                        if self._stopped.wait(self.began_s + time_s - time.time()):
                            return
                        packet.pts = packet.dts = round(time_s / packet.time_base)
                        packet.stream = stream
                        output.mux(packet)
