"""Filming staged rounds: only what moved is painted again."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

import cv2
import numpy as np

from paigow.datasets.render.canvas import SceneObject
from paigow.datasets.render.objects.arms import Arm
from paigow.datasets.render.objects.distractors import Prop
from paigow.datasets.render.objects.tiles import LaidTile
from paigow.datasets.render.optics import apply_optics
from paigow.datasets.render.sampling import pick, uniform_or_zero
from paigow.datasets.render.scene import paint_objects, random_scene_setup
from paigow.datasets.simulate.sprites import Pasted, Sprite, painted_sprite
from paigow.datasets.simulate.staged_rounds import StagedRound
from paigow.datasets.simulate.staged_table import SIZE_WH, StagedTable
from paigow.datasets.simulate.trajectories import Pose
from paigow.rules import Tile
from paigow.vision.arrays import Floats, Pixels
from paigow.vision.sources.frames import Frame

ARM_HEIGHT = 2.2
_CELL_PX = 40
_APRON_PX = 32  # painted around a patch and thrown away, since blurs go wrong at its edge
_NOISE_SLACK_PX = 64
_HUNT_EVERY_S, _HUNT_S = 9.0, 0.7


def arm_at(room: StagedTable, pose: Pose) -> Arm:
    return Arm(np.array(pose[:2]), pose.angle, ARM_HEIGHT, room.seed)


class Film:
    """With `crops`, tiles are cut from photographs; all else is still rendered."""

    def __init__(self, room: StagedTable, crops: Mapping[str, list[Sprite]] | None = None) -> None:
        self._room, self._crops = room, crops
        self._rng = rng = room.rng(4)
        printed = [room.outline(seat) for seat in room.places] if rng.random() < 0.5 else []
        stage = random_scene_setup(rng, room.camera, printed, mounted=True)
        # Noise is added to each whole frame, and compression is left to the video.
        self._stage = replace(stage, optics=replace(stage.optics, noise=0.0, jpeg_quality=0))
        sheet_wh = np.array(SIZE_WH) + _NOISE_SLACK_PX
        noise = rng.standard_normal((*sheet_wh[::-1], 1), np.float32) * stage.optics.noise
        self._noise = np.repeat((noise + 128).clip(0, 255).astype(np.uint8), 3, axis=2)
        self._flicker, self._hunt_px = (
            uniform_or_zero(rng, 0.25, 0.02, 0.1),
            uniform_or_zero(rng, 0.25, 2, 6),
        )
        self._arm = painted_sprite(arm_at(room, Pose(0, 0)), stage.lamp)
        self._sprites: dict[tuple[int, Tile | None], Sprite] = {}
        self._shown: dict[object, tuple[SceneObject, Floats]] = {}
        self._clean_rgb: Pixels | None = None

    def frames(self, rounds: Iterable[StagedRound], per_s: float) -> Iterator[Frame]:
        for staged in rounds:
            end_s = staged.start_s + staged.duration_s
            for tick in range(math.ceil(staged.start_s * per_s), math.ceil(end_s * per_s)):
                yield Frame(
                    self.render_image(staged, max(0, tick / per_s - staged.start_s)), tick / per_s
                )

    def render_image(self, staged: StagedRound, time_s: float) -> Pixels:
        """At a time from the round's start."""
        image_rgb = self._clean(staged, time_s)
        if self._hunt_px and (staged.start_s + time_s) % _HUNT_EVERY_S > _HUNT_EVERY_S - _HUNT_S:
            image_rgb = cv2.blur(image_rgb, (round(self._hunt_px * 2),) * 2)
        x, y = self._rng.integers(_NOISE_SLACK_PX, size=2)
        noise = self._noise[y : y + SIZE_WH[1], x : x + SIZE_WH[0]]
        gain = 1 + self._flicker * math.sin(time_s * 23)
        return cv2.addWeighted(image_rgb, gain, noise, 1, -128)

    def _clean(self, staged: StagedRound, time_s: float) -> Pixels:
        poses: dict[object, Pose] = {n: path.at(time_s) for n, path in enumerate(staged.tiles)}
        poses |= {prop: path.at(time_s) for prop, path in staged.props}
        poses |= {path: path.at(time_s) for path in staged.arms}
        before, self._shown = self._shown, {}
        for key, pose in poses.items():
            if pose.in_sight:
                face = staged.faces[key] if isinstance(key, int) and pose.face_up else None
                state = key, pose, face
                self._shown[state] = before.get(state) or self._thing(key, pose, face)
        if self._clean_rgb is None:
            self._clean_rgb = self._painted(np.array([0, 0, *SIZE_WH]))
        changed = [(before | self._shown)[state][1] for state in before.keys() ^ self._shown.keys()]
        for left, top, right, bottom in _merged(changed):
            self._clean_rgb[top:bottom, left:right] = self._painted(
                np.array([left, top, right, bottom])
            )
        return self._clean_rgb

    def _thing(self, key: object, pose: Pose, face: Tile | None) -> tuple[SceneObject, Floats]:
        """With the box of pixels that it or its shadow may touch."""
        thing: SceneObject
        if isinstance(key, Prop):
            thing = replace(key, xy=np.array(pose[:2]), angle=pose.angle)
        elif isinstance(key, int):
            tile = LaidTile(
                face, np.array(pose[:2]), pose.angle, self._room.make, key * 7919, pose.level
            )
            if (key, face) not in self._sprites:
                self._sprites[key, face] = (
                    pick(self._rng, self._crops[str(face or "back")])
                    if self._crops
                    else painted_sprite(tile, self._stage.lamp)
                )
            thing = Pasted(tile, self._sprites[key, face])
        else:
            thing = Pasted(arm_at(self._room, pose), self._arm)
        lamp, camera, outline = self._stage.lamp, self._room.camera, np.vstack(thing.outlines())
        fall = np.array([math.cos(lamp.direction), math.sin(lamp.direction)]) * lamp.shadow_length
        top = thing.heights[1]
        reach = np.vstack([camera.project(outline, top), camera.project(outline + fall * top)])
        reach = np.vstack([reach, camera.project(outline)])
        margin = camera.tile_px * (2 * lamp.shadow_softness + 0.4)
        return thing, np.concatenate([reach.min(0) - margin, reach.max(0) + margin])

    def _painted(self, box: Floats) -> Pixels:
        start, end = np.maximum(box[:2] - _APRON_PX, 0), np.minimum(box[2:] + _APRON_PX, SIZE_WH)
        near = [
            thing
            for thing, reach in self._shown.values()
            if (reach[:2] < end).all() and (reach[2:] > start).all()
        ]
        stage = self._stage.crop(*start.tolist(), *end.tolist())
        painted_rgb = paint_objects(stage, near).image_rgb
        (left, top), (right, bottom) = box[:2] - start, box[2:] - start
        return apply_optics(painted_rgb, stage.optics, self._rng)[top:bottom, left:right]


def _merged(boxes: list[Floats]) -> list[list[int]]:
    """Boxes of whole cells that hold these."""
    cells = np.zeros((SIZE_WH[1] // _CELL_PX, SIZE_WH[0] // _CELL_PX), np.uint8)
    for box in boxes:
        left, top, right, bottom = np.maximum(box // _CELL_PX + (0, 0, 1, 1), 0).astype(int)
        cells[top:bottom, left:right] = 1
    islands = np.asarray(cv2.connectedComponentsWithStats(cells)[2])[1:, :4] * _CELL_PX
    return [[x, y, x + width, y + height] for x, y, width, height in islands.tolist()]
