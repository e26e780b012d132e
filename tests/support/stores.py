"""Evenings told in sightings, and kept in a store."""

import json
import time
from contextlib import closing
from itertools import count, cycle

import numpy as np

from paigow.evidence.log.store import Store
from paigow.evidence.log.store_reader import Archive
from paigow.evidence.rounds import disputes
from paigow.evidence.rounds.change_forms import Change
from paigow.evidence.rounds.media_recorder import Filming
from paigow.evidence.rounds.recorder import Recorder, seqs_of
from paigow.runtime.feeds import Feed
from paigow.runtime.table_runtime import Board
from paigow.vision.sources.frames import Frame

from evenings import Evening
from stories import FIRST, SECOND, TABLE, laid, views

MODELS = {"finder": "0" * 64}
SIGNED = {"name": "Wu", "login": None, "reason": "the low hand"}


def picture(shade):
    return np.full((32, 48, 3), shade % 256, np.uint8)


class KeptEvening(Evening):
    """`shown` is every event as a page would have been sent it."""

    def __init__(self, folder, table=TABLE, clock=time.time_ns, url=None, **stakes):
        self.store = Store(folder, url, clock)
        self.recorder, self.shown = Recorder(self.store, MODELS), []
        self._filming = Filming(self.recorder, live=False)
        super().__init__(table, self.recorder.desk_for(table), **stakes)

    def caught_up(self, view=None):
        news = self.recorder.record(self.desk, self.desk.news())
        self.shown += news
        if view:
            self.recorder.pulse()
            frame = Frame(picture(round(view.time_s * 35)), view.time_s)
            self._filming.see(self.desk, frame, view.sightings, seqs_of(news))

    def correct(self, label, **change):
        signed = SIGNED | {"change": change}
        applied = Change(**change).applied
        disputes.correct(self.recorder, self.desk, str(label), applied, signed, seen_seq=None)
        self.caught_up()
        return self

    def filmed(self):
        """Waits for the pictures to be saved."""
        self._filming.close()
        self._filming = Filming(self.recorder, live=False)
        return self

    def close(self):
        self._filming.close()
        self.store.close()


def run_sql(folder, statement, *values):
    with closing(Archive(folder)) as archive, archive.database.writing() as connection:
        mark = "%s" if archive.url else "?"
        result = connection.exec_driver_sql(statement.replace("?", mark), values)
        return result.all() if result.returns_rows else []


def serve_until_killed(folder, url, client):
    """A real board on endless play, whose one client passes on whatever it is shown."""
    story = views(*((1, laid(**hands)) for hands in (FIRST, {}, SECOND, {})))

    class Watcher:
        may_wait_s = 0

        def look(self, frame, ahead=cycle(story)):  # noqa: B008
            view = next(ahead)
            return type(view)(frame.time_s, view.size_wh, view.sightings)

        def spot_picture(self, seat):
            return None

    board = Board(None, TABLE, Recorder(Store(folder, url), MODELS))
    board._watcher, add = Watcher(), board.journal.add

    def show(event):
        client.send(json.dumps([event.kind, event.fields]))
        add(event)

    board.journal.add = show
    board.follow(Feed("video", lambda stop: (Frame(picture(n), n / 5) for n in count())))
    board.closing.wait()
