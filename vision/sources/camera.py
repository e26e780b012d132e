"""Draining a USB camera or a network stream, and opening it again whenever it fails."""

import sys
import threading
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from functools import partial

import av
import cv2

from paigow.vision.arrays import Pixels
from paigow.vision.sources.camera_address import CameraAddress
from paigow.vision.sources.frames import (
    PIXEL_LIMIT,
    Frame,
    pixel_aspect_ratio,
    skip_damaged,
    to_upright_rgb,
)
from paigow.vision.sources.latest_frame import LatestFrameBuffer

_TIMEOUT_S = 5.0
_RETRY_S = 1.0
_SILENCES_TO_ABANDON, _MOST_ABANDONED = 8, 3
_STREAM_OPTIONS = {
    "rtsp_transport": "tcp",  # UDP loses packets, which smears the picture
    "analyzeduration": "500000",
    "protocol_whitelist": "rtsp,rtsps,rtp,tcp,tls,http,https",
    **PIXEL_LIMIT,
}
_USB_BACKENDS = {"linux": cv2.CAP_V4L2, "darwin": cv2.CAP_AVFOUNDATION, "win32": cv2.CAP_MSMF}
# FFmpeg's own messages quote the address, password and all.
_PROBLEMS: dict[type[Exception], str] = {
    av.error.HTTPUnauthorizedError: "the camera refused the user name or the password",
    av.error.HTTPForbiddenError: "the camera refused the user name or the password",
    av.error.HTTPNotFoundError: "the camera has no stream at that path",
    ConnectionRefusedError: "the camera refused the connection",
}

Pictures = Generator[Callable[[], Pixels], None, None]


def live_frames(
    source: int | CameraAddress, newest: LatestFrameBuffer, stop: threading.Event
) -> Iterator[Frame | None]:
    """Yields None while the camera is lost. It is tried again until `stop` is set."""
    drains: list[threading.Thread] = []

    def drain() -> None:
        def is_wanted() -> bool:
            return not stop.is_set() and drains[-1] is threading.current_thread()

        while is_wanted():
            problem = "the camera sends no picture"
            try:
                with closing(_usb(source) if isinstance(source, int) else _stream(source)) as shots:
                    for pixels in shots:
                        if not is_wanted():
                            return
                        newest.put(pixels)
            except (av.FFmpegError, OSError, cv2.error) as error:
                known = (text for kind, text in _PROBLEMS.items() if isinstance(error, kind))
                problem = next(known, "the camera does not answer with video")
            newest.problem = problem
            stop.wait(_RETRY_S)

    def begin() -> None:
        drains[:] = [thread for thread in drains if thread.is_alive()]
        if len(drains) <= _MOST_ABANDONED:
            drains.append(threading.Thread(target=drain, daemon=True))
            drains[-1].start()

    begin()
    silences = 0
    for frame in newest.frames(stop):
        silences = 0 if frame else silences + 1
        if silences == _SILENCES_TO_ABANDON:
            # A USB driver's read has no timeout, so a hung one is left behind.
            silences = 0
            begin()
        yield frame


def _stream(address: CameraAddress) -> Pictures:
    with av.open(address.full_url, "r", options=_STREAM_OPTIONS, timeout=_TIMEOUT_S) as container:
        for stream in container.streams.video[:1]:
            if stream.codec_context is not None:  # else decoding reports the unknown codec
                stream.codec_context.options = dict(PIXEL_LIMIT)
            for frame in skip_damaged(container.decode(stream)):
                yield partial(to_upright_rgb, frame, pixel_aspect_ratio(stream))


def _usb(number: int) -> Pictures:
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    capture = cv2.VideoCapture(number, _USB_BACKENDS.get(sys.platform, cv2.CAP_ANY))
    try:
        # Most webcams reach 1080p at full rate only when they may compress.
        capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, 1920)
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, 1080)
        capture.set(cv2.CAP_PROP_FPS, 30)
        while (grabbed := capture.read())[0]:
            yield partial(cv2.cvtColor, grabbed[1], cv2.COLOR_BGR2RGB)
    finally:
        capture.release()
