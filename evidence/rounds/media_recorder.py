"""A round's pictures: the frames in which its seats were read, and a clip of it all."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import av

from paigow.evidence.log.chain import Entry
from paigow.evidence.log.database import UnwritableError
from paigow.evidence.log.media_folder import Media
from paigow.evidence.media.clips import CLIP_PER_S, Clip
from paigow.evidence.rounds.recorder import Recorder
from paigow.table.rounds.reports import SeatReport
from paigow.table.session.session import Desk
from paigow.vision.sighting import Sighting, as_lying
from paigow.vision.sources.frames import Frame
from paigow.vision.sources.images import jpeg_of

_IDLE_PER_S = 1
_IDLE_S, _LONGEST_CLIP_S = 30.0, 600.0
_MOST_CLIPS, _MOST_FRAMES = 3, 40  # of one round
_FRAME_QUALITY = 92


def saved_frame(
    media: Media, label: str, frame: Frame, seats: Mapping[str, Sequence[Sighting]], **more: object
) -> Entry:
    tiles = {
        seat: [tile.to_json() for tile in sorted(each, key=as_lying)]
        for seat, each in seats.items()
    }
    fields = {"role": "frame", "size": frame.size_wh, "seats": tiles, **more}
    return media.save(label, jpeg_of(frame.image_rgb, _FRAME_QUALITY), ".jpg", fields)


class Filming:
    """Its work is done on other threads. A live table drops a clip's frames sooner than wait."""

    def __init__(self, recorder: Recorder, *, live: bool = True) -> None:
        self._recorder, self._store, self._live = recorder, recorder.store, live
        self._worker = ThreadPoolExecutor(1, "evidence")
        self._clip: Clip | None = None
        self._label = ""
        self._clips = self._frames = 0
        self._seen: dict[str, tuple[Sighting, ...]] = {}
        self._unsaved: dict[str, Frame] = {}

    def see(
        self,
        desk: Desk,
        frame: Frame,
        tiles: Sequence[Sighting],
        seqs: Sequence[int],
        *,
        is_still: bool = False,
    ) -> None:
        """`seqs` are the events that were logged since the frame before."""
        game, report = desk.game, desk.report
        on_table = bool(report and not report.is_over)
        if report and on_table:
            if str(report.number) != self._label:
                self._save_frames(list(self._unsaved))
                self._label, self._clips, self._frames, self._seen = str(report.number), 0, 0, {}
            # What a person gave must not be stored as what the camera read.
            entered = desk.latest_page.entered if desk.latest_page else frozenset()
            self._save_frames(list(entered))
            seats = (report.banker, *report.players)
            self._keep_frames([each for each in seats if each.seat not in entered], frame)
        else:
            self._save_frames(list(self._unsaved))
        if on_table and self._clips >= _MOST_CLIPS:
            return
        clip = self._clip = self._clip or Clip(self._store, frame, self._guarded)
        clip.label = self._label if on_table else clip.label
        is_playing = on_table or game.has_shown or game.prelude.is_dealt or game.prelude.dice
        clip.add(
            frame,
            tiles,
            seqs,
            CLIP_PER_S if is_playing and not is_still else _IDLE_PER_S,
            waits=not self._live,
        )
        has_ended = clip.label and not on_table
        if has_ended or clip.seconds > (_LONGEST_CLIP_S if is_playing else _IDLE_S):
            self._clips += bool(clip.label)
            self._end_clip()

    def _keep_frames(self, seats: Sequence[SeatReport], frame: Frame) -> None:
        """A seat's frame is the one in which it was last read, and is saved once it is decided."""
        for each in seats:
            if each.reading.tiles and each.reading.tiles is not self._seen.get(each.seat):
                earlier, tiles = self._seen.get(each.seat, ()), each.reading.tiles
                if each.seat in self._unsaved or not _read_alike(earlier, tiles):
                    self._unsaved[each.seat] = frame
                self._seen[each.seat] = tiles
        self._save_frames([each.seat for each in seats if not each.reading.pending])

    def _save_frames(self, seats: Sequence[str]) -> None:
        due = {seat: self._unsaved.pop(seat) for seat in seats if seat in self._unsaved}
        for frame in {id(frame): frame for frame in due.values()}.values():
            self._frames += 1
            if self._frames <= _MOST_FRAMES:
                tiles = {seat: self._seen[seat] for seat in due if due[seat] is frame}
                self._worker.submit(self._save_frame, self._label, frame, tiles)

    def _save_frame(
        self, label: str, frame: Frame, tiles: Mapping[str, Sequence[Sighting]]
    ) -> None:
        with self._guarded(lambda: label):
            self._store.append([saved_frame(self._store.media, label, frame, tiles)])

    @contextmanager
    def _guarded(self, label: Callable[[], str]) -> Iterator[None]:
        try:
            yield
            self._recorder.media_trouble = ""
        except (UnwritableError, OSError, av.FFmpegError) as error:
            self._recorder.media_trouble = cause = getattr(error, "strerror", None) or str(error)
            if label():
                self._recorder.note_gap(label(), cause)

    def _end_clip(self) -> None:
        if self._clip:
            self._worker.submit(self._clip.end)
        self._clip = None

    def close(self) -> None:
        self._save_frames(list(self._unsaved))
        self._end_clip()
        self._worker.shutdown()


def _read_alike(earlier: Sequence[Sighting], tiles: Sequence[Sighting]) -> bool:
    def was_there(tile: Sighting) -> bool:
        return any(
            (old.face, old.sure) == (tile.face, tile.sure)
            and math.dist(old.centre_px, tile.centre_px) < tile.width_px / 2
            for old in earlier
        )

    return len(earlier) == len(tiles) and all(map(was_there, tiles))
