"""Where a tile, a prop or an arm is at each moment."""

import math
from bisect import bisect_right
from typing import NamedTuple


class Pose(NamedTuple):
    """A place and an angle on the table."""

    x: float
    y: float
    angle: float = 0.0
    level: float = 0.0  # in tiles' thicknesses above the table
    face_up: bool = False
    in_sight: bool = True

    @property
    def xy(self) -> tuple[float, float]:
        return self.x, self.y

    def shifted(self, across: float, along: float, turn: float = 0.0) -> "Pose":
        """Return the pose moved in its own frame. A seat's `along` points away from the middle."""
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        x = self.x + across * cos - along * sin
        y = self.y + across * sin + along * cos
        return self._replace(x=x, y=y, angle=self.angle + turn)


class Trajectory:
    """Poses at given times, joined by straight moves at a steady speed."""

    def __init__(self, start: Pose) -> None:
        self._times_s = [0.0]
        self._poses = [start]

    @property
    def last(self) -> Pose:
        return self._poses[-1]

    @property
    def span_s(self) -> tuple[float, float]:
        """When its first move starts and its last one ends. It must have moved."""
        return self._times_s[1], self._times_s[-1]

    def move(self, to: Pose, start_s: float, end_s: float) -> None:
        """Add a move from the last pose. It never starts before the previous move has ended."""
        free_s = self._times_s[-1]
        self._times_s += [max(start_s, free_s), max(end_s, free_s)]
        self._poses += [self.last, to]

    def at(self, time_s: float) -> Pose:
        """Return the pose at a time of zero or later."""
        index = bisect_right(self._times_s, time_s)
        start = self._poses[index - 1]
        if index == len(self._poses) or start is self._poses[index]:
            return start
        start_s = self._times_s[index - 1]
        end_s = self._times_s[index]
        return _interpolate(start, self._poses[index], (time_s - start_s) / (end_s - start_s))


def _interpolate(start: Pose, end: Pose, share: float) -> Pose:
    """Return the pose this share of the way along a move.

    It turns by a quarter turn at most. Any half turn that remains, and any change of `face_up` or
    `in_sight`, happens at once, half way.
    """
    turn = (end.angle - start.angle + math.pi / 2) % math.pi - math.pi / 2
    if share < 0.5:
        nearer = start
        angle = start.angle + turn * share
    else:
        nearer = end
        angle = end.angle + turn * (share - 1)
    return Pose(
        start.x + (end.x - start.x) * share,
        start.y + (end.y - start.y) * share,
        angle,
        start.level + (end.level - start.level) * share,
        nearer.face_up,
        nearer.in_sight,
    )
