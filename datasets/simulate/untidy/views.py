"""What a fallible reader would see of an untidy evening, worked out with no pixels.

The reader errs as the one in `synthetic_views` does. This is written for speed: plain floats, and
whatever follows from a pose is kept for as long as the tile rests.
"""

import math
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from paigow.datasets.simulate import synthetic_views as errors
from paigow.datasets.simulate.film import arm_at
from paigow.datasets.simulate.staged_table import RngPurpose
from paigow.datasets.simulate.trajectories import Pose
from paigow.datasets.simulate.untidy.frames import MARKER_HALF_WIDTHS, MARKER_HEIGHT_WIDTHS
from paigow.datasets.simulate.untidy.stage import distance_outside
from paigow.datasets.simulate.untidy.truth import (
    CameraMove,
    Moment,
    UntidyEvening,
    is_in_next_span,
)
from paigow.rules import Tile
from paigow.rules.tiles import FACES, FULL_SET
from paigow.vision.sighting import Point, Polygon, Sighting, View

_READ_WITHIN_WIDTHS = 8.0  # of an outline
_MIN_LOOSE_FACES_FOR_SCAN = 8
_STOCK_HALF_X_WIDTHS = 10.0
_STOCK_HALF_Y_WIDTHS = 1.2
_JITTER_STEPS = 64  # offsets that are drawn once, and then picked from

_WRONG_CHANCE = errors.WRONG_AND_SURE_CHANCE + errors.WRONG_AND_UNSURE_CHANCE
_FAULT_CHANCE = errors.MISSED_CHANCE + _WRONG_CHANCE + errors.RIGHT_AND_UNSURE_CHANCE

_Limb = tuple[
    float, float, float, float, float, float
]  # a corner, and two sides over their squares


class _Placed(NamedTuple):
    """A tile at one pose, with all that follows from the pose."""

    pose: Pose
    face: Tile | None
    corners_px: Polygon
    is_read: bool  # whether it belongs in `View.sightings`
    is_loose_face: bool  # face up, outside every outline


class _Arm(NamedTuple):
    x: float
    y: float
    cos: float
    sin: float


def untidy_views(evening: UntidyEvening, per_s: float = 5) -> Iterator[View]:
    """Yield the evening's views at this rate, with dropped frames and misread tiles."""
    reader = _Reader(evening)
    for moment in evening.moments(per_s):
        if not reader.drops_frame():
            yield reader.read(moment)


