"""What a fallible reader would see of staged rounds, worked out with no pixels."""

import math
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.random import Generator

from paigow.datasets.render.camera import rectangle_corners, rotation_matrix
from paigow.datasets.render.sampling import pick
from paigow.datasets.simulate.film import arm_at
from paigow.datasets.simulate.staged_rounds import StagedRound
from paigow.datasets.simulate.staged_table import SIZE_WH, RngPurpose, StagedTable
from paigow.datasets.simulate.trajectories import Pose
from paigow.rules import Tile
from paigow.rules.tiles import FACES
from paigow.vision.arrays import Floats
from paigow.vision.sighting import Point, Sighting, View

DROPPED_FRAME_CHANCE = 0.02
REPORTS_COVER_CHANCE = 0.7  # for each table: a sleeve may be the colour of the cloth

# How a tile is misread, in each frame.
MISSED_CHANCE = 0.02
WRONG_AND_SURE_CHANCE = 0.002
WRONG_AND_UNSURE_CHANCE = 0.01
RIGHT_AND_UNSURE_CHANCE = 0.04
JITTER_WIDTHS = 0.03  # the deviation of its position
SURE_CONFIDENCE = 0.99
UNSURE_CONFIDENCE = 0.4

# And a tile that is partly under an arm.
MAX_COVERED_SHARE = 0.5  # beyond this it is not seen at all
COVERED_WRONG_CHANCE = 0.5
COVERED_SURE_CHANCE = 0.05

_MAX_ARM_REACH_WIDTHS = 17  # a tile farther than this from a palm is not under that arm
MAX_STACK_OFFSET_WIDTHS = 0.7  # a higher tile nearer than this hides the lower

# Half the sides of the table's middle. No seat's area reaches in there, so its tiles are left out.
_MIDDLE_HALF_X_WIDTHS = 13.0
_MIDDLE_HALF_Y_WIDTHS = 8.0


def synthetic_views(
    table: StagedTable, rounds: Iterable[StagedRound], per_s: float
) -> Iterator[View]:
    """Yield the views of consecutive rounds at this rate, with dropped frames and misread tiles."""
    rng = table.rng(RngPurpose.VIEWS)
    reports_cover = rng.random() < REPORTS_COVER_CHANCE
    limbs = np.array(arm_at(table, Pose(0, 0)).outlines())
    tile_shape = rectangle_corners(0.5, table.make.length / 2)
    for staged in rounds:
        for time_s, round_time_s in staged.frame_times(per_s):
            if rng.random() < DROPPED_FRAME_CHANCE:
                continue
            arm_poses = (trajectory.at(round_time_s) for trajectory in staged.arms)
            arms = [pose for pose in arm_poses if pose.in_sight]
            sightings: list[Sighting] = []
            covered_px: list[Point] = []
            for face, pose in _uppermost_tiles(staged, round_time_s):
                outline = tile_shape @ rotation_matrix(pose.angle) + pose.xy
                covered = max((_share_under_arm(limbs, arm, outline) for arm in arms), default=0)
                outline += rng.normal(0, JITTER_WIDTHS, 2)
                corners_px = table.camera.project(outline, (pose.level + 1) * table.make.thickness)
                if sighting := _simulate_sighting(rng, face, corners_px, covered):
                    sightings.append(sighting)
                elif reports_cover:
                    covered_px.append(tuple(corners_px.mean(0).tolist()))
            yield View(time_s, SIZE_WH, tuple(sightings), tuple(covered_px))


def _uppermost_tiles(staged: StagedRound, time_s: float) -> list[tuple[Tile | None, Pose]]:
    """Return the visible face and the pose of each tile near the seats that has none on top."""
    tiles = []
    for face, trajectory in zip(staged.faces, staged.tiles, strict=True):
        pose = trajectory.at(time_s)
        is_in_middle = abs(pose.x) <= _MIDDLE_HALF_X_WIDTHS and abs(pose.y) <= _MIDDLE_HALF_Y_WIDTHS
        if pose.in_sight and not is_in_middle:
            tiles.append((face if pose.face_up else None, pose))
    poses = [pose for _, pose in tiles]
    return [(face, pose) for face, pose in tiles if not _lies_under_any(pose, poses)]


def _lies_under_any(pose: Pose, others: list[Pose]) -> bool:
    return any(
        other.level > pose.level and math.dist(other.xy, pose.xy) < MAX_STACK_OFFSET_WIDTHS
        for other in others
    )


def _share_under_arm(limbs: Floats, arm: Pose, outline: Floats) -> float:
    """Return the share of five points on a tile that an arm covers.

    `limbs` are the rectangles of an arm at the origin.
    """
    if math.dist(arm.xy, outline[0]) > _MAX_ARM_REACH_WIDTHS:
        return 0
    centre = outline.mean(0)
    points = np.vstack([centre, (outline - centre) * 0.7 + centre])
    points = (points - arm.xy) @ rotation_matrix(-arm.angle)
    # A point is in a rectangle if it is between 0 and 1 of the way along both sides from a corner.
    corner = limbs[:, :1]
    sides = limbs[:, [1, 3]] - corner
    along = (points - corner) @ sides.transpose(0, 2, 1) / (sides**2).sum(2)[:, None]
    is_in_limb = ((along > 0) & (along < 1)).all(2)
    return float(is_in_limb.any(0).mean())


def _simulate_sighting(
    rng: Generator, face: Tile | None, corners_px: Floats, covered_share: float
) -> Sighting | None:
    """Return what the reader makes of a tile, or None if it misses the tile."""
    draw = rng.random()  # each kind of mistake has its own stretch of this one number
    is_covered_back = covered_share > 0 and face is None
    if covered_share > MAX_COVERED_SHARE or is_covered_back or draw < MISSED_CHANCE:
        return None
    draw -= MISSED_CHANCE
    if covered_share:
        is_wrong = rng.random() < COVERED_WRONG_CHANCE
        is_sure = draw < COVERED_SURE_CHANCE
    else:
        wrong_chance = WRONG_AND_SURE_CHANCE + WRONG_AND_UNSURE_CHANCE
        is_wrong = draw < wrong_chance
        is_sure = draw < WRONG_AND_SURE_CHANCE or draw >= wrong_chance + RIGHT_AND_UNSURE_CHANCE
    read_face = pick(rng, FACES) if is_wrong else face
    corners = tuple((x, y) for x, y in corners_px.tolist())
    confidence = SURE_CONFIDENCE if is_sure else UNSURE_CONFIDENCE
    return Sighting(read_face, corners, confidence, is_sure)
