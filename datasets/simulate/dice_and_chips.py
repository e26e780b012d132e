"""The dice and the chips of a staged round."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from paigow.datasets.render.objects.dice import Die, random_dice_make, throw_dice
from paigow.datasets.render.objects.distractors import Prop, random_chip
from paigow.datasets.render.sampling import pick, random_angle
from paigow.datasets.simulate.play_simulator import REACH_S, PlaySimulator
from paigow.datasets.simulate.staged_table import DICE_PLACE, StagedTable
from paigow.datasets.simulate.trajectories import Pose, Trajectory

_CHIP_THICKNESS = 0.13
_DIE_HALVES = (0.3, 0.38)  # 15 to 19 mm


class DiceAndChips:
    """It moves its props with the round's own hands, after the tiles in their list."""

    def __init__(
        self, room: StagedTable, hand: PlaySimulator, rng: Generator, lying: Sequence[Die]
    ) -> None:
        self.dice: list[Die] = []
        self._room, self._hand, self._rng = room, hand, rng
        self._first = len(hand.tiles)
        self._props: list[Prop] = []
        self._stacks: dict[str, list[int]] = {}
        own = room.rng(6)
        self._dice_make, self._die_half = random_dice_make(own), own.uniform(*_DIE_HALVES)
        self._chips = [random_chip(own, np.zeros(2)) for _ in range(4)]
        self._lying = [self._add(die, _pose_of(die)) for die in lying]

    @property
    def props(self) -> list[tuple[Prop, Trajectory]]:
        return list(zip(self._props, self._hand.tiles[self._first :], strict=True))

    def throw_dice(self, by: Pose) -> None:
        """A hand covers the last throw, and lifts from the new one."""
        hand, rng, rules = self._hand, self._rng, self._room.rules
        if rules.dice == "random_number":
            return
        middle = rng.normal(DICE_PLACE[:2], 0.2)
        thrown = throw_dice(
            rng, self._dice_make, self._die_half, int(rules.dice), rng.uniform(0.6, 1.3)
        )
        self.dice = [replace(die, xy=die.xy + middle) for die in thrown]
        poses = [_pose_of(die) for die in self.dice]
        new = [self._add(die, DICE_PLACE._replace(in_sight=False)) for die in self.dice]
        gone = [DICE_PLACE._replace(in_sight=False)] * len(self._lying)
        hand.carry([*self._lying, *new], [*gone, *poses], 0.4, by)
        hand.wait(1.2, 2.0)  # while the dealer adds them up

    def stake(self, seats: Sequence[str]) -> None:
        """All at about the same time. A few stake nothing."""
        hand, began_s, ends_s = self._hand, self._hand.now_s, []
        for seat in seats:
            hand.now_s = began_s + self._rng.uniform(0, 0.5)
            if self._rng.random() < 0.9:
                at = self._room.spot(seat).shifted(*self._rng.normal(0, 0.15, 2).tolist())
                self._lay(seat, at, pick(self._rng, self._chips), 0, int(self._rng.integers(1, 5)))
            ends_s.append(hand.now_s)
        hand.now_s = max(ends_s)
        hand.wait(0.2, 0.8)

    def bet_late(self, seat: str) -> None:
        """A chip goes on top, of the same colour or another; or beside; or one is taken away."""
        rng, stack = self._rng, self._stacks.get(seat, [])
        kind = pick(rng, ["same", "other", "beside", "pinch"]) if stack else "first"
        if kind == "pinch":
            self._take([stack.pop()], self._room.places[seat])
        elif kind in ("first", "beside"):
            at = self._room.spot(seat).shifted(pick(rng, [-1.2, 1.2]) * bool(stack), 0)
            self._lay(seat, at, pick(rng, self._chips), 0, 1)
        else:
            top = self._props[stack[-1] - self._first]
            model = top if kind == "same" else pick(rng, self._chips)
            self._lay(seat, self._hand.poses(stack)[-1], model, len(stack), 1)
        self._hand.wait(0.2, 0.6)

    def collect(self, seat: str, by: Pose) -> None:
        if stack := self._stacks.pop(seat, None):
            self._take(stack, by)
            self._hand.wait(-0.45, -0.3)

    def clear(self, by: Pose) -> None:
        for seat in list(self._stacks):
            self.collect(seat, by)

    def _lay(self, seat: str, at: Pose, model: Prop, level: int, count: int) -> None:
        place, rng = self._room.places[seat], self._rng
        heights = (
            (n * _CHIP_THICKNESS, (n + 1) * _CHIP_THICKNESS) for n in range(level, level + count)
        )
        start = place.shifted(0, -2.8)._replace(in_sight=False)
        chips = [self._add(replace(model, heights=each), start) for each in heights]
        poses = [
            at.shifted(rng.normal(0, 0.05), rng.normal(0, 0.05), random_angle(rng)) for _ in chips
        ]
        self._hand.carry(chips, poses, 0.25, place)
        self._stacks.setdefault(seat, []).extend(chips)

    def _take(self, chips: Sequence[int], by: Pose) -> None:
        gone = [pose._replace(in_sight=False) for pose in self._hand.poses(chips)]
        self._hand.carry(chips, gone, REACH_S, by)

    def _add(self, prop: Prop, pose: Pose) -> int:
        self._props.append(prop)
        self._hand.tiles.append(Trajectory(pose))
        return len(self._hand.tiles) - 1


def _pose_of(die: Die) -> Pose:
    return Pose(float(die.xy[0]), float(die.xy[1]), die.angle)