class _Reader:
    """Reads one moment after another."""

    def __init__(self, evening: UntidyEvening) -> None:
        table = evening.table
        self._evening = evening
        self._random = Random(int(table.rng(RngPurpose.VIEWS).integers(2**62)))
        self._reports_cover = self._random.random() < errors.REPORTS_COVER_CHANCE
        self._coming_washes = evening.washes[::-1]
        self._places = list(table.places.values())
        self._half_length = table.make.length / 2
        self._thickness = table.make.thickness
        self._matrix: list[list[float]] = table.camera.matrix.tolist()
        jitter_px = errors.JITTER_WIDTHS * table.camera.tile_px
        gauss = self._random.gauss
        self._jitters_px = [
            (gauss(0, jitter_px), gauss(0, jitter_px)) for _ in range(_JITTER_STEPS)
        ]

        outlines = [outline.tolist() for outline in arm_at(table, Pose(0, 0)).outlines()]
        self._limbs = [_as_limb(outline) for outline in outlines]
        corners = [corner for outline in outlines for corner in outline]
        reach = self._half_length + 0.2
        self._arm_half_across = max(abs(x) for x, _ in corners) + reach
        self._arm_back = min(y for _, y in corners) - reach
        self._arm_front = max(y for _, y in corners) + reach

        self._camera_move: CameraMove | None = None
        self._poses: list[Pose] = []
        self._placed: list[_Placed | None] = [None] * len(FULL_SET)
        self._uppermost: list[_Placed] = []

    def drops_frame(self) -> bool:
        """Decide whether the next frame is lost."""
        return self._random.random() < errors.DROPPED_FRAME_CHANCE

    def read(self, moment: Moment) -> View:
        """Return the view of a moment that is later than the last."""
        time_s = moment.time_s
        self._follow_camera(moment.camera_move)
        self._follow_tiles(time_s)
        arm_poses = [trajectory.at(time_s) for trajectory in moment.arms]
        arms = [_Arm(*pose.xy, math.cos(pose.angle), math.sin(pose.angle)) for pose in arm_poses]
        loose_faces = sum(tile.is_loose_face for tile in self._uppermost)
        is_washed = is_in_next_span(self._coming_washes, time_s)
        scans_all = is_washed or loose_faces >= _MIN_LOOSE_FACES_FOR_SCAN

        sightings = []
        full_scan = []
        covered_px = []
        for tile in self._uppermost:
            if not (tile.is_read or scans_all):
                continue
            covered = self._share_covered(arms, tile.pose, 0.5, self._half_length) if arms else 0
            if sighting := self._read_tile(tile, covered):
                full_scan.append(sighting)
                if tile.is_read:
                    sightings.append(sighting)
            elif tile.is_read and self._reports_cover:
                covered_px.append(self._project(tile.pose.x, tile.pose.y, self._top(tile.pose)))
        return View(
            time_s,
            self._evening.layout.size_wh,
            tuple(sightings),
            tuple(covered_px),
            full_scan=tuple(full_scan) if scans_all else None,
            markers_px=self._find_markers(time_s, arms),
            camera_pose=moment.camera_move.pose if moment.camera_move else 0,
        )

    def _follow_camera(self, move: CameraMove | None) -> None:
        """Fold a new move into the projection."""
        if move is None or move is self._camera_move:
            return
        camera = self._evening.table.camera
        self._camera_move = move
        self._poses = []
        self._placed = [None] * len(FULL_SET)

        to_x, to_y, to_depth = camera.matrix
        to_x = to_x + move.shift_px[0] * to_depth
        to_y = to_y + move.shift_px[1] * to_depth
        width, height = camera.size_wh
        if not move.outlines_fit:
            to_x = width * to_depth - to_x
        if move.kind == "turned":
            to_y = height * to_depth - to_y
        self._matrix = [to_x.tolist(), to_y.tolist(), to_depth.tolist()]

    def _follow_tiles(self, time_s: float) -> None:
        poses = [trajectory.at(time_s) for trajectory in self._evening.tiles]
        if poses == self._poses:
            return
        in_sight = [(index, pose) for index, pose in enumerate(poses) if pose.in_sight]
        raised = [pose[:4] for _, pose in in_sight if pose.level > 0]
        raised.sort(key=lambda pose: -pose[3])
        self._uppermost = []
        for index, pose in in_sight:
            if raised and _lies_under_any(pose, raised):
                continue
            placed = self._placed[index]
            if placed is None or placed.pose is not pose:
                placed = self._place(FULL_SET[index], pose)
            self._uppermost.append(placed)
            self._placed[index] = placed
        self._poses = poses

    def _top(self, pose: Pose) -> float:
        return (pose.level + 1) * self._thickness

    def _project(self, x: float, y: float, z: float) -> Point:
        (a, b, c, d), (e, f, g, h), (i, j, k, m) = self._matrix
        depth = i * x + j * y + k * z + m
        return (a * x + b * y + c * z + d) / depth, (e * x + f * y + g * z + h) / depth

    def _place(self, face: Tile, pose: Pose) -> _Placed:
        x, y, angle, _, face_up, _ = pose
        top = self._top(pose)
        outline = _rectangle(x, y, angle, 0.5, self._half_length)
        corners_px = tuple([self._project(*corner, top) for corner in outline])
        if not face_up and abs(x) < _STOCK_HALF_X_WIDTHS and abs(y) < _STOCK_HALF_Y_WIDTHS:
            return _Placed(pose, None, corners_px, False, False)
        if not face_up:
            return _Placed(pose, None, corners_px, True, False)
        outside = min([distance_outside(place, x, y) for place in self._places])
        # Once the picture has moved, a tile may be near an outline in it wherever it lies.
        is_read = outside <= _READ_WITHIN_WIDTHS or self._camera_move is not None
        return _Placed(pose, face, corners_px, is_read, outside > 0)

    def _share_covered(self, arms: list[_Arm], pose: Pose, half_u: float, half_v: float) -> float:
        """Return the largest share of five points on a piece that one arm covers."""
        most = 0
        for arm_x, arm_y, cos, sin in arms:
            x, y = pose.x - arm_x, pose.y - arm_y
            across = x * cos + y * sin
            if abs(across) > self._arm_half_across:
                continue
            along = y * cos - x * sin
            if not self._arm_back < along < self._arm_front:
                continue
            angle = pose.angle - math.atan2(sin, cos)
            points = [
                (across, along),
                *_rectangle(across, along, angle, half_u * 0.7, half_v * 0.7),
            ]
            count = 0
            for x, y in points:
                for corner_x, corner_y, u_x, u_y, v_x, v_y in self._limbs:
                    dx, dy = x - corner_x, y - corner_y
                    if 0 < dx * u_x + dy * u_y < 1 and 0 < dx * v_x + dy * v_y < 1:
                        count += 1
                        break
            most = max(most, count)
        return most / 5

    def _read_tile(self, tile: _Placed, covered_share: float) -> Sighting | None:
        """Return what the reader makes of a tile, or None if it misses the tile."""
        random = self._random.random
        draw = random()  # each kind of mistake has its own stretch of this one number
        face = tile.face
        is_sure = True
        if covered_share or draw < _FAULT_CHANCE:
            is_hidden = covered_share > (errors.MAX_COVERED_SHARE if face else 0)
            draw -= errors.MISSED_CHANCE
            if is_hidden or draw < 0:
                return None
            if covered_share:
                is_wrong = random() < errors.COVERED_WRONG_CHANCE
                is_sure = draw < errors.COVERED_SURE_CHANCE
            else:
                is_wrong = draw < _WRONG_CHANCE
                is_sure = draw < errors.WRONG_AND_SURE_CHANCE
            if is_wrong:
                face = self._random.choice(FACES)

        dx, dy = self._jitters_px[int(random() * _JITTER_STEPS)]
        (ax, ay), (bx, by), (cx, cy), (ex, ey) = tile.corners_px
        corners_px = (ax + dx, ay + dy), (bx + dx, by + dy), (cx + dx, cy + dy), (ex + dx, ey + dy)
        confidence = errors.SURE_CONFIDENCE if is_sure else errors.UNSURE_CONFIDENCE
        return Sighting(face, corners_px, confidence, is_sure)

    def _find_markers(self, time_s: float, arms: list[_Arm]) -> tuple[Point, ...]:
        centres_px = []
        for trajectory in self._evening.markers:
            pose = trajectory.at(time_s)
            half = MARKER_HALF_WIDTHS
            if pose.in_sight and not self._share_covered(arms, pose, half, half):
                centres_px.append(self._project(pose.x, pose.y, MARKER_HEIGHT_WIDTHS))
        return tuple(centres_px)


