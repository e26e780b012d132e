"""Following play: when a round has settled, when the next begins, and who banks it."""

from collections.abc import Iterable, Iterator, Mapping

from paigow.rules import InputError
from paigow.table.layout import Table
from paigow.table.reports import RoundReport, judge_round
from paigow.table.seats import SeatReading, read_seats
from paigow.table.showing import Showing, faces_by_seat, likeness
from paigow.table.stillness import Stillness
from paigow.table.tracker import Track, Tracker
from paigow.vision.sighting import View

_CLEARED_S = 1.0  # a round's tiles must be gone this long for its showing to end
_PATIENCE_S = 3.0  # a round with a doubtful seat is reported after this much quiet
# Two different deals share about a sixth of their (seat, face) pairs.
_STILL_SHOWING = 0.5
_SAME_ROUND = 0.75


class Game:
    """Views go in; `report` is the latest round, revised for as long as it lies there."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.banker = table.banker  # of the latest round
        self.tracks: list[Track] = []
        self._tracker = Tracker()
        self._stillness = Stillness(table)
        self._showing = Showing()
        self._showing_seen_s = 0.0
        self._round: Showing | None = None
        self._number = 0
        self._seats_this_bank: set[str] = set()

    @property
    def report(self) -> RoundReport | None:
        if self._round is None:
            return None
        return judge_round(self.table, self._number, self.banker, self._round.readings(self.banker))

    @property
    def round_is_on_table(self) -> bool:
        return self._round is self._showing

    def step(self, view: View) -> None:
        now_s = view.time_s
        self.tracks = self._tracker.update(view)
        readings = read_seats(self.table, [track.reading for track in self.tracks], view.size_wh)
        self._stillness.update(view, self.tracks)
        if self._has_left(readings):
            if now_s - self._showing_seen_s >= _CLEARED_S:
                self.end_showing()
            return
        self._showing_seen_s = now_s
        if not self._showing.faces and not self._showing.is_play:
            # Until a face is shown, what lay at a seat was only the shuffle or the deal.
            self._showing = Showing()
        self._showing.record(self._stillness.at_rest(readings))
        if self._is_settled(readings):
            self._announce()

    def end_showing(self) -> None:
        """Also for the end of a video. A round that never settled is reported as it stood."""
        self._announce()
        self._showing = Showing()

    def _has_left(self, readings: Mapping[str, SeatReading]) -> bool:
        if self._showing.faces:
            return likeness(faces_by_seat(readings), self._showing.faces) < _STILL_SHOWING
        # A round in which nothing could be read still counts toward passing the bank.
        return self._showing.is_play and not any(r.face_up for r in readings.values())

    def _is_settled(self, readings: Mapping[str, SeatReading]) -> bool:
        set_seats = self._showing.set_seats
        if readings.keys() | self._showing.players <= set_seats:
            return True
        half_shown = any(len(r.tiles) == 4 and r.face_up == 2 for r in readings.values())
        if half_shown and len(set_seats) < 2:
            return False
        # Two quiet seats will do, so that one flickering tile cannot hold up the table.
        return sum(self._stillness.quiet_s(seat) >= _PATIENCE_S for seat in readings) >= 2

    def _announce(self) -> None:
        if self.round_is_on_table or not self._showing.is_play:
            return
        if self._round and likeness(self._showing.faces, self._round.faces) >= _SAME_ROUND:
            # The table was only hidden: these are the same tiles again.
            self._round.absorb(self._showing)
            self._showing = self._round
        elif not (self._round and self._showing.is_left_over_from(self._round)):
            self._begin_round()

    def _begin_round(self) -> None:
        if self._round is not None:
            self._seats_this_bank |= self._round.players
            rules = self.table.rules
            if rules.bank == "rotates" and self._number % rules.rounds_per_bank == 0:
                self._pass_the_bank()
        self._round = self._showing
        self._number += 1

    def _pass_the_bank(self) -> None:
        names = self.table.seat_names
        after = names.index(self.banker) + 1
        self.banker = next(n for n in names[after:] + names[:after] if n in self._seats_this_bank)
        self._seats_this_bank = set()


def finished_rounds(table: Table, views: Iterable[View]) -> Iterator[RoundReport]:
    """Each round once, in its final state. If the views fail, the open round still comes first."""
    game = Game(table)
    latest: RoundReport | None = None
    try:
        for view in views:
            game.step(view)
            latest, earlier = game.report, latest
            if earlier and latest and latest.number != earlier.number:
                yield earlier
    except InputError:
        yield from _remaining(game, latest)
        raise
    yield from _remaining(game, latest)


def _remaining(game: Game, latest: RoundReport | None) -> Iterator[RoundReport]:
    game.end_showing()
    if last := game.report:
        if latest and latest.number != last.number:
            yield latest
        yield last
