"""Where a tile or a hand is at each moment."""

import math
from bisect import bisect_right
from typing import NamedTuple


class Pose(NamedTuple):
    x: float
    y: float
    angle: float = 0.0
    level: float = 0.0  # in tiles' thicknesses above the table
    face_up: bool = False
    in_sight: bool = True

    def shifted(self, across: float, along: float, turn: float = 0.0) -> "Pose":
        """Moved in its own frame. A seat's `along` points away from the table's middle."""
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        x, y = self.x + across * cos - along * sin, self.y + across * sin + along * cos
        return self._replace(x=x, y=y, angle=self.angle + turn)


class Trajectory:
    def __init__(self, start: Pose) -> None:
        self._times, self._poses = [0.0], [start]

    @property
    def last(self) -> Pose:
        return self._poses[-1]

    def move(self, to: Pose, start_s: float, end_s: float) -> None:
        self._times += [max(start_s, self._times[-1]), max(end_s, self._times[-1])]
        self._poses += [self.last, to]

    def at(self, time_s: float) -> Pose:
        index = bisect_right(self._times, time_s)
        if index == len(self._times) or self._poses[index - 1] is self._poses[index]:
            return self._poses[index - 1]
        start, end = self._poses[index - 1 : index + 1]
        began_s, ends_s = self._times[index - 1 : index + 1]
        share = (time_s - began_s) / (ends_s - began_s)
        turn = (end.angle - start.angle + math.pi / 2) % math.pi - math.pi / 2
        nearer = start if share < 0.5 else end
        return Pose(
            start.x + (end.x - start.x) * share,
            start.y + (end.y - start.y) * share,
            nearer.angle + turn * (share - (share >= 0.5)),
            start.level + (end.level - start.level) * share,
            nearer.face_up,
            nearer.in_sight,
        )
