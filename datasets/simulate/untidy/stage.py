"""The table on which an untidy evening is acted: its tiles, its markers and its free room."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from random import Random
from typing import TypeVar

from paigow.datasets.simulate.play_simulator import REACH_S, PlaySimulator
from paigow.datasets.simulate.staged_table import (
    SEAT_HALF_ACROSS,
    SEAT_HALF_ALONG,
    RngPurpose,
    StagedTable,
)
from paigow.datasets.simulate.trajectories import Pose
from paigow.datasets.simulate.untidy.habits import Leanings
from paigow.datasets.simulate.untidy.truth import Span
from paigow.rules.tiles import FULL_SET

T = TypeVar("T")

TILES = range(len(FULL_SET))
MARKER = len(FULL_SET)
SPARE_MARKER = MARKER + 1

CLEARANCE_WIDTHS = 3.0  # pieces whose centres are this far apart cannot touch

# Discards lie in two rows, one on each side of the stock.
_DISCARD_ROW_WIDTHS = 3.0
_DISCARD_PITCH_WIDTHS = 1.3
_DISCARDS_IN_A_ROW = 16


def distance_outside(place: Pose, x: float, y: float) -> float:
    """Return how far a point lies outside the outline of the seat at this place, or zero."""
    cos, sin = math.cos(place.angle), math.sin(place.angle)
    across = (x - place.x) * cos + (y - place.y) * sin
    along = (y - place.y) * cos - (x - place.x) * sin
    return math.hypot(max(abs(across) - SEAT_HALF_ACROSS, 0), max(abs(along) - SEAT_HALF_ALONG, 0))


def facing(poses: Iterable[Pose], *, up: bool) -> list[Pose]:
    """Return these poses face up, or face down."""
    return [pose._replace(face_up=up) for pose in poses]


class Stage(PlaySimulator):
    """Records a whole evening on one clock, with the habits that occur in it."""

    def __init__(self, table: StagedTable, chances: Mapping[str, float]) -> None:
        rng = table.rng(RngPurpose.HABITS)
        super().__init__(rng, table.make.length, [])
        self.table = table
        self.rules = table.rules
        self.places = table.places
        self.random = Random(int(rng.integers(2**62)))  # numpy is slow at single draws
        self.leanings = Leanings(self.random, chances)

        self.habits: list[str] = []  # all so far, in order
        self.is_recorded = True
        self.gaps: list[Span] = []
        self.washes: list[Span] = []
        self.dealer = next(iter(self.places.values()))  # where the dealing arm comes from
        self.stock: list[int] = []  # the shuffled set
        self.discards: list[int] = []  # swept to the middle since the shuffle
        self.hand_offsets: dict[str, float] = {}  # along each seat, to clear a pile left there
        self.marker_seat: str | None = None
        self._free_discard_poses: list[Pose] = []

        for pose in self.scattered_poses(len(TILES)):
            self.add_piece(pose)
        for _ in (MARKER, SPARE_MARKER):
            self.add_piece(Pose(0, 0, in_sight=False))

    @property
    def rested_s(self) -> float:
        """When the pieces that were just carried came to rest, before the arm left them."""
        return self.now_s - REACH_S

    def does(self, habit: str) -> bool:
        """Decide whether a habit occurs now, and note it if so."""
        occurs = self.would(habit)
        if occurs:
            self.note(habit)
        return occurs

    def would(self, habit: str) -> bool:
        """Decide whether a habit occurs now. Nothing untidy happens off the record."""
        return self.is_recorded and self.leanings.draw(habit)

    def note(self, habit: str) -> None:
        self.habits.append(habit)

    def shuffled(self, items: Iterable[T]) -> list[T]:
        """Return the items in a random order."""
        result = list(items)
        self.random.shuffle(result)
        return result

    def together(self, items: Iterable[T], within_s: float) -> Iterator[T]:
        """Yield each item with the clock set back, so that what is done with them overlaps."""
        start_s = end_s = self.now_s
        for item in items:
            self.now_s = start_s + self.random.uniform(0, within_s)
            yield item
            end_s = max(end_s, self.now_s)
        self.now_s = end_s

    def in_turn(self, items: Iterable[T], min_s: float, max_s: float) -> Iterator[T]:
        """Yield each item with the clock set to a short time after the one before began."""
        start_s = end_s = self.now_s
        for item in items:
            self.now_s = start_s
            yield item
            end_s = max(end_s, self.now_s)
            start_s += self.random.uniform(min_s, max_s)
        self.now_s = end_s

    def turn_down(self, tiles: Sequence[int], by: Pose) -> None:
        """Turn tiles face down where they lie."""
        self.carry(tiles, facing(self.poses(tiles), up=False), 0.2, by)

    def has_room(self, tiles: Sequence[int], poses: Sequence[Pose]) -> bool:
        """Say whether these tiles could lie at these poses, clear of every other piece."""
        others = [piece.last for index, piece in enumerate(self.pieces) if index not in tiles]
        return all(
            math.dist(pose.xy, other.xy) >= CLEARANCE_WIDTHS
            for other in others
            if other.in_sight
            for pose in poses
        )

    def clear_discards(self) -> None:
        """Free the places for discards, which fill up either hand by hand or at random."""
        self.discards.clear()
        first_x = -(_DISCARDS_IN_A_ROW - 1) / 2 * _DISCARD_PITCH_WIDTHS
        poses = [
            Pose(first_x + column * _DISCARD_PITCH_WIDTHS, y, self.random.gauss(0, 0.06))
            for y in self.shuffled([-_DISCARD_ROW_WIDTHS, _DISCARD_ROW_WIDTHS])
            for column in range(_DISCARDS_IN_A_ROW)
        ]
        self._free_discard_poses = poses if self.random.random() < 0.5 else self.shuffled(poses)

    def discard(self, tiles: Sequence[int], *, face_up: bool) -> None:
        """Sweep tiles to the middle."""
        self.discards += tiles
        poses = [self._free_discard_poses.pop() for _ in tiles]
        self.carry(tiles, facing(poses, up=face_up), self.random.uniform(0.2, 0.5), self.dealer)

    def marker_pose(self, seat: str) -> Pose:
        """Return a pose in a far corner of a seat's outline, where no hand is laid."""
        across = self.random.choice([-1, 1]) * self.random.uniform(5.4, 5.6)
        turn = self.random.uniform(0, math.tau)
        return self.places[seat].shifted(across, self.random.uniform(0.5, 2.0), turn)

    def move_marker(self, marker: int, seat: str | None) -> None:
        """Carry a marker to a seat, or off the table."""
        pose = self.pieces[marker].last._replace(in_sight=False)
        if seat is not None:
            pose = self.marker_pose(seat)
        if not self.pieces[marker].last.in_sight:
            self.glide([marker], [pose._replace(in_sight=False)], 0)
        self.carry([marker], [pose], 0.3, self.dealer)
        if marker == MARKER:
            self.marker_seat = seat

    def maybe_drop_recording(self, max_s: float) -> None:
        """Perhaps leave a gap in the recording, during which nothing moves."""
        if self.does("gap_hides_nothing"):
            self.wait(0.4, 0.6)
            start_s = self.now_s
            self.wait(1.0, self.random.choice([3.0, max_s]))
            self.gaps.append((start_s, self.now_s))
            self.wait(0.6, 1.0)
