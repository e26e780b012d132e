"""Small training scenes: tiles alone, in rows, blocks, chains and stacks, among other things."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from paigow.datasets.render.camera import Camera, aim_camera, rotation_matrix
from paigow.datasets.render.canvas import SceneObject
from paigow.datasets.render.objects import dice, distractors
from paigow.datasets.render.objects.arms import Arm
from paigow.datasets.render.objects.tile_makes import TileMake
from paigow.datasets.render.objects.tiles import LaidTile
from paigow.datasets.render.sampling import (
    log_uniform,
    pick,
    random_angle,
    random_seed,
    uniform_or_zero,
)
from paigow.datasets.render.scene import Scene, random_scene_setup, render_scene
from paigow.datasets.render.style import DEFAULT_STYLE, SceneStyle
from paigow.rules.tiles import FACES
from paigow.vision.arrays import Floats

Spot = tuple[float, float, float]  # x, y and angle within a cluster


def training_scene(
    rng: Generator,
    size_wh: tuple[int, int],
    tile_px: float,
    style: SceneStyle = DEFAULT_STYLE,
    *,
    tiles: bool = True,
) -> Scene:
    tilt = rng.uniform(*pick(rng, [(0, 18), (15, 42), (38, 55)], [11, 7, 2]))
    # Far enough that the horizon stays out of the picture.
    distance = max(size_wh) / tile_px * log_uniform(rng, 1.6, 7) * max(1, tilt / 40)
    camera = aim_camera(size_wh, tile_px, distance, np.radians(tilt), random_angle(rng))
    laid: list[LaidTile] = []
    make = style.choose_make(rng)
    # People and cameras tend to line things up with the picture's edges.
    squared_up = rng.random() < 0.35
    for _ in range(pick(rng, [0, 1, 2, 3, 5], [16, 22, 27, 22, 13]) * tiles):
        angle = (
            rng.integers(4) * np.pi / 2 + rng.normal(0, 0.04) if squared_up else random_angle(rng)
        )
        cluster = _cluster(rng, make, _somewhere(rng, camera), angle)
        laid += [tile for tile in cluster if _in_view(tile, camera) and _fits(tile, laid)]
    things: list[SceneObject] = [*style.restyle_tiles(rng, laid)]
    _add_props(rng, camera, make, things)
    if laid and rng.random() < 0.15:
        things.append(distractors.random_cover(rng, pick(rng, laid), rng.uniform(0.25, 0.7)))
    if rng.random() < 0.14:
        things.append(
            Arm(_somewhere(rng, camera), random_angle(rng), rng.uniform(0.5, 2), random_seed(rng))
        )
    return render_scene(random_scene_setup(rng, camera, style=style), things, rng)


def _somewhere(rng: Generator, camera: Camera) -> Floats:
    spot: Floats = camera.to_table(rng.uniform(0.12, 0.88, 2) * camera.size_wh)[0]
    return spot


def _in_view(tile: LaidTile, camera: Camera) -> bool:
    centre = camera.project(tile.xy)[0]
    middle = np.array(camera.size_wh) / 2
    return bool((np.abs(centre - middle) < middle + camera.tile_px).all())


def _fits(thing: SceneObject, others: Sequence[SceneObject]) -> bool:
    outline = thing.outlines()[0].astype(np.float32)
    return all(
        cv2.intersectConvexConvex(outline, other.outlines()[0].astype(np.float32))[0] < 0.01
        for other in others
    )


def _cluster(rng: Generator, make: TileMake, xy: Floats, angle: float) -> Iterator[LaidTile]:
    shape = pick(
        rng, [_single, _pair, _row, _block, _chain, _tee, _parted], [7, 14, 14, 22, 12, 8, 23]
    )
    gap = pick(rng, [0.0, rng.uniform(0, 0.06), rng.uniform(0.05, 0.5)], [4, 4, 2])
    spots = np.array(shape(rng, 1 + gap, make.length + gap), float)
    spots[:, :2] -= spots[:, :2].mean(0)
    untidiness = pick(rng, [0.1, 0.5, 1.0])
    spots += rng.normal(0, untidiness, spots.shape) * (0.006 + gap / 6, 0.04, 0.01 + gap / 8)
    stacked = rng.random() < 0.13
    share_down = pick(rng, [0.0, 0.3, 1.0], [2, 1, 7] if stacked else [15, 3, 2])
    height = int(rng.integers(2, 5)) if stacked else 1
    face = pick(rng, FACES)
    for x, y, turn in spots:
        # Twins side by side are common, and the hardest to tell apart.
        face = face if rng.random() < 0.25 else pick(rng, FACES)
        centre = np.array([x, y]) @ rotation_matrix(angle) + xy
        tile = LaidTile(None, centre, angle + turn + pick(rng, [0, np.pi]), make, random_seed(rng))
        top = height - 1 - (stacked and rng.random() < 0.15)
        for level in range(top):
            yield replace(tile, level=level, xy=centre + rng.normal(0, 0.025, 2))
        yield replace(tile, level=top, face=None if rng.random() < share_down else face)


def _single(rng: Generator, across: float, along: float) -> list[Spot]:
    return [(0, 0, 0)]


def _pair(rng: Generator, across: float, along: float) -> list[Spot]:
    return [(0, 0, 0), (across, uniform_or_zero(rng, 0.3, -0.5, 0.5), 0)]


def _row(rng: Generator, across: float, along: float) -> list[Spot]:
    return [(place * across, 0, 0) for place in range(rng.integers(3, 9))]


def _block(rng: Generator, across: float, along: float) -> list[Spot]:
    columns = rng.integers(2, 8)
    shifts = [uniform_or_zero(rng, 0.3, -0.5, 0.5) for _ in range(rng.integers(2, 4))]
    return [
        (column * across + shift, row * along, 0)
        for row, shift in enumerate(shifts)
        for column in range(columns)
    ]


def _parted(rng: Generator, across: float, along: float) -> list[Spot]:
    """Groups with bare table between them, which on a dark table looks much like a back."""
    per_group = pick(rng, [1, 2, 3], [2, 6, 1])
    gap = rng.uniform(0.4, 1.7)
    return [
        (place * across + place // per_group * gap, row * along, 0)
        for row in range(pick(rng, [1, 2], [3, 1]))
        for place in range(per_group * rng.integers(2, 4))
    ]


def _chain(rng: Generator, across: float, along: float) -> list[Spot]:
    spots: list[Spot] = []
    end = 0.0
    for _ in range(rng.integers(2, 6)):
        step, turn = (across, np.pi / 2) if rng.random() < 0.2 else (along, 0)
        spots.append((rng.normal(0, 0.04), end + step / 2, turn))
        end += step
    return spots


def _tee(rng: Generator, across: float, along: float) -> list[Spot]:
    shift = rng.uniform(-0.6, 0.6)
    crosswise = [(shift, along / 2 + across * place, np.pi / 2) for place in (0.5, 1.5)]
    return [(-across / 2, 0, 0), (across / 2, 0, 0), *crosswise]


def _add_props(rng: Generator, camera: Camera, make: TileMake, things: list[SceneObject]) -> None:
    kinds = [
        distractors.random_chip,
        dice.random_die,
        distractors.random_card,
        distractors.random_western_domino,
        distractors.random_clutter,
    ]
    for _ in range(pick(rng, [0, 1, 3, 6], [4, 3, 2, 1]) if things else rng.integers(6)):
        kind = pick(rng, kinds, [6, 4, 2, 3, 2])
        xy = _somewhere(rng, camera)
        prop = kind(rng, xy)
        if _fits(prop, things):
            things.append(prop)
            twin = replace(
                prop,
                xy=xy + rotation_matrix(prop.angle)[0] * prop.half_u * 2.02,
                seed=random_seed(rng),
            )
            if rng.random() < 0.4 and _fits(twin, things):
                things.append(twin)
        elif kind is not distractors.random_clutter and rng.random() < 0.15:
            things.append(kind(rng, xy, make.thickness))
