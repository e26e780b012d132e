"""The movements of play: laying out, carrying, turning and covering tiles."""

import math
from collections.abc import Sequence
from statistics import fmean

from numpy.random import Generator

from paigow.datasets.render.sampling import pick, uniform_or_zero
from paigow.datasets.simulate.trajectories import Pose, Trajectory

REACH_S = 0.2  # for an arm to come in, and as long to leave
_REACH_WIDTHS = 11.0  # how far it travels in that time

# The grid in the table's middle on which shuffled tiles lie.
_SCATTER_COLUMNS = 9
_SCATTER_ROWS = 4


class PlaySimulator:
    """Records the trajectories of one round's pieces, and of the arms that move them.

    A piece is an index into `pieces`: the tiles come first, in the set's order, and then any props.
    Each movement starts at `now_s`, and advances it.
    """

    def __init__(self, rng: Generator, tile_length: float, poses: Sequence[Pose]) -> None:
        self.now_s = 0.0
        self.pieces = [Trajectory(pose) for pose in poses]
        self.arms: list[Trajectory] = []
        self._rng = rng
        self._tile_length = tile_length

    def add_piece(self, pose: Pose) -> int:
        """Add a piece that starts at this pose, and return its index."""
        self.pieces.append(Trajectory(pose))
        return len(self.pieces) - 1

    def poses(self, pieces: Sequence[int]) -> list[Pose]:
        """Return where the latest movements left these pieces."""
        return [self.pieces[piece].last for piece in pieces]

    def wait(self, min_s: float, max_s: float) -> None:
        """Pause for a random time. A negative one lets the next movement overlap the last."""
        self.now_s += self._rng.uniform(min_s, max_s)

    def glide(self, pieces: Sequence[int], poses: Sequence[Pose], seconds: float) -> None:
        """Move pieces with no arm in sight."""
        for piece, pose in zip(pieces, poses, strict=True):
            self.pieces[piece].move(pose, self.now_s, self.now_s + seconds)
        self.now_s += seconds

    def carry(self, pieces: Sequence[int], poses: Sequence[Pose], seconds: float, by: Pose) -> None:
        """Move pieces under the fingers of an arm that comes from the side of `by`, and leaves."""
        angle = by.angle + math.pi + self._rng.normal(0, 0.25)
        grip = self._rng.uniform(0.5, 4.2)  # from the palm to the pieces
        start = _centre_of(self.poses(pieces), angle).shifted(0, -grip)
        end = _centre_of(poses, angle).shifted(0, -grip)
        entrance = start.shifted(0, -_REACH_WIDTHS)

        arm = Trajectory(entrance._replace(in_sight=False))
        arm.move(entrance, self.now_s, self.now_s)
        arm.move(start, self.now_s, self.now_s + REACH_S)
        self.now_s += REACH_S

        arm.move(end, self.now_s, self.now_s + seconds)
        self.glide(pieces, poses, seconds)

        arm.move(end.shifted(0, -_REACH_WIDTHS), self.now_s, self.now_s + REACH_S)
        self.now_s += REACH_S
        arm.move(arm.last._replace(in_sight=False), self.now_s, self.now_s)
        self.arms.append(arm)

    def turn_up(self, tiles: Sequence[int], poses: Sequence[Pose], by: Pose) -> None:
        """Carry tiles to these poses, and leave them face up."""
        self.carry(tiles, [pose._replace(face_up=True) for pose in poses], 0.2, by)

    def cover(self, tiles: Sequence[int], seconds: float, by: Pose) -> None:
        """Rest an arm over tiles without moving them."""
        self.carry(tiles, self.poses(tiles), seconds, by)

    def group_poses(self, place: Pose, count: int) -> list[Pose]:
        """Return poses for one or two groups of two tiles.

        They lie side by side, end to end or at right angles. Groups at right angles may touch.
        """
        rng = self._rng
        crosswise = [rng.random() < 0.4 for _ in range(count)]
        are_parallel = len(set(crosswise)) == 1
        gap = rng.uniform(0.6 if are_parallel else 0.15, 1.5)
        poses = []
        for is_crosswise, side in zip(crosswise, rng.permutation([-1, 1]), strict=False):
            pitch = 1 + uniform_or_zero(rng, 0.6, 0, 0.12)
            offsets = [(-pitch / 2, rng.normal(0, 0.05)), (pitch / 2, rng.normal(0, 0.05))]
            extent = self._tile_length if is_crosswise else pitch + 1
            is_end_to_end = is_crosswise and rng.random() < 0.25
            if is_end_to_end:
                extent = 2 * self._tile_length + 0.05
                offsets = [(0, sign * (self._tile_length + 0.05) / 2) for sign in (-1, 1)]
            turn = (math.pi / 2 if is_crosswise else 0.0) + rng.normal(0, 0.04)
            shift = side * (gap + extent) / 2 * (count - 1)
            centre = place.shifted(shift, rng.normal(0, 0.15), turn)
            for across, along in offsets:
                poses.append(centre.shifted(across, along, pick(rng, [0, math.pi])))
        return poses

    def row_poses(self, place: Pose, count: int) -> list[Pose]:
        """Return poses for tiles side by side, centred on a place."""
        pitch = self._rng.uniform(1.0, 1.15)
        return [place.shifted((n - (count - 1) / 2) * pitch, 0) for n in range(count)]

    def stack_poses(self, place: Pose, count: int) -> list[Pose]:
        """Return poses for tiles on top of each other, the lowest first."""
        return [place._replace(level=level) for level in range(count)]

    def scattered_poses(self, count: int) -> list[Pose]:
        """Return poses for tiles strewn about the table's middle, as in the shuffle."""
        cells = self._rng.permutation(_SCATTER_COLUMNS * _SCATTER_ROWS)[:count].tolist()
        poses = []
        for cell in cells:
            row, column = divmod(cell, _SCATTER_COLUMNS)
            x = (column - (_SCATTER_COLUMNS - 1) / 2) * 2.4
            y = (row - (_SCATTER_ROWS - 1) / 2) * 2.6
            poses.append(Pose(x, y, self._rng.normal(0, 0.6)))
        return poses


def _centre_of(poses: Sequence[Pose], angle: float) -> Pose:
    return Pose(fmean(pose.x for pose in poses), fmean(pose.y for pose in poses), angle)
