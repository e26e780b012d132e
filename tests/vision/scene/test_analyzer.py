"""Runs of frames through the shipped models."""

from itertools import count

import cv2
import numpy as np
import pytest

from paigow.datasets.render.camera import aim_camera
from paigow.datasets.render.objects.arms import Arm
from paigow.vision.geometry.perspective import transform_points
from paigow.vision.scene.analyzer import FrameAnalyzer
from paigow.vision.sources.frames import Frame

from cameras import AREAS, SIZE_WH, TILE_PX, at_seat, table_rgb, tiles_at
from stills import on_felt
from stories import FIRST

SHOWN = table_rgb(**FIRST)
FACES = sorted(" ".join(FIRST.values()).replace("/", "").split())


@pytest.fixture
def analyze(reader):
    """Give the last view of some frames. The table has already been read, and has come to rest."""
    analyzer = FrameAnalyzer(reader, list(AREAS.values()))
    ticks = count()

    def analyze(*images_rgb):
        return [analyzer.analyze(Frame(image, next(ticks) / 10)) for image in images_rgb][-1]

    analyze(*[SHOWN] * 7)
    return analyze


def sure(view):
    return sorted(tile.face_name for tile in view.sightings if tile.sure)


def fresh(view):
    return sum(tile.fresh for tile in view.sightings)


def test_a_still_table_is_not_read_again_but_a_seat_with_one_changed_pip_is(analyze):
    view = analyze(SHOWN)
    assert (sure(view), fresh(view)) == (FACES, 0)

    view = analyze(table_rgb(**FIRST | {"south": "6-6 6-6 / 6-5 4-1"}))

    assert fresh(view) == 4
    assert "4-1" in sure(view) and "5-1" not in sure(view)


def test_a_resting_table_is_looked_at_seldom_and_wakes_within_half_a_second(reader):
    swept = table_rgb(south=FIRST["south"])
    analyzer = FrameAnalyzer(reader, list(AREAS.values()))
    views = [analyzer.analyze(Frame(SHOWN, 0))]

    for tick in range(1, 120):
        if tick / 10 >= views[-1].time_s + analyzer.idle_wait_s:
            views.append(analyzer.analyze(Frame(SHOWN if tick < 100 else swept, tick / 10)))

    assert sum(5 <= view.time_s < 10 for view in views) == 10
    woken = [view.time_s for view in views if len(view.sightings) == 4]
    assert woken[0] <= 10.5 and np.diff(woken) == pytest.approx(0.1)


@pytest.mark.parametrize(
    "spoiled",
    [cv2.GaussianBlur(SHOWN, (0, 0), 4), cv2.convertScaleAbs(SHOWN, alpha=0.8)],
    ids=["focus", "lamp"],
)
def test_hunting_focus_and_a_flickering_lamp_are_not_play(analyze, spoiled):
    view = analyze(spoiled, SHOWN, spoiled)

    assert (sure(view), fresh(view)) == (FACES, 0)


@pytest.mark.parametrize("seed", range(4))
def test_tiles_under_an_arm_are_covered_and_swept_ones_are_gone(analyze, seed):
    arm = Arm(at_seat("south") - (0, 1), 0.0, 1.2, seed)

    under_arm = analyze(*[on_felt([*tiles_at(**FIRST), arm], SIZE_WH, TILE_PX).image_rgb] * 2)
    swept = analyze(SHOWN, table_rgb(east=FIRST["east"], west=FIRST["west"]))

    assert len(under_arm.covered_px) >= 2
    assert (len(swept.sightings), swept.covered_px) == (8, ())


def test_a_dark_picture_and_a_frozen_one_are_reported(analyze):
    assert analyze(SHOWN // 16).trouble == "dark"
    assert analyze(*[SHOWN] * 90).trouble is None
    assert analyze(*[SHOWN] * 20).trouble == "frozen"


def test_after_a_bump_the_pose_is_new_and_no_place_is_left_covered(reader, room, stills):
    image = cv2.imread(str(stills / "round.png"), cv2.IMREAD_COLOR_RGB)
    analyzer = FrameAnalyzer(reader, list(room.areas.values()))
    before = analyzer.analyze(Frame(image, 0))

    bumped = analyzer.analyze(Frame(np.roll(image, 150, axis=0), 1))
    dark = analyzer.analyze(Frame(image // 16, 2))
    back = analyzer.analyze(Frame(image, 3))

    assert [view.camera_pose for view in (before, bumped, dark, back)] == [0, 1, 1, 0]
    assert bumped.covered_px == back.covered_px == ()
    assert sure(back) == sure(before)


def test_sliding_one_seats_tiles_is_no_bump(analyze):
    slid = table_rgb(**FIRST | {"south": "/ " + FIRST["south"]})

    assert analyze(*[slid] * 3).camera_pose == 0


def test_marked_corners_let_a_steep_view_be_read(reader):
    steep = aim_camera((1280, 720), 42, 40, np.radians(58), np.pi / 2)
    flat = aim_camera(SIZE_WH, TILE_PX, 200, 0, 0)
    warp = steep.homography_at(0) @ np.linalg.inv(flat.homography_at(0))
    image = cv2.warpPerspective(SHOWN, warp, (1280, 720), borderValue=(30, 120, 70))
    corners, *areas = (
        transform_points(warp, np.array(area) * SIZE_WH) / (1280, 720)
        for area in ([(0, 0), (1, 0), (1, 1), (0, 1)], *AREAS.values())
    )
    analyzer = FrameAnalyzer(reader, areas, tuple(map(tuple, corners)))

    views = [analyzer.analyze(Frame(image, n / 10)) for n in range(3)]

    assert sure(views[-1]) == FACES
