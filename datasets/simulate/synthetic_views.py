"""What a fallible reader would see of staged rounds, worked out with no pixels."""

import math
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.random import Generator

from paigow.datasets.render.camera import rectangle_corners, rotation_matrix
from paigow.datasets.render.sampling import pick
from paigow.datasets.simulate.film import arm_at
from paigow.datasets.simulate.staged_rounds import StagedRound
from paigow.datasets.simulate.staged_table import SIZE_WH, StagedTable
from paigow.datasets.simulate.trajectories import Pose
from paigow.rules import Tile
from paigow.rules.tiles import FACES
from paigow.vision.arrays import Floats
from paigow.vision.sighting import Point, Sighting, View

# Chances for each tile in each frame.
_DROPPED, _UNSURE, _WRONG_AND_UNSURE, _WRONG_AND_SURE = 0.02, 0.04, 0.01, 0.002
_HALF_COVERED_SURE = 0.05
_FRAME_DROPPED = 0.02
_JITTER_WIDTHS = 0.03
_MIDDLE_HALF = (13.0, 8.0)  # no seat's area reaches in here


def synthetic_views(
    room: StagedTable, rounds: Iterable[StagedRound], per_s: float
) -> Iterator[View]:
    rng = room.rng(5)
    tells_cover = rng.random() < 0.7  # a sleeve may be the colour of the cloth
    limbs = np.array(arm_at(room, Pose(0, 0)).outlines())
    shape = rectangle_corners(0.5, room.make.length / 2)
    for staged in rounds:
        end_s = staged.start_s + staged.duration_s
        for tick in range(math.ceil(staged.start_s * per_s), math.ceil(end_s * per_s)):
            if rng.random() < _FRAME_DROPPED:
                continue
            time_s = max(0, tick / per_s - staged.start_s)
            arms = [pose for path in staged.arms if (pose := path.at(time_s)).in_sight]
            sightings: list[Sighting] = []
            covered_px: list[Point] = []
            for face, pose in _on_top(staged, time_s):
                outline = shape @ rotation_matrix(pose.angle) + pose[:2]
                hidden = max((_share_under(limbs, arm, outline) for arm in arms), default=0)
                outline += rng.normal(0, _JITTER_WIDTHS, 2)
                corners = room.camera.project(outline, (pose.level + 1) * room.make.thickness)
                if seen := _misread(rng, face, corners, hidden):
                    sightings.append(seen)
                elif tells_cover:
                    covered_px.append(tuple(corners.mean(0).tolist()))
            yield View(tick / per_s, SIZE_WH, tuple(sightings), tuple(covered_px))


def _on_top(staged: StagedRound, time_s: float) -> list[tuple[Tile | None, Pose]]:
    poses = [
        (face if pose.face_up else None, pose)
        for face, path in zip(staged.faces, staged.tiles, strict=True)
        if (pose := path.at(time_s)).in_sight
        and (abs(pose.x) > _MIDDLE_HALF[0] or abs(pose.y) > _MIDDLE_HALF[1])
    ]
    return [
        (face, pose)
        for face, pose in poses
        if not any(o.level > pose.level and math.dist(o[:2], pose[:2]) < 0.7 for _, o in poses)
    ]


def _share_under(limbs: Floats, arm: Pose, outline: Floats) -> float:
    if math.dist(arm[:2], outline[0]) > 17:
        return 0
    centre = outline.mean(0)
    points = (np.vstack([centre, (outline - centre) * 0.7 + centre]) - arm[:2]) @ rotation_matrix(
        -arm.angle
    )
    sides = limbs[:, [1, 3]] - limbs[:, :1]
    along = (points - limbs[:, :1]) @ sides.transpose(0, 2, 1) / (sides**2).sum(2)[:, None]
    return float(((along > 0) & (along < 1)).all(2).any(0).mean())


def _misread(rng: Generator, face: Tile | None, corners: Floats, hidden: float) -> Sighting | None:
    luck = rng.random()
    if hidden > 0.5 or luck < _DROPPED or (hidden and face is None):
        return None
    luck -= _DROPPED
    if hidden:
        wrong, sure = rng.random() < 0.5, luck < _HALF_COVERED_SURE
    else:
        wrong = luck < _WRONG_AND_SURE + _WRONG_AND_UNSURE
        sure = not _WRONG_AND_SURE <= luck < _WRONG_AND_SURE + _WRONG_AND_UNSURE + _UNSURE
    corners_px = tuple(map(tuple, corners.tolist()))
    return Sighting(pick(rng, FACES) if wrong else face, corners_px, 0.99 if sure else 0.4, sure)
