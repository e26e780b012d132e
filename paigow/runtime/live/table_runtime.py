"""Running the chain over a feed, and holding what the pages show."""

import logging
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from threading import Event, Lock, Thread

from paigow.common.errors import InputError
from paigow.common.json_types import Json
from paigow.evidence.rounds.media_recorder import MediaRecorder
from paigow.evidence.rounds.recorder import UNSEEN_ROUND_S, Recorder, seqs_of
from paigow.runtime.live.feeds import NO_FEED, Feed
from paigow.runtime.live.picture_collector import PictureCollector
from paigow.runtime.outputs.event_buffer import EventBuffer
from paigow.runtime.outputs.metrics import Metrics
from paigow.runtime.outputs.previews import Preview, SpotPictures, TileCrops
from paigow.runtime.outputs.state import state_of_play
from paigow.table.layout.table import Table
from paigow.table.ledger.ledger import Ledger
from paigow.table.session.session import Session
from paigow.vision.detect.reader import Reader
from paigow.vision.scene.analyzer import FrameAnalyzer
from paigow.vision.sources.frames import Frame

_STOP_S = 3.0
_KEYS_KEPT = 1000


class TableRuntime:
    """One thread follows the feed. Others read `state`, which is replaced whole, or `tap`."""

    def __init__(
        self, reader: Reader, table: Table | None, recorder: Recorder | None = None
    ) -> None:
        self.reader, self.feed, self.recorder = reader, NO_FEED, recorder
        self.collector: PictureCollector | None = None
        self.send_status: Callable[[Json], str] | None = None  # gives the link's trouble
        self._filming = MediaRecorder(recorder) if recorder else None
        self._unfilmed: list[int] = []  # events logged since the last frame
        self.events, self.metrics = EventBuffer(), Metrics()
        self.crops, self.spot_pictures = TileCrops(), SpotPictures()
        self.closing = Event()
        self.preview: Preview | None = None
        self.state: Json = {}
        self._lock = Lock()
        self._session: Session | None = None
        self._keys: deque[str] = deque(maxlen=_KEYS_KEPT)
        self._analyzer = FrameAnalyzer(reader)
        self._follower: tuple[Thread, Event] | None = None
        self._status, self._problem = "starting", ""
        self._seen_s: float | None = None
        self.set_table(table)

    @property
    def table(self) -> Table | None:
        return self._session.game.table if self._session else None

    @property
    def ledger(self) -> Ledger | None:
        return self._session.ledger if self._session else None

    def check_table(self, table: Table) -> None:
        ledger = self.ledger
        if ledger and any(ledger.balances.values()) and not table.is_same_game(ledger.coming.table):
            raise InputError(
                "other rules, seats or a first banker would lose the accounts:"
                " print the sheet and end the evening first"
            )

    def set_table(self, table: Table | None) -> None:
        """If only outlines have changed, the game goes on."""
        with self._lock:
            if table:
                self._analyzer = FrameAnalyzer.for_table(self.reader, table)
                if not (self._session and self._session.game.refit(table)):
                    self._session = (
                        self.recorder.open_session(table) if self.recorder else Session(table)
                    )
                    self._seen_s = time.monotonic() if self._session.game.has_begun else None
                    self.spot_pictures = SpotPictures()
            self._publish()

    def start(self, feed: Feed) -> None:
        self.stop()
        stop = Event()
        with self._lock:
            self.feed, self.preview, self._status, self._problem = feed, None, "starting", ""
            self._publish()
        self._follower = Thread(target=self._follow, args=(feed, stop), daemon=True), stop
        self._follower[0].start()

    def stop(self) -> None:
        if self._follower:
            self._follower[1].set()
            self._follower[0].join(_STOP_S)

    def close(self) -> None:
        self.stop()
        if self.collector:
            self.collector.close()
        if self._filming:
            with self._lock:
                self._filming.close()
                self._filming = None
                self._publish()

    @contextmanager
    def locked(self) -> Iterator[Session | None]:
        """Holds play still, for a change that may or may not touch this evening."""
        with self._lock:
            yield self._session
            self._publish()

    def tap(self, key: str, change: Callable[[Session], None]) -> Json:
        """A person's tap, whose results are told as the camera's are. A `key` counts once."""
        with self._lock:
            if self._session is None:
                raise InputError("no table is set up")
            if not key or key not in self._keys:
                change(self._session)
                self._keys.append(key)
                self._publish()
            return self.state

    def _follow(self, feed: Feed, stop: Event) -> None:
        status, problem, offset_s = "ended", "", None
        try:
            for frame in feed.frames(stop):
                if stop.is_set():
                    return
                if frame is None:
                    self._set_status("lost", feed.buffer.problem if feed.buffer else "")
                    continue
                # Files count time from zero, but the game's must never run backwards.
                if offset_s is None:
                    offset_s = max(time.monotonic(), self._seen_s or 0) - frame.time_s
                with self.metrics.frame_seconds.time():
                    self._read(replace(frame, time_s=frame.time_s + offset_s), feed)
                if feed.buffer:
                    stop.wait(self._analyzer.idle_wait_s)
        except InputError as error:
            status, problem = "failed", str(error)
        except Exception:
            # Left unsaid, the last verdict would go on looking live.
            logging.getLogger(__name__).exception("reading stopped")
            status, problem = "failed", "an internal fault: see the server's output"
        if not stop.is_set():
            with self._lock:
                if self._session:
                    self._session.game.end()
            self._set_status(status, problem)

    def _read(self, frame: Frame, feed: Feed) -> None:
        analyzer, session = self._analyzer, self._session
        analyzer.scans_full_frame = bool(session and session.game.set_check.needs_scan)
        view = analyzer.analyze(frame)
        trouble = view.trouble if feed.buffer or view.trouble == "dark" else None
        with self._lock:
            sightings = list(view.sightings)
            if session is not self._session:
                return  # another table was set up meanwhile
            if session and not trouble:
                game = session.game
                if self._seen_s and frame.time_s - self._seen_s > UNSEEN_ROUND_S and feed.buffer:
                    game.doubt_banker()
                game.step(view)
                sightings = [track.reading for track in game.tracks]
                if game.set_check.holds_play:
                    sightings = list(view.full_scan or ())
                self.spot_pictures.update(game, analyzer.spot_picture)
                self._seen_s = frame.time_s if game.has_begun else None
            self.preview = Preview(frame, sightings)
            self._status, self._problem = trouble or "playing", ""
            self._publish(frame)
            if session and self.recorder and self._filming and not trouble:
                self.recorder.mark_alive()
                is_still = analyzer.idle_wait_s > 0
                self._filming.add_frame(
                    session, frame, sightings, self._unfilmed, is_still=is_still
                )
                self._unfilmed = []
                if self.collector:
                    self.collector.update(session, frame)

    def _set_status(self, status: str, problem: str) -> None:
        with self._lock:
            self._status, self._problem = status, problem
            self._publish()

    def _publish(self, frame: Frame | None = None) -> None:
        session, feed, recorder = self._session, self.feed, self.recorder
        if session:
            session.sync()
            if frame and session.report and not session.report.is_over:
                self.crops.update(session.report, session.game.tracks, frame)
            self._tell_news(session)
        self.metrics.camera_up.set(self._status == "playing")
        self.metrics.camera_per_s.set(feed.buffer.per_s if feed.buffer else 0)
        state: Json = {
            "source": feed.kind,
            "status": self._status,
            "problem": self._problem or None,
        }
        state |= state_of_play(session) | {"evidence": recorder and recorder.to_json()}
        self.state = state | {
            "pit": self.send_status and {"trouble": self.send_status(state) or None}
        }

    def _tell_news(self, session: Session) -> None:
        """An event is logged, and only then shown."""
        events = session.take_events()
        if self.recorder:
            events = self.recorder.record(session, events)
            self._unfilmed = [*self._unfilmed, *seqs_of(events)][-_KEYS_KEPT:]
        for event in events:
            self.events.add(event)
            self.metrics.count(event)
