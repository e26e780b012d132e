"""Following play: when a round begins and ends, who banks it, and what a dealer corrects."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from paigow.rules import InputError, Tile
from paigow.rules.text import quoted
from paigow.table.alerts import Alert, alerts_of
from paigow.table.bank import Turn
from paigow.table.layout import Table
from paigow.table.records import SeatRecord
from paigow.table.reports import RoundReport, judge_round
from paigow.table.seats import SeatReading
from paigow.table.showing import Seats, Showing
from paigow.table.stillness import Stillness
from paigow.table.succession import relation
from paigow.table.tracker import Track, Tracker
from paigow.vision.sighting import View

_CLEARED_S = 0.5  # a round's tiles must be gone this long for it to end
_BUMPED_WIDTHS = 1.0
_CAMERA_MOVED = Alert("camera_moved", (), "the camera has moved: check the seats' outlines")
_MAY_HAVE_MISSED = Alert("banker", (), "a round may have been missed: check who banks")
_APART = "never in sight at the same time as the banker's tiles"


@dataclass(slots=True)
class _Round:
    number: int
    turn: Turn
    showing: Showing
    holds: set[Alert]  # on every verdict, until a person lifts them
    seen_s: float
    is_over: bool = False
    lying: set[str] = field(default_factory=set)  # seats that were never cleared after it
    was_emptied: bool = False
    was_dealt_over: bool = False

    @property
    def counts(self) -> bool:
        """Or else the next round takes its number and its banker."""
        shown = self.showing.shown
        grouped = {seat for seat, record in shown.items() if record.has_group}
        return self.showing.was_played or (self.turn.banker in grouped and len(grouped) >= 2)


class Game:
    """Views and a dealer's taps go in. `report` is the latest round, revised until the next."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.tracks: list[Track] = []
        self.holds: set[Alert] = set()  # on rounds still to come
        self._tracker, self._stillness = Tracker(), Stillness(table)
        self._round: _Round | None = None
        self._coming = Showing(table.rules)
        self._named: Turn | None = Turn(table.banker)

    @property
    def round_is_on_table(self) -> bool:
        return self._round is not None and not self._round.is_over

    @property
    def turn(self) -> Turn:
        """Of the round on the table, or else of the next."""
        last = self._round
        if last is None or (last.is_over and self._named):
            return self._named or Turn(self.table.banker)
        if not last.is_over or not last.counts:
            return last.turn
        shown = last.showing.shown
        read = (record.faces for record in shown.values() if record.setting and not record.fault)
        faces: Counter[Tile] = sum(read, Counter())
        return last.turn.following(self.table, frozenset(shown), faces)

    @property
    def report(self) -> RoundReport | None:
        if (last := self._round) is None:
            return None
        alerts = [
            *sorted(last.holds, key=str),
            *alerts_of(self.table.rules, last.showing, last.turn),
        ]
        readings = {
            seat: self._reading(last, seat, record, alerts)
            for seat, record in last.showing.shown.items()
        }
        report = judge_round(self.table, last.turn.banker, readings, is_over=last.is_over)
        return replace(report, number=last.number, pile=last.turn.pile, alerts=tuple(alerts))

    def _reading(
        self, last: _Round, seat: str, record: SeatRecord, alerts: list[Alert]
    ) -> SeatReading:
        banker, reading = last.turn.banker, record.reading
        for alert in alerts:
            if (not alert.seats and seat == banker) or (seat in alert.seats and not record.ruled):
                return reading.doubted(alert.text)
        if record.fault:
            return reading.doubted(record.fault)
        apart = banker in last.showing.shown and not last.showing.were_together(seat, banker)
        waiting = not (last.is_over or record.ruled)
        if apart and reading.setting and not record.ruled:
            # One of the two may belong to another round.
            return replace(reading.doubted(_APART), pending=waiting and not record.has_lasted)
        pending = waiting and not reading.setting and not record.is_overdue
        return replace(reading, first=record.first, pending=pending)

    def step(self, view: View) -> None:
        if view.trouble == "dark":
            return
        if view.bumped_widths >= _BUMPED_WIDTHS:
            self.holds.add(_CAMERA_MOVED)
            if self._round and self.round_is_on_table:
                self._round.holds.add(_CAMERA_MOVED)
        self.tracks = self._tracker.update(view)
        seats = self._stillness.update(view, self.tracks)
        if self._round and not self._round.is_over:
            self._follow(self._round, seats, view.time_s)
        else:
            self._await_round(seats, view.time_s)

    def _follow(self, last: _Round, seats: Seats, now_s: float) -> None:
        last.showing.forget_glimpses(seats)
        if not last.showing.has_left(seats, last.turn.banker):
            last.seen_s = now_s
            last.showing.record(seats, last.turn.banker)
        elif now_s - last.seen_s >= _CLEARED_S:
            last.is_over, last.lying = True, last.showing.still_there(seats)

    def _await_round(self, seats: Seats, now_s: float) -> None:
        last, turn = self._round, self.turn
        if last:
            last.lying &= last.showing.still_there(seats)
            last.was_emptied |= seats[last.turn.banker].is_empty
            backs = sum(now.only_backs for now in seats.values())
            last.was_dealt_over |= last.was_emptied and backs >= 2
        coming = self._coming
        coming.forget_glimpses(seats)
        if coming.has_left(seats, turn.banker):
            coming = self._coming = Showing(self.table.rules)
        coming.record(seats, turn.banker)
        if len(coming.shown) < 2:
            return
        kind = "new"
        if last:
            kind = relation(self.table.rules, coming, last.showing, dealt_since=last.was_dealt_over)
        if last and kind == "same":
            self._round = _Round(last.number, last.turn, last.showing, last.holds, now_s)
        elif kind == "new":
            if last:
                coming.pass_over({seat: last.showing.shown[seat] for seat in last.lying})
            number = last.number + last.counts if last else 1
            self._round, self._named = _Round(number, turn, coming, set(self.holds), now_s), None
        if kind != "unclear":
            self._coming = Showing(self.table.rules)

    def end(self) -> None:
        """For the end of a video: a round that is still open stands as it is."""
        if self._round:
            self._round.is_over = True

    def doubt_the_count(self) -> None:
        """Play went on unseen. Only a bank that passes by counting is then in doubt."""
        if self.table.rules.bank == "rotates":
            self.holds.add(_MAY_HAVE_MISSED)

    def refit(self, table: Table) -> bool:
        """Takes new outlines for the same game. False if it is another game."""
        old = self.table
        if (table.rules, table.banker, table.seat_names) != (old.rules, old.banker, old.seat_names):
            return False
        self.table, self._stillness = table, Stillness(table)
        self.confirm_seats()
        return True

    def confirm_seats(self) -> None:
        self._lift(_CAMERA_MOVED)

    def name_banker(self, seat: str, pile: int, round_number: int | None) -> None:
        """For the latest round, which is then judged again, or with None for the next."""
        if round_number is not None:
            last = self._latest(round_number)
            keeps_pile = pile == last.turn.pile and not last.turn.was_reshuffled(last.showing.faces)
            last.turn = replace(last.turn, banker=seat) if keeps_pile else Turn(seat, pile)
            self._named = None
            self._lift(_MAY_HAVE_MISSED)
        else:
            self._named = Turn(seat, pile)
            self.holds.discard(_MAY_HAVE_MISSED)

    def seat_record(self, round_number: int, seat: str) -> SeatRecord:
        shown = self._latest(round_number).showing.shown
        if seat not in shown:
            raise InputError(f"{quoted(seat)} has shown nothing in round {round_number}")
        return shown[seat]

    def _latest(self, round_number: int) -> _Round:
        if self._round is None or self._round.number != round_number:
            raise InputError(f"round {round_number} is not the latest, so it cannot be changed")
        return self._round

    def _lift(self, hold: Alert) -> None:
        self.holds.discard(hold)
        if self._round:
            self._round.holds.discard(hold)


def finished_rounds(table: Table, views: Iterable[View]) -> Iterator[RoundReport]:
    """Each round once, in its final state. If the views fail, the open round still comes first."""
    game = Game(table)
    latest: RoundReport | None = None
    fault = None
    try:
        for view in views:
            game.step(view)
            latest, earlier = game.report, latest
            if earlier and latest and latest.number != earlier.number:
                yield earlier
    except InputError as error:
        fault = error
    game.end()
    if last := game.report:
        yield last
    if fault:
        raise fault
