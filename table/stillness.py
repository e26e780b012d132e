"""How long each seat's tiles have lain unchanged."""

from collections.abc import Mapping, Sequence

from paigow.table.layout import Table
from paigow.table.seats import SeatReading
from paigow.table.tracker import Track
from paigow.vision.sighting import View

_REST_S = 0.6  # a seat must be unchanged this long to be read
_RESTLESS_S = 2.0  # tiles that are only being swept across a seat are gone sooner


class Stillness:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._now_s = 0.0
        self._signatures: dict[str, frozenset[object]] = {}
        self._changed_s: dict[str, float] = {}
        self._restless_since_s: dict[str, float] = {}

    def update(self, view: View, tracks: Sequence[Track]) -> None:
        self._now_s = view.time_s
        for seat in self._table.seats:
            own = [track for track in tracks if seat.holds(track.latest.centre_px, view.size_wh)]
            signature = frozenset(
                (track.number, track.moved_s, track.reading.sure and track.reading.face)
                for track in own
            )
            if self._signatures.get(seat.name) != signature:
                self._signatures[seat.name], self._changed_s[seat.name] = signature, view.time_s
            if self.quiet_s(seat.name) >= _REST_S or not any(track.latest.face for track in own):
                self._restless_since_s[seat.name] = view.time_s
            self._restless_since_s.setdefault(seat.name, view.time_s)

    def quiet_s(self, seat: str) -> float:
        return self._now_s - self._changed_s[seat]

    def at_rest(self, readings: Mapping[str, SeatReading]) -> dict[str, SeatReading]:
        """A seat that will not come to rest is given as doubtful, or it would pass for empty."""
        rested = {}
        for seat, reading in readings.items():
            if self.quiet_s(seat) >= _REST_S:
                rested[seat] = reading
            elif self._now_s - self._restless_since_s[seat] >= _RESTLESS_S:
                rested[seat] = SeatReading(reading.tiles, doubt="the tiles did not lie still")
        return rested
