import math
from collections import Counter
from itertools import pairwise

import cv2
import numpy as np
import pytest

from paigow.datasets.simulate.untidy import HABITS, stage_evening, untidy_frames, untidy_views
from paigow.rules import ruleset
from paigow.rules.hands import check_fits_one_set, tiles_of

TIDY = dict.fromkeys(HABITS, 0.0)
NOT_PUSHED = {"pushed_by_sliding": 0.0, "pushed_under_an_arm": 0.0}
STEADY = {"camera_bumped": 0.0, "picture_turned": 0.0, "picture_mirrored": 0.0}
ASKED_ABOUT = {*STEADY, "marker_forgotten", "marker_doubled", "even_row_shown_at_once"}


@pytest.fixture(scope="module")
def evenings():
    often = dict.fromkeys(ASKED_ABOUT, 0.01)
    return [stage_evening(seed, 16, marker=seed % 5 < 3, chances=often) for seed in range(60)]


def is_at(layout, seat, point_px):
    outline_px = np.float32(layout.areas[seat]) * np.float32(layout.size_wh)
    return cv2.pointPolygonTest(outline_px, point_px, False) > 0


def test_the_same_seed_gives_the_same_evening_and_another_seed_does_not():
    first, again, other = (stage_evening(seed, 3, marker=True) for seed in (7, 7, 19))

    assert first.rounds == again.rounds != other.rounds
    assert list(untidy_views(first)) == list(untidy_views(again))


def test_every_habit_occurs(evenings):
    seen = {habit for evening in evenings for played in evening.rounds for habit in played.habits}

    assert seen == set(HABITS)


def test_a_habit_that_does_not_exist_is_refused():
    with pytest.raises(ValueError, match="no such habit: juggling"):
        stage_evening(0, 1, marker=False, chances={"juggling": 1})


def test_the_tiles_of_one_shuffle_fit_one_set(evenings):
    for evening in evenings:
        for before, played in pairwise(evening.rounds):
            held = {seat: tiles_of(setting) for seat, setting in played.settings.items()}
            if played.pile == 2 and "gap_hides_rounds" not in played.habits:
                held["the first pile"] = sum(map(tiles_of, before.settings.values()), ())
            check_fits_one_set(held)


@pytest.mark.parametrize("seed", range(9))
def test_the_views_show_each_seats_tiles_at_that_seat(seed):
    evening = stage_evening(seed, 8, marker=True, chances=NOT_PUSHED | STEADY)
    views = list(untidy_views(evening))

    for played in evening.rounds:
        for seat, setting in played.settings.items():
            shown = Counter()
            for view in views:
                if played.start_s < view.time_s < played.end_s:
                    sure = [tile for tile in view.sightings if tile.sure]
                    here = [tile for tile in sure if is_at(evening.layout, seat, tile.centre_px)]
                    shown |= Counter(tile.face for tile in here)
            assert shown >= Counter(tiles_of(setting))


def test_tidy_play_passes_the_bank_to_the_right_after_each_shuffle():
    evening = stage_evening(2, 10, marker=False, rules=ruleset("traditional"), chances=TIDY)

    assert list(evening.layout.areas) == ["1", "2", "3", "4"]
    assert "".join(played.banker for played in evening.rounds) == "1122334411"
    assert not any(played.habits for played in evening.rounds)


def test_the_marker_lies_at_the_bankers_seat_when_the_banker_shows(evenings):
    for evening in evenings:
        plain = [played for played in evening.rounds if not played.habits & ASKED_ABOUT]
        for played in plain if evening.layout.has_marker else []:
            poses = [marker.at(played.rested_s[played.banker]) for marker in evening.markers]
            (point_px,) = evening.table.camera.project([pose.xy for pose in poses if pose.in_sight])
            assert is_at(evening.layout, played.banker, point_px.tolist())


def test_a_person_is_needed_only_after_the_habits_that_leave_doubt(evenings):
    rounds = [played for evening in evenings for played in evening.rounds]
    needing = [played for played in rounds if played.needs_a_person]

    assert needing
    assert all(played.habits & ASKED_ABOUT for played in needing)


def test_a_gap_that_hides_rounds_has_no_views_and_no_truth():
    evening = stage_evening(0, 3, marker=False, chances=TIDY | {"gap_hides_rounds": 1.0})
    times_s = [view.time_s for view in untidy_views(evening)]
    times_s += [time_s for played in evening.rounds for time_s in played.rested_s.values()]

    assert len(evening.rounds) == 3
    assert evening.gaps
    assert not any(start <= time_s < end for time_s in times_s for start, end in evening.gaps)


def test_a_picture_that_is_put_back_has_its_earlier_pose():
    evening = stage_evening(0, 1, marker=False, chances=TIDY | {"picture_mirrored": 1.0})
    poses = [view.camera_pose for view in untidy_views(evening)]

    assert [move.outlines_fit for move in evening.camera_moves] == [False, True]
    assert [after for before, after in pairwise(poses) if after != before] == [1, 0]


@pytest.mark.parametrize("habit", ["camera_bumped", "picture_turned"])
def test_the_filmed_marker_is_found_where_the_views_put_it(habit):
    evening = stage_evening(3, 1, marker=True, chances=TIDY | {habit: 1.0})
    moved_s = evening.camera_moves[0].time_s
    views = (view for view in untidy_views(evening) if view.time_s > moved_s and view.markers_px)
    view = next(views)
    frame = next(untidy_frames(evening, start_s=view.time_s))

    dictionary = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_APRILTAG_36h11)
    corners_px, tags, _ = cv2.aruco.ArucoDetector(dictionary).detectMarkers(frame.image_rgb)

    assert tags.ravel().tolist() == [0]
    assert math.dist(corners_px[0][0].mean(0), view.markers_px[0]) < 3
