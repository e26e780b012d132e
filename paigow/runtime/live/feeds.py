"""Where the dashboard's frames come from."""

import re
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, repeat, takewhile
from pathlib import Path
from threading import Event

from paigow.common.errors import InputError
from paigow.common.files import is_folder
from paigow.common.text import normalize_text
from paigow.runtime.outputs.state import Source
from paigow.vision.arrays import Pixels
from paigow.vision.sources.camera import live_frames
from paigow.vision.sources.camera_address import parse_address
from paigow.vision.sources.folder import frames_from_stills, list_pictures, watch_folder
from paigow.vision.sources.frames import Frame, load_still_frame, video_frames
from paigow.vision.sources.latest_frame import LatestFrameBuffer

PHONE = "phone"
_FOLDER_POLL_S = 0.5


@dataclass(frozen=True, slots=True)
class Feed:
    """A source of frames that has been opened."""

    kind: Source
    frames: Callable[[Event], Iterable[Frame | None]]  # None while a camera is lost
    display_name: str = ""  # how pages and the table file name it
    secret: str = field(default="", repr=False)  # its whole address, if that holds more
    buffer: LatestFrameBuffer | None = None  # of a live source


NO_FEED = Feed("none", lambda stop: ())


def failing_feed(error: InputError) -> Feed:
    """Return a feed that raises the error once it is followed, so that the page shows it."""

    def fail(stop: Event) -> Iterable[Frame]:
        raise error

    return Feed("none", fail)


def open_feed(source: str, user: str = "", password: str = "") -> Feed:
    """Open any source but a phone. A bad file or address is refused here."""
    buffer = LatestFrameBuffer()
    if re.fullmatch("[0-9]{1,3}", number := normalize_text(source)):
        return Feed(
            "camera", lambda stop: live_frames(int(number), buffer, stop), number, "", buffer
        )
    if "://" in source or re.match(r"\w\w+:.*@", source):
        address = parse_address(source, user, password)
        secret = address.full_url if address.full_url != address.redacted_url else ""
        return Feed(
            "camera",
            lambda stop: live_frames(address, buffer, stop),
            address.redacted_url,
            secret,
            buffer,
        )
    path = Path(source)
    if is_folder(path):
        list_pictures(path)
        return Feed("folder", lambda stop: _folder_frames(path, stop), str(path.resolve()))
    if picture := load_still_frame(path):
        frames = frames_from_stills(repeat(picture.image_rgb))
        return Feed("picture", lambda stop: in_real_time(frames, stop), str(path.resolve()))
    decoded = video_frames(path)
    frames = chain([next(decoded)], decoded)
    return Feed("video", lambda stop: in_real_time(frames, stop), str(path.resolve()))


def _folder_frames(folder: Path, stop: Event) -> Iterator[Frame]:
    arriving = takewhile(lambda _: not stop.is_set(), watch_folder(folder))

    def pictures() -> Iterator[Pixels]:
        for image_rgb in arriving:
            if image_rgb is None:
                stop.wait(_FOLDER_POLL_S)
            else:
                yield image_rgb

    return in_real_time(frames_from_stills(pictures()), stop)


def in_real_time(frames: Iterable[Frame], stop: Event) -> Iterator[Frame]:
    """Yield frames no faster than they were filmed. A slow machine drops none, and plays slower."""
    began_s = time.monotonic()
    for frame in frames:
        began_s = max(began_s, time.monotonic() - frame.time_s)
        if stop.wait(began_s + frame.time_s - time.monotonic()):
            return
        yield frame
