"""Running the chain over a feed, and holding what the pages show."""

import logging
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from threading import Event, Lock, Thread

from paigow.common.errors import InputError
from paigow.common.toml_files import Json
from paigow.evidence.rounds.media_recorder import Filming
from paigow.evidence.rounds.recorder import UNSEEN_ROUND_S, Recorder, seqs_of
from paigow.runtime.feeds import NO_FEED, Feed
from paigow.runtime.outputs.event_buffer import Journal
from paigow.runtime.outputs.metrics import Metrics
from paigow.runtime.outputs.previews import Crops, Snapshot, SpotPictures
from paigow.runtime.outputs.state import state_of_play
from paigow.runtime.picture_collector import Collector
from paigow.table.layout.table import Table
from paigow.table.ledger.ledger import Book
from paigow.table.session.session import Desk
from paigow.vision.detect.reader import Reader
from paigow.vision.scene.analyzer import Watcher
from paigow.vision.sources.frames import Frame

_STOP_S = 3.0
_KEYS_KEPT = 1000


class Board:
    """One thread follows the feed. Others read `state`, which is replaced whole, or `tap`."""

    def __init__(
        self, reader: Reader, table: Table | None, recorder: Recorder | None = None
    ) -> None:
        self.reader, self.feed, self.recorder = reader, NO_FEED, recorder
        self.collector: Collector | None = None
        self.tell_pit: Callable[[Json], str] | None = None  # gives the link's trouble
        self._filming = Filming(recorder) if recorder else None
        self._unfilmed: list[int] = []  # events logged since the last frame
        self.journal, self.metrics = Journal(), Metrics()
        self.crops, self.spot_pictures = Crops(), SpotPictures()
        self.closing = Event()
        self.snapshot: Snapshot | None = None
        self.state: Json = {}
        self._lock = Lock()
        self._desk: Desk | None = None
        self._keys: deque[str] = deque(maxlen=_KEYS_KEPT)
        self._watcher = Watcher(reader)
        self._follower: tuple[Thread, Event] | None = None
        self._status, self._problem = "starting", ""
        self._seen_s: float | None = None
        self.set_table(table)

    @property
    def table(self) -> Table | None:
        return self._desk.game.table if self._desk else None

    @property
    def book(self) -> Book | None:
        return self._desk.book if self._desk else None

    def check_table(self, table: Table) -> None:
        book = self.book
        if book and any(book.balances.values()) and not table.is_same_game(book.coming.table):
            raise InputError(
                "other rules, seats or a first banker would lose the accounts:"
                " print the sheet and end the evening first"
            )

    def set_table(self, table: Table | None) -> None:
        """If only outlines have changed, the game goes on."""
        with self._lock:
            if table:
                self._watcher = Watcher.of_table(self.reader, table)
                if not (self._desk and self._desk.game.refit(table)):
                    self._desk = self.recorder.desk_for(table) if self.recorder else Desk(table)
                    self._seen_s = time.monotonic() if self._desk.game.has_begun else None
                    self.spot_pictures = SpotPictures()
            self._publish()

    def follow(self, feed: Feed) -> None:
        self.stop()
        stop = Event()
        with self._lock:
            self.feed, self.snapshot, self._status, self._problem = feed, None, "starting", ""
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
    def still(self) -> Iterator[Desk | None]:
        """Holds play still, for a change that may or may not touch this evening."""
        with self._lock:
            yield self._desk
            self._publish()

    def tap(self, key: str, change: Callable[[Desk], None]) -> Json:
        """A person's tap, whose results are told as the camera's are. A `key` counts once."""
        with self._lock:
            if self._desk is None:
                raise InputError("no table is set up")
            if not key or key not in self._keys:
                change(self._desk)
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
                    self._set_status("lost", feed.newest.problem if feed.newest else "")
                    continue
                # Files count time from zero, but the game's must never run backwards.
                if offset_s is None:
                    offset_s = max(time.monotonic(), self._seen_s or 0) - frame.time_s
                with self.metrics.frame_seconds.time():
                    self._read(replace(frame, time_s=frame.time_s + offset_s), feed)
                if feed.newest:
                    stop.wait(self._watcher.may_wait_s)
        except InputError as error:
            status, problem = "failed", str(error)
        except Exception:
            # Left unsaid, the last verdict would go on looking live.
            logging.getLogger(__name__).exception("reading stopped")
            status, problem = "failed", "an internal fault: see the server's output"
        if not stop.is_set():
            with self._lock:
                if self._desk:
                    self._desk.game.end()
            self._set_status(status, problem)

    def _read(self, frame: Frame, feed: Feed) -> None:
        watcher, desk = self._watcher, self._desk
        watcher.is_surveying = bool(desk and desk.game.opening.needs_survey)
        view = watcher.look(frame)
        trouble = view.trouble if feed.newest or view.trouble == "dark" else None
        with self._lock:
            sightings = list(view.sightings)
            if desk is not self._desk:
                return  # another table was set up meanwhile
            if desk and not trouble:
                game = desk.game
                if self._seen_s and frame.time_s - self._seen_s > UNSEEN_ROUND_S and feed.newest:
                    game.doubt_the_count()
                game.step(view)
                sightings = [track.reading for track in game.tracks]
                if game.opening.holds_play:
                    sightings = list(view.survey or ())
                self.spot_pictures.update(game, watcher.spot_picture)
                self._seen_s = frame.time_s if game.has_begun else None
            self.snapshot = Snapshot(frame, sightings)
            self._status, self._problem = trouble or "playing", ""
            self._publish(frame)
            if desk and self.recorder and self._filming and not trouble:
                self.recorder.pulse()
                is_still = watcher.may_wait_s > 0
                self._filming.see(desk, frame, sightings, self._unfilmed, is_still=is_still)
                self._unfilmed = []
                if self.collector:
                    self.collector.see(desk, frame)

    def _set_status(self, status: str, problem: str) -> None:
        with self._lock:
            self._status, self._problem = status, problem
            self._publish()

    def _publish(self, frame: Frame | None = None) -> None:
        desk, feed, recorder = self._desk, self.feed, self.recorder
        if desk:
            desk.catch_up()
            if frame and desk.report and not desk.report.is_over:
                self.crops.update(desk.report, desk.game.tracks, frame)
            self._tell_news(desk)
        self.metrics.camera_up.set(self._status == "playing")
        self.metrics.camera_per_s.set(feed.newest.per_s if feed.newest else 0)
        state: Json = {
            "source": feed.kind,
            "status": self._status,
            "problem": self._problem or None,
        }
        state |= state_of_play(desk) | {"evidence": recorder and recorder.to_json()}
        self.state = state | {"pit": self.tell_pit and {"trouble": self.tell_pit(state) or None}}

    def _tell_news(self, desk: Desk) -> None:
        """An event is logged, and only then shown."""
        news = desk.news()
        if self.recorder:
            news = self.recorder.record(desk, news)
            self._unfilmed = [*self._unfilmed, *seqs_of(news)][-_KEYS_KEPT:]
        for event in news:
            self.journal.add(event)
            self.metrics.count(event)
