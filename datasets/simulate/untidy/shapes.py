"""The shapes in which a seat's tiles are laid. Each returns one group's poses, then the other's."""

import math
from random import Random
from typing import Literal

from paigow.datasets.simulate.trajectories import Pose

Shape = Literal["apart", "t_shape", "even_row", "slack_block"]


def shape_poses(random: Random, shape: Shape, place: Pose, count: int, length: float) -> list[Pose]:
    """Return poses about a place for two or four tiles of this length.

    They stay within 3.9 tile widths across, and only a block is more than one tile deep.
    """
    # A half turn puts the first group on the other side.
    place = place.shifted(0, 0, random.choice([0, math.pi]) + random.gauss(0, 0.04))
    if count == 2:
        return _pair(random, place.shifted(0, 0, random.choice([0, 0, math.pi / 2])))
    if shape == "even_row":
        pitch = random.uniform(1.0, 1.15)
        return [place.shifted((n - 1.5) * pitch, random.gauss(0, 0.03)) for n in range(count)]
    if shape == "slack_block":
        # The groups touch end to end, so each tile is nearest to one of the other group.
        half_pitch = random.uniform(1.2, 1.45) / 2
        sides = (-1, 1)
        return [place.shifted(x * half_pitch, y * length / 2) for y in sides for x in sides]

    if shape == "t_shape":
        crosswise = random.sample([True, False], 2)
        gap = random.uniform(0.15, 0.9)
    else:
        crosswise = [random.random() < 0.15] * 2
        gap = random.uniform(0.7, 1.5)
    poses = []
    for side, is_crosswise in zip((-1, 1), crosswise, strict=True):
        extent = length if is_crosswise else 2.1
        turn = math.pi / 2 if is_crosswise else 0.0
        centre = place.shifted(side * (gap + extent) / 2, random.gauss(0, 0.08), turn)
        poses += _pair(random, centre)
    return poses


def _pair(random: Random, centre: Pose) -> list[Pose]:
    half_pitch = random.uniform(1.0, 1.1) / 2
    return [
        centre.shifted(side * half_pitch, random.gauss(0, 0.04), random.choice([0, math.pi]))
        for side in (-1, 1)
    ]
