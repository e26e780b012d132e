"""What a staged evening hands on: the layout, the truth, and how everything moved."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from paigow.datasets.simulate.staged_table import StagedTable
from paigow.datasets.simulate.trajectories import Trajectory
from paigow.rules.hands import Setting
from paigow.rules.rulesets import RuleSet
from paigow.vision.sighting import Point, Polygon

Span = tuple[float, float]  # a start and an end, in seconds from the evening's start


@dataclass(frozen=True, slots=True)
class Layout:
    """What a table file would say of the table."""

    rules: RuleSet
    areas: dict[str, Polygon]  # each seat's outline in fractions of the frame, in dealing order
    banker: str  # the first, and the house where the bank does not rotate
    has_marker: bool
    size_wh: tuple[int, int]


@dataclass(frozen=True, slots=True)
class PlayedRound:
    """The truth of one round. Times count from the evening's start."""

    banker: str
    pile: int  # from 1
    settings: dict[str, Setting]  # of each shown seat and the banker, at the comparison
    start_s: float  # when the deal began
    end_s: float  # when the tiles had been cleared or put aside
    rested_s: dict[str, float]  # when each seat's last tile came to rest, still under a hand
    habits: frozenset[str]  # in this round, and since the verdicts of the one before
    needs_a_person: frozenset[str]  # the players' seats that a person would have to ask about
    tampered: frozenset[str]  # the seats whose groups or tiles changed after the verdict

    @property
    def players(self) -> list[str]:
        return [seat for seat in self.settings if seat != self.banker]


@dataclass(frozen=True, slots=True)
class CameraMove:
    """A sudden change of the whole picture, and how the picture stands afterwards."""

    time_s: float
    kind: Literal["bumped", "turned", "mirrored", "put_back"]
    pose: int  # as `View.camera_pose` has it
    shift_px: Point  # from where the picture first stood, before any turning or mirroring

    @property
    def outlines_fit(self) -> bool:
        return self.kind in ("bumped", "put_back")


class Moment(NamedTuple):
    """The time of one frame, with the arms that are over the table and the latest camera move."""

    time_s: float
    arms: list[Trajectory]
    camera_move: CameraMove | None


@dataclass(frozen=True, slots=True)
class UntidyEvening:
    """One simulated evening."""

    layout: Layout
    rounds: list[PlayedRound]  # those that the recording holds
    camera_moves: list[CameraMove]
    gaps: list[Span]  # in which nothing was recorded
    duration_s: float

    table: StagedTable
    tiles: list[Trajectory]  # in the order of `FULL_SET`
    markers: list[Trajectory]
    arms: list[Trajectory]
    washes: list[Span]  # in which the set was being mixed, or lay spread

    def moments(self, per_s: float) -> Iterator[Moment]:
        """Yield each moment that a recording at this rate holds."""
        # The next of each is last, to be popped.
        coming_arms = sorted(self.arms, key=lambda arm: arm.span_s, reverse=True)
        coming_moves = self.camera_moves[::-1]
        coming_gaps = self.gaps[::-1]
        arms: list[Trajectory] = []
        camera_move = None
        for tick in range(math.ceil(self.duration_s * per_s)):
            time_s = tick / per_s
            if is_in_next_span(coming_gaps, time_s):
                continue
            while coming_arms and coming_arms[-1].span_s[0] <= time_s:
                arms = [*arms, coming_arms.pop()]
            arms = [arm for arm in arms if arm.span_s[1] > time_s]
            while coming_moves and coming_moves[-1].time_s <= time_s:
                camera_move = coming_moves.pop()
            yield Moment(time_s, arms, camera_move)


def is_in_next_span(coming: list[Span], time_s: float) -> bool:
    """Pop the spans that are over from a list that has the earliest last, and test the next."""
    while coming and coming[-1][1] <= time_s:
        coming.pop()
    return bool(coming) and coming[-1][0] <= time_s
