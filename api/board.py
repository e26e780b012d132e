"""Running the chain over a feed, and holding what the dashboard shows."""

import base64
import json
import logging
from collections.abc import Sequence
from dataclasses import replace
from threading import Event

from paigow.api.feeds import Feed
from paigow.rules import InputError
from paigow.table.layout import Table
from paigow.table.reports import judge_picture
from paigow.table.rounds import Game
from paigow.vision.frames import Frame
from paigow.vision.images import preview_jpeg
from paigow.vision.reader import Reader
from paigow.vision.sighting import Sighting
from paigow.vision.watcher import Watcher

_PREVIEW_PX = 1280

Json = dict[str, object]


class Board:
    """One thread follows the feed. Others only read `state_json`, which is replaced whole."""

    def __init__(self, reader: Reader, table: Table | None, feed: Feed) -> None:
        self.table = table
        self.closing = Event()
        self._reader, self._feed = reader, feed
        self._state: Json = {}
        self.state_json = ""
        self._show(
            source=feed.kind,
            status="starting",
            problem=None,
            areas=[{"seat": seat.name, "area": seat.area} for seat in table.seats] if table else [],
            first_banker=table.banker if table else None,
            picture=None,
            size=None,
            tiles=[],
            round=None,
            cleared=False,
        )

    def read_picture(self, frame: Frame, banker: str | None = None) -> Json:
        """One picture, taken as a settled round. It leaves the game in play alone."""
        sightings = self._reader.read(frame.image_rgb)
        report = None
        if self.table:
            table = replace(self.table, banker=banker or self.table.banker)
            report = judge_picture(table, sightings, frame.size_wh).to_json()
        return {**_seen(frame, sightings), "round": report}

    def follow_feed(self) -> None:
        try:
            if self._feed.kind == "picture":
                for frame in filter(None, self._feed.frames(self.closing)):
                    self._show(**self.read_picture(frame))
            else:
                self._follow_play()
            self._show(status="ended")
        except InputError as error:
            self._show(status="failed", problem=str(error))
        except Exception:
            # Left unsaid, the last verdict would go on looking live.
            logging.getLogger(__name__).exception("reading stopped")
            self._show(status="failed", problem="an internal fault: see the server's output")

    def _follow_play(self) -> None:
        watcher = Watcher(self._reader)
        game = Game(self.table) if self.table else None
        for frame in self._feed.frames(self.closing):
            if frame is None:
                self._show(status="lost")
                continue
            view = watcher.look(frame)
            if game is None:
                self._show(status="playing", **_seen(frame, view.sightings))
                continue
            game.step(view)
            readings = [track.reading for track in game.tracks]
            cleared = not game.round_is_on_table
            self._show(status="playing", cleared=cleared, **_seen(frame, readings), **_round(game))
        if game:
            game.end_showing()
            self._show(**_round(game))

    def _show(self, **changes: object) -> None:
        self._state |= changes
        self.state_json = json.dumps(self._state)


def _round(game: Game) -> Json:
    report = game.report
    return {"round": report.to_json() if report else None}


def _seen(frame: Frame, sightings: Sequence[Sighting]) -> Json:
    # The picture travels with its overlays: they stay in step, and a tab needs one connection.
    jpeg = base64.b64encode(preview_jpeg(frame.image_rgb, _PREVIEW_PX)).decode()
    return {
        "picture": f"data:image/jpeg;base64,{jpeg}",
        "size": frame.size_wh,
        "tiles": [sighting.to_json() for sighting in sightings],
    }
