"""The dice and the chips of a staged round."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from paigow.datasets.render.objects.dice import Die, random_dice_make, throw_dice
from paigow.datasets.render.objects.distractors import CHIP_THICKNESS, Prop, random_chip
from paigow.datasets.render.sampling import pick, random_angle
from paigow.datasets.simulate.play_simulator import REACH_S, PlaySimulator
from paigow.datasets.simulate.staged_table import DICE_PLACE, RngPurpose, StagedTable
from paigow.datasets.simulate.trajectories import Pose, Trajectory

_MIN_DIE_HALF_WIDTHS = 0.3  # an edge of 15 mm
_MAX_DIE_HALF_WIDTHS = 0.38  # and of 19 mm
_CHIP_DESIGNS = 4  # at one table


class DiceAndChips:
    """Throws a round's dice and moves its stakes, as more pieces of the round's simulator."""

    def __init__(
        self,
        table: StagedTable,
        simulator: PlaySimulator,
        rng: Generator,
        last_throw: Sequence[Die],
    ) -> None:
        self.dice: list[Die] = []  # this round's, once they are thrown
        self._table = table
        self._simulator = simulator
        self._rng = rng
        self._props: dict[int, Prop] = {}  # by piece
        self._stakes: dict[str, list[int]] = {}  # each seat's chips

        # These are drawn alike for every round at a table.
        makes_rng = table.rng(RngPurpose.DICE_AND_CHIP_MAKES)
        self._dice_make = random_dice_make(makes_rng)
        self._die_half = makes_rng.uniform(_MIN_DIE_HALF_WIDTHS, _MAX_DIE_HALF_WIDTHS)
        self._chip_designs = [random_chip(makes_rng, np.zeros(2)) for _ in range(_CHIP_DESIGNS)]

        self._last_throw = [self._add_prop(die, _pose_of(die)) for die in last_throw]

    @property
    def props(self) -> list[tuple[Prop, Trajectory]]:
        """Every die and chip of the round, with its trajectory."""
        return [(prop, self._simulator.pieces[piece]) for piece, prop in self._props.items()]

    def throw_dice(self, by: Pose) -> None:
        """Throw the dice, if the rules use any: an arm covers the last throw, and shows the new."""
        rules = self._table.rules
        if rules.dice == "random_number":
            return
        middle = self._rng.normal(DICE_PLACE.xy, 0.2)
        reach = self._rng.uniform(0.6, 1.3)
        thrown = throw_dice(self._rng, self._dice_make, self._die_half, int(rules.dice), reach)
        self.dice = [replace(die, xy=die.xy + middle) for die in thrown]

        hidden = DICE_PLACE._replace(in_sight=False)
        new_throw = [self._add_prop(die, hidden) for die in self.dice]
        poses = [hidden] * len(self._last_throw) + [_pose_of(die) for die in self.dice]
        self._simulator.carry(self._last_throw + new_throw, poses, 0.4, by)
        self._simulator.wait(1.2, 2.0)  # while the dealer adds them up

    def place_stakes(self, seats: Sequence[str]) -> None:
        """Have these seats stake, all at about the same time. A few stake nothing."""
        rng = self._rng
        simulator = self._simulator
        began_s = simulator.now_s
        ends_s = []
        for seat in seats:
            simulator.now_s = began_s + rng.uniform(0, 0.5)
            if rng.random() < 0.9:
                across, along = rng.normal(0, 0.15, 2).tolist()
                at = self._table.spot(seat).shifted(across, along)
                design = pick(rng, self._chip_designs)
                self._place_chips(seat, at, design, level=0, count=int(rng.integers(1, 5)))
            ends_s.append(simulator.now_s)
        simulator.now_s = max(ends_s)
        simulator.wait(0.2, 0.8)

    def bet_late(self, seat: str) -> None:
        """Add a chip to a stake, on top (of the same colour or another) or beside, or take one."""
        rng = self._rng
        stake = self._stakes.get(seat, [])
        kind = pick(rng, ["same", "other", "beside", "pinch"]) if stake else "first"
        if kind == "pinch":
            self._take_chips([stake.pop()], self._table.places[seat])
        elif kind in ("first", "beside"):
            across = pick(rng, [-1.2, 1.2])
            at = self._table.spot(seat).shifted(across if stake else 0.0, 0)
            self._place_chips(seat, at, pick(rng, self._chip_designs), level=0, count=1)
        else:
            top = stake[-1]
            design = self._props[top] if kind == "same" else pick(rng, self._chip_designs)
            at = self._simulator.pieces[top].last
            self._place_chips(seat, at, design, level=len(stake), count=1)
        self._simulator.wait(0.2, 0.6)

    def collect_stake(self, seat: str, by: Pose) -> None:
        """Take a seat's chips off the table, if it has any."""
        if stake := self._stakes.pop(seat, None):
            self._take_chips(stake, by)
            self._simulator.wait(-0.45, -0.3)

    def collect_all_stakes(self, by: Pose) -> None:
        for seat in list(self._stakes):
            self.collect_stake(seat, by)

    def _place_chips(self, seat: str, at: Pose, design: Prop, level: int, count: int) -> None:
        """Have a seat stack `count` chips on top of the `level` that are there."""
        rng = self._rng
        place = self._table.places[seat]
        start = place.shifted(0, -2.8)._replace(in_sight=False)
        chips = []
        poses = []
        for below in range(level, level + count):
            heights = below * CHIP_THICKNESS, (below + 1) * CHIP_THICKNESS
            chips.append(self._add_prop(replace(design, heights=heights), start))
            poses.append(at.shifted(rng.normal(0, 0.05), rng.normal(0, 0.05), random_angle(rng)))
        self._simulator.carry(chips, poses, 0.25, place)
        self._stakes.setdefault(seat, []).extend(chips)

    def _take_chips(self, chips: Sequence[int], by: Pose) -> None:
        hidden = [pose._replace(in_sight=False) for pose in self._simulator.poses(chips)]
        self._simulator.carry(chips, hidden, REACH_S, by)

    def _add_prop(self, prop: Prop, pose: Pose) -> int:
        piece = self._simulator.add_piece(pose)
        self._props[piece] = prop
        return piece


def _pose_of(die: Die) -> Pose:
    return Pose(float(die.xy[0]), float(die.xy[1]), die.angle)
