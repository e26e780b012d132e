"""Where the dashboard's frames come from."""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from threading import Event
from typing import Literal

from paigow.rules import InputError
from paigow.vision.camera import is_live_source, live_frames
from paigow.vision.frames import Frame, still_picture, video_frames


@dataclass(frozen=True, slots=True)
class Feed:
    kind: Literal["none", "picture", "video", "camera", "rendered"]
    frames: Callable[[Event], Iterable[Frame | None]]  # None while a camera is lost


def open_feed(source: str | None) -> Feed:
    """A bad file is refused here, before the server starts."""
    if source is None:
        return Feed("none", lambda stop: ())
    if is_live_source(source):
        return Feed("camera", lambda stop: live_frames(source, stop))
    if "://" in source:
        # The address is not quoted: it may hold a password.
        raise InputError("--source: a camera's address starts with rtsp://, http:// or https://")
    if picture := still_picture(Path(source)):
        return Feed("picture", lambda stop: [picture])
    frames = video_frames(Path(source))
    first = next(frames)
    return Feed("video", lambda stop: paced(chain([first], frames), stop))


def paced(frames: Iterable[Frame], stop: Event) -> Iterator[Frame]:
    """No faster than they were filmed. None is dropped, so a slow machine only plays slower."""
    began_s = time.monotonic()
    for frame in frames:
        began_s = max(began_s, time.monotonic() - frame.time_s)
        if stop.wait(began_s + frame.time_s - time.monotonic()):
            return
        yield frame