def _rectangle(x: float, y: float, angle: float, half_u: float, half_v: float) -> Polygon:
    """Return the corners of a rectangle, starting with an edge along u."""
    cos, sin = math.cos(angle), math.sin(angle)
    u_x, u_y = half_u * cos, half_u * sin
    v_x, v_y = -half_v * sin, half_v * cos
    return (
        (x - u_x - v_x, y - u_y - v_y),
        (x + u_x - v_x, y + u_y - v_y),
        (x + u_x + v_x, y + u_y + v_y),
        (x - u_x + v_x, y - u_y + v_y),
    )


def _as_limb(outline: list[list[float]]) -> _Limb:
    """Return a rectangle in a form that gives how far along each of its sides a point lies."""
    (x, y), (x1, y1), _, (x3, y3) = outline
    u_square = (x1 - x) ** 2 + (y1 - y) ** 2
    v_square = (x3 - x) ** 2 + (y3 - y) ** 2
    return x, y, (x1 - x) / u_square, (y1 - y) / u_square, (x3 - x) / v_square, (y3 - y) / v_square


def _lies_under_any(pose: Pose, highest_first: list[tuple[float, float, float, float]]) -> bool:
    x, y, _, level = pose[:4]
    limit = errors.MAX_STACK_OFFSET_WIDTHS
    for other_x, other_y, _, other_level in highest_first:
        if other_level <= level:
            return False
        if -limit < other_x - x < limit and math.hypot(other_x - x, other_y - y) < limit:
            return True
    return False
