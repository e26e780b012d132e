"""A photo or a video of a table that was never set up, and the moments read from it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from paigow.common.errors import InputError
from paigow.evidence.media.clips import CLIP_FPS
from paigow.vision.detect.reader import sure_faces
from paigow.vision.scene.motion import change_mask, make_thumbnail
from paigow.vision.sighting import Sighting
from paigow.vision.sources.frames import Frame, load_still_frame, video_frames
from paigow.vision.sources.images import resize_to_fit

MAX_UPLOAD_MEGABYTES, MAX_VIDEO_S = 500, 300
_MOMENTS_TRIED, _MOMENTS_KEPT = 12, 24
_TRIED_PX = 1920


@dataclass(frozen=True, slots=True)
class Moment:
    time_s: float
    size_wh: tuple[int, int]
    tiles: list[Sighting]


class Upload:
    def __init__(self, path: Path, read_tiles: Callable[[Frame], list[Sighting]]) -> None:
        self.path, self._read_tiles = path, read_tiles
        self.moments: dict[float, Moment] = {}
        self.seconds = 0.0  # of a video
        self.is_video = False  # known once a frame has been read

    def frames(self) -> Iterator[Frame]:
        if picture := load_still_frame(self.path):
            yield picture
            return
        self.is_video = True
        for frame in video_frames(self.path, CLIP_FPS):
            if frame.time_s > MAX_VIDEO_S:
                raise InputError(
                    f"the video is over {MAX_VIDEO_S // 60} minutes: cut the round out"
                )
            yield Frame(frame.image_rgb, round(frame.time_s, 3))

    def frame_at(self, time_s: float) -> Frame:
        for frame in self.frames():
            if frame.time_s >= time_s - 0.5 / CLIP_FPS:
                break
        return frame

    def read(self, frame: Frame) -> Moment:
        if frame.time_s not in self.moments:
            if len(self.moments) >= _MOMENTS_KEPT:
                raise InputError(f"at most {_MOMENTS_KEPT} moments of one video are read")
            tiles = self._read_tiles(frame)
            self.moments[frame.time_s] = Moment(frame.time_s, frame.size_wh, tiles)
        return self.moments[frame.time_s]

    def best_frame(self) -> Frame:
        """Of the calmest frame in each stretch, the one in which most tiles are surely read."""
        frames = self.frames()
        first = next(frames)
        if not self.is_video:
            return first
        stirs, before = {}, None
        for frame in chain([first], frames):
            thumbnail = make_thumbnail(frame.image_rgb, max(frame.size_wh) / 30)
            change = change_mask(before, thumbnail, has_tiles=False)
            stirs[frame.time_s], before = 0.0 if change is None else float(change.mean()), thumbnail
        self.seconds = max(stirs)
        stretch_s = max(self.seconds / _MOMENTS_TRIED, 1.0)
        calmest = {t // stretch_s: t for t in sorted(stirs, key=lambda t: (-stirs[t], t))}
        tried = (frame for frame in self.frames() if frame.time_s in calmest.values())
        return max(tried, key=self._faces_in)

    def _faces_in(self, frame: Frame) -> int:
        smaller = Frame(resize_to_fit(frame.image_rgb, _TRIED_PX), frame.time_s)
        return len(sure_faces(self._read_tiles(smaller)))
