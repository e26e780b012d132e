"""A round's pictures: the frames in which its seats were read, and a clip of it all."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import av

from paigow.evidence.log.chain import PendingEvent
from paigow.evidence.log.database import UnwritableError
from paigow.evidence.log.media_folder import MediaFolder
from paigow.evidence.media.clips import CLIP_FPS, ClipWriter
from paigow.evidence.rounds.recorder import Recorder
from paigow.table.rounds.reports import SeatReport
from paigow.table.session.session import Session
from paigow.vision.sighting import Sighting, position_key
from paigow.vision.sources.frames import Frame
from paigow.vision.sources.images import encode_jpeg

_IDLE_PER_S = 1
_IDLE_S, _LONGEST_CLIP_S = 30.0, 600.0
_MOST_CLIPS, _MOST_FRAMES = 3, 40  # of one round
_FRAME_QUALITY = 92


def save_frame(
    media: MediaFolder,
    label: str,
    frame: Frame,
    seats: Mapping[str, Sequence[Sighting]],
    **more: object,
) -> PendingEvent:
    tiles = {
        seat: [tile.to_json() for tile in sorted(each, key=position_key)]
        for seat, each in seats.items()
    }
    fields = {"role": "frame", "size": frame.size_wh, "seats": tiles, **more}
    return media.save(label, encode_jpeg(frame.image_rgb, _FRAME_QUALITY), ".jpg", fields)


class MediaRecorder:
    """Its work is done on other threads. A live table drops a clip's frames sooner than wait."""

    def __init__(self, recorder: Recorder, *, live: bool = True) -> None:
        self._recorder, self._store, self._live = recorder, recorder.store, live
        self._worker = ThreadPoolExecutor(1, "evidence")
        self._clip: ClipWriter | None = None
        self._label = ""
        self._clips = self._frames = 0
        self._seen: dict[str, tuple[Sighting, ...]] = {}
        self._unsaved: dict[str, Frame] = {}

    def add_frame(
        self,
        desk: Session,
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
            entered = desk.latest_entry.entered if desk.latest_entry else frozenset()
            self._save_frames(list(entered))
            seats = (report.banker, *report.players)
            self._keep_frames([each for each in seats if each.seat not in entered], frame)
        else:
            self._save_frames(list(self._unsaved))
        if on_table and self._clips >= _MOST_CLIPS:
            return
        clip = self._clip = self._clip or ClipWriter(self._store, frame, self._guarded)
        clip.label = self._label if on_table else clip.label
        is_playing = (
            on_table or game.has_shown or game.dice_and_bets.is_dealt or game.dice_and_bets.dice
        )
        clip.add(
            frame,
            tiles,
            seqs,
            CLIP_FPS if is_playing and not is_still else _IDLE_PER_S,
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
            self._store.append([save_frame(self._store.media, label, frame, tiles)])

    @contextmanager
    def _guarded(self, label: Callable[[], str]) -> Iterator[None]:
        try:
            yield
            self._recorder.media_error = ""
        except (UnwritableError, OSError, av.FFmpegError) as error:
            self._recorder.media_error = cause = getattr(error, "strerror", None) or str(error)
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
