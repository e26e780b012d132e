"""The movements of play: laying out, carrying, turning and covering tiles."""

import math
from collections.abc import Sequence
from statistics import fmean

from numpy.random import Generator

from paigow.datasets.render.sampling import pick, uniform_or_zero
from paigow.datasets.simulate.trajectories import Pose, Trajectory

REACH_S = 0.2  # for a hand to come in, and as long to leave
_WITHDRAWN = 11.0


class PlaySimulator:
    """Each movement starts at `now_s`, and moves that on. Tiles go by their place in the set."""

    def __init__(self, rng: Generator, tile_length: float, poses: Sequence[Pose]) -> None:
        self.now_s = 0.0
        self.tiles = [Trajectory(pose) for pose in poses]
        self.arms: list[Trajectory] = []
        self._rng, self._length = rng, tile_length

    def poses(self, tiles: Sequence[int]) -> list[Pose]:
        return [self.tiles[tile].last for tile in tiles]

    def wait(self, least_s: float, most_s: float) -> None:
        self.now_s += self._rng.uniform(least_s, most_s)

    def glide(self, tiles: Sequence[int], poses: Sequence[Pose], seconds: float) -> None:
        for tile, pose in zip(tiles, poses, strict=True):
            self.tiles[tile].move(pose, self.now_s, self.now_s + seconds)
        self.now_s += seconds

    def carry(self, tiles: Sequence[int], poses: Sequence[Pose], seconds: float, by: Pose) -> None:
        """A hand comes from the side of `by`, moves the tiles under its fingers, and leaves."""
        angle = by.angle + math.pi + self._rng.normal(0, 0.25)
        grip = self._rng.uniform(0.5, 4.2)
        start, end = (
            Pose(fmean(p.x for p in each), fmean(p.y for p in each), angle).shifted(0, -grip)
            for each in (self.poses(tiles), poses)
        )
        away = start.shifted(0, -_WITHDRAWN)
        arm = Trajectory(away._replace(in_sight=False))
        arm.move(away, self.now_s, self.now_s)
        arm.move(start, self.now_s, self.now_s + REACH_S)
        self.now_s += REACH_S
        arm.move(end, self.now_s, self.now_s + seconds)
        self.glide(tiles, poses, seconds)
        arm.move(end.shifted(0, -_WITHDRAWN), self.now_s, self.now_s + REACH_S)
        self.now_s += REACH_S
        arm.move(arm.last._replace(in_sight=False), self.now_s, self.now_s)
        self.arms.append(arm)

    def turn_up(self, tiles: Sequence[int], poses: Sequence[Pose], by: Pose) -> None:
        self.carry(tiles, [pose._replace(face_up=True) for pose in poses], 0.2, by)

    def cover(self, tiles: Sequence[int], seconds: float, by: Pose) -> None:
        self.carry(tiles, self.poses(tiles), seconds, by)

    def groups(self, place: Pose, count: int) -> list[Pose]:
        """Side by side, end to end or at right angles. Groups at right angles may touch."""
        rng = self._rng
        crosswise = [rng.random() < 0.4 for _ in range(count)]
        gap = rng.uniform(0.6 if len(set(crosswise)) == 1 else 0.15, 1.5)
        poses = []
        for turned, side in zip(crosswise, rng.permutation([-1, 1]), strict=False):
            pitch = 1 + uniform_or_zero(rng, 0.6, 0, 0.12)
            offsets = [(-pitch / 2, rng.normal(0, 0.05)), (pitch / 2, rng.normal(0, 0.05))]
            extent = self._length if turned else pitch + 1
            if turned and rng.random() < 0.25:
                extent = 2 * self._length + 0.05
                offsets = [(0, sign * (self._length + 0.05) / 2) for sign in (-1, 1)]
            turn = turned * math.pi / 2 + rng.normal(0, 0.04)
            across = side * (gap + extent) / 2 * (count - 1)
            centre = place.shifted(across, rng.normal(0, 0.15), turn)
            poses += [centre.shifted(*offset, pick(rng, [0, math.pi])) for offset in offsets]
        return poses

    def row(self, place: Pose, count: int) -> list[Pose]:
        pitch = self._rng.uniform(1.0, 1.15)
        return [place.shifted((n - (count - 1) / 2) * pitch, 0) for n in range(count)]

    def stack(self, place: Pose, count: int) -> list[Pose]:
        return [place._replace(level=level) for level in range(count)]

    def scatter(self, count: int) -> list[Pose]:
        """About the table's middle, as in the shuffle."""
        cells = self._rng.permutation(36)[:count].tolist()
        return [
            Pose((cell % 9 - 4) * 2.4, (cell // 9 - 1.5) * 2.6, self._rng.normal(0, 0.6))
            for cell in cells
        ]
