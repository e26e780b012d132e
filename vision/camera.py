"""Live frames from a USB camera or a network stream, always the newest."""

import re
import threading
import time
from collections.abc import Iterator

import av
import cv2

from paigow.vision.arrays import Pixels
from paigow.vision.frames import Frame, upright_rgb

_TIMEOUT_S = 5.0
_RETRY_S = 1.0
_SILENCE_S = 2.0


def is_live_source(source: str) -> bool:
    return re.match(r"[0-9]{1,3}$|(rtsps?|https?)://", source, re.IGNORECASE) is not None


def live_frames(source: str, stop: threading.Event) -> Iterator[Frame | None]:
    """Yields None while the camera is lost. It is tried again until `stop` is set."""
    newest: list[Frame] = []
    arrived = threading.Condition()

    def drain() -> None:
        while not stop.is_set():
            try:
                for image_rgb in _usb(int(source)) if source.isdigit() else _stream(source):
                    with arrived:
                        newest[:] = [Frame(image_rgb, time.monotonic())]
                        arrived.notify()
                    if stop.is_set():
                        return
            except (av.FFmpegError, OSError):
                pass  # silence tells of the loss; the error's text would quote the password
            stop.wait(_RETRY_S)

    threading.Thread(target=drain, daemon=True).start()
    while not stop.is_set():
        with arrived:
            frame = newest.pop() if arrived.wait_for(lambda: newest, _SILENCE_S) else None
        yield frame


def _stream(url: str) -> Iterator[Pixels]:
    with av.open(url, "r", options={"rtsp_transport": "tcp"}, timeout=_TIMEOUT_S) as container:
        for stream in container.streams.video[:1]:
            yield from (
                upright_rgb(frame) for frame in container.decode(stream) if not frame.is_corrupt
            )


def _usb(number: int) -> Iterator[Pixels]:
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    capture = cv2.VideoCapture(number)
    try:
        # Most webcams reach 1080p only when they may compress.
        capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, 1920)
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, 1080)
        while (grabbed := capture.read())[0]:
            yield cv2.cvtColor(grabbed[1], cv2.COLOR_BGR2RGB)
    finally:
        capture.release()
