"""Evenings told in sightings, and kept in a store."""

import json
import time
from contextlib import closing
from itertools import count, cycle

import numpy as np

from paigow.evidence.log.store import Store
from paigow.evidence.log.store_reader import StoreReader
from paigow.evidence.rounds import disputes
from paigow.evidence.rounds.change_forms import Change
from paigow.evidence.rounds.media_recorder import MediaRecorder
from paigow.evidence.rounds.recorder import Recorder, seqs_of
from paigow.runtime.live.feeds import Feed
from paigow.runtime.live.table_runtime import TableRuntime
from paigow.vision.sources.frames import Frame

from evenings import Evening
from stories import FIRST, SECOND, TABLE, laid, views

MODELS = {"finder": "0" * 64}
ATTRIBUTION = {"name": "Wu", "login": None, "reason": "the low hand"}


def picture(shade):
    return np.full((32, 48, 3), shade % 256, np.uint8)


class RecordedEvening(Evening):
    """`shown` is every event as a page would have been sent it."""

    def __init__(self, folder, table=TABLE, clock=time.time_ns, url=None, **stakes):
        self.store = Store(folder, url, clock)
        self.recorder, self.shown = Recorder(self.store, MODELS), []
        self._filming = MediaRecorder(self.recorder, live=False)
        super().__init__(table, self.recorder.open_session(table), **stakes)

    def caught_up(self, view=None):
        news = self.recorder.record(self.session, self.session.take_events())
        self.shown += news
        if view:
            self.recorder.mark_alive()
            frame = Frame(picture(round(view.time_s * 35)), view.time_s)
            self._filming.add_frame(self.session, frame, view.sightings, seqs_of(news))

    def correct(self, label, **change):
        signed = ATTRIBUTION | {"change": change}
        applied = Change(**change).apply
        disputes.correct_round(
            self.recorder, self.session, str(label), applied, signed, seen_seq=None
        )
        self.caught_up()
        return self

    def wait_for_media(self):
        """Waits for the pictures to be saved."""
        self._filming.close()
        self._filming = MediaRecorder(self.recorder, live=False)
        return self

    def close(self):
        self._filming.close()
        self.store.close()


def run_sql(folder, statement, *values):
    with closing(StoreReader(folder)) as archive, archive.database.writing() as connection:
        mark = "%s" if archive.url else "?"
        result = connection.exec_driver_sql(statement.replace("?", mark), values)
        return result.all() if result.returns_rows else []


def serve_until_killed(folder, url, client):
    """A real board on endless play, whose one client passes on whatever it is shown."""
    story = views(*((1, laid(**hands)) for hands in (FIRST, {}, SECOND, {})))

    class Watcher:
        idle_wait_s = 0

        def analyze(self, frame, scan_full_frame, ahead=cycle(story)):  # noqa: B008
            view = next(ahead)
            return type(view)(frame.time_s, view.size_wh, view.sightings)

    board = TableRuntime(None, TABLE, Recorder(Store(folder, url), MODELS))
    board._pipeline.analyzer, add = Watcher(), board.events.add

    def show(event):
        client.send(json.dumps([event.kind, event.fields]))
        add(event)

    board.events.add = show
    board.start(Feed("video", lambda stop: (Frame(picture(n), n / 5) for n in count())))
    board.closing.wait()
