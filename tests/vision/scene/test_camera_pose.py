"""Telling a camera that has moved from a table that has changed."""

from itertools import count

import cv2
import numpy as np
import pytest

from paigow.datasets.simulate.film import Film
from paigow.vision.scene.camera_pose import PoseTracker
from paigow.vision.sources.frames import Frame

from cameras import AREAS, SIZE_WH, TILE_PX, table_rgb
from stories import FIRST

BARE = table_rgb()
SHOWN = table_rgb(**FIRST)
NOISE = np.random.default_rng(0).normal(0, 9, SIZE_WH[::-1])
GRAIN = cv2.GaussianBlur(NOISE, (0, 0), 1)[..., None]


def grainy(image_rgb):
    """Give the cloth a faint grain, which is then all that there is to know the table by."""
    return np.clip(image_rgb + GRAIN, 0, 255).astype(np.uint8)


def moved(image_rgb, widths=(0, 0), degrees=0, zoom=1):
    size_wh = image_rgb.shape[1::-1]
    move = cv2.getRotationMatrix2D(np.divide(size_wh, 2), degrees, zoom)
    move[:, 2] += np.multiply(widths, TILE_PX)
    return cv2.warpAffine(image_rgb, move, size_wh, borderValue=(90, 60, 40))


@pytest.fixture
def poses():
    """Give the pose of each of some frames."""
    tracker = PoseTracker(list(AREAS.values()))
    ticks = count()

    def pose_of(image_rgb):
        frame = Frame(np.ascontiguousarray(image_rgb), next(ticks) / 10)
        return tracker.update(frame, TILE_PX * max(frame.size_wh) / max(SIZE_WH))

    return lambda *images_rgb: list(map(pose_of, images_rgb))


MOVES = {
    "bumped": lambda image: moved(image, (1, 0)),
    "knocked": lambda image: moved(image, (3, -2), degrees=9),
    "turned": lambda image: moved(image, degrees=37),
    "upside down": lambda image: image[::-1, ::-1],
    "mirrored": lambda image: image[:, ::-1],
    "mirrored and knocked": lambda image: moved(image[:, ::-1], (2, 1), degrees=5),
    "zoomed in": lambda image: moved(image, zoom=1.4),
    "zoomed out": lambda image: moved(image, zoom=0.8),
    "upright": np.rot90,
    "cropped": lambda image: image[:, 100:700],
}


@pytest.mark.parametrize("move", MOVES.values(), ids=MOVES)
def test_a_move_gets_a_new_number_while_tiles_come_and_go_and_the_way_back_the_old(poses, move):
    bare, shown = grainy(BARE), grainy(SHOWN)

    assert poses(bare, bare, move(shown), move(bare), shown, move(shown)) == [0, 0, 1, 1, 0, 1]


def test_every_bump_counts_and_the_first_pose_is_never_forgotten(poses):
    image = grainy(SHOWN)
    bumps = [moved(image, (1.2 * (n % 3), 1.2 * (n // 3))) for n in range(9)]

    assert poses(*bumps, image) == [*range(9), 0]


def test_slow_drift_adds_up_to_a_bump_but_a_tremor_does_not(poses):
    image = grainy(SHOWN)

    assert set(poses(*(moved(image, (0.3 * (n % 2), 0)) for n in range(12)))) == {0}
    drift = poses(*(moved(image, (n / 50, 0)) for n in range(51)))
    assert (drift[30], drift[50]) == (0, 1)


def test_a_bump_behind_something_that_fills_the_picture_is_caught(poses):
    image = grainy(SHOWN)
    sleeve = np.roll(grainy(BARE).swapaxes(0, 1).reshape(BARE.shape), 9)

    assert poses(image, sleeve, sleeve, sleeve, *[moved(image, (2, 0))] * 2) == [0, 0, 0, 0, 1, 1]


def test_a_rescaled_picture_keeps_its_number_only_if_it_shows_the_same_view(poses):
    image = grainy(SHOWN)
    larger = cv2.resize(image, (1280, 720))

    assert poses(image, larger, image, larger[:, ::-1]) == [0, 0, 0, 1]


def test_light_and_focus_are_no_move(poses):
    image = grainy(SHOWN)
    dim, bright = (cv2.convertScaleAbs(image, alpha=gain) for gain in (0.4, 1.8))
    blurred = cv2.GaussianBlur(image, (0, 0), 5)

    assert set(poses(image, dim, dim, bright, bright, blurred, blurred, image)) == {0}


def test_on_a_plain_table_tiles_that_slide_together_are_no_move(poses):
    hand = table_rgb(south=FIRST["south"])
    slid = np.roll(hand, -2 * TILE_PX, axis=0)

    assert set(poses(hand, hand, slid, slid, BARE, BARE, SHOWN, SHOWN)) == {0}


def test_a_rendered_round_is_no_move(poses, room, staged):
    frames = Film(room).frames(staged[:1], 1)

    assert set(poses(*(frame.image_rgb for frame in frames))) == {0}
