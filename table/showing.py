"""What the seats showed between one clearing of the table and the next."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from paigow.rules import Tile
from paigow.rules.hands import surplus
from paigow.table.seats import SeatReading

SeatFaces = Counter[tuple[str, Tile]]


def faces_by_seat(readings: Mapping[str, SeatReading]) -> SeatFaces:
    return Counter((seat, face) for seat, reading in readings.items() for face in reading.faces)


def likeness(first: SeatFaces, second: SeatFaces) -> float:
    """The share of the smaller collection that is also in the other."""
    return (first & second).total() / max(1, min(first.total(), second.total()))


@dataclass(slots=True)
class Showing:
    faces: SeatFaces = field(default_factory=Counter)
    players: set[str] = field(default_factory=set)  # seats that showed a hand, banker included
    _readings: dict[str, SeatReading] = field(default_factory=dict)
    _changed: set[str] = field(default_factory=set)
    _seen_together: set[tuple[str, str]] = field(default_factory=set)

    def record(self, at_rest: Mapping[str, SeatReading]) -> None:
        """A setting outlasts arms and sweeping. Another setting in its place voids both."""
        for seat, reading in at_rest.items():
            self._keep(seat, reading)
            # A stray tile is no hand, and nor is a spread set.
            if reading.face_up >= 2 and len(reading.tiles) <= 6:
                self.players.add(seat)
        self.faces |= faces_by_seat(at_rest)
        clear = [seat for seat, reading in at_rest.items() if reading.setting]
        self._seen_together |= {(first, second) for first in clear for second in clear}

    def absorb(self, later: "Showing") -> None:
        for seat, reading in later._readings.items():
            self._keep(seat, reading)
        self.faces |= later.faces
        self.players |= later.players
        self._changed |= later._changed
        self._seen_together |= later._seen_together

    def _keep(self, seat: str, reading: SeatReading) -> None:
        kept = self._readings.get(seat)
        if kept and kept.setting:
            if reading.setting and reading.setting != kept.setting:
                self._changed.add(seat)
        elif not kept or reading.setting or reading.face_up >= kept.face_up:
            self._readings[seat] = reading

    @property
    def is_play(self) -> bool:
        return len(self.players) >= 2

    @property
    def set_seats(self) -> set[str]:
        return {seat for seat, reading in self._readings.items() if reading.setting}

    def is_left_over_from(self, earlier: "Showing") -> bool:
        """Tiles swept aside face up. Counted as a round, they would pass the bank too soon."""
        mine, theirs = (Counter(face for _, face in s.faces.elements()) for s in (self, earlier))
        return len(self.set_seats) < 2 and mine.total() >= 4 and mine <= theirs

    def readings(self, banker: str) -> dict[str, SeatReading]:
        return {
            seat: SeatReading(reading.tiles, doubt=doubt)
            if reading.setting and (doubt := self._later_doubt(seat, banker))
            else reading
            for seat, reading in self._readings.items()
        }

    def _later_doubt(self, seat: str, banker: str) -> str:
        """What speaks against a setting that was clear when it was shown."""
        if seat in self._changed:
            return "the groups changed after they were shown"
        if self._seen_apart(seat, banker):
            # One of the two may be left over from another round.
            return "never in sight at the same time as the banker's tiles"
        hands = [reading.faces for reading in self._readings.values() if len(reading.tiles) <= 4]
        too_many = surplus(face for faces in hands for face in faces)
        return next((too_many[face] for face in self._readings[seat].faces if face in too_many), "")

    def _seen_apart(self, seat: str, banker: str) -> bool:
        return (banker, banker) in self._seen_together and (seat, banker) not in self._seen_together
