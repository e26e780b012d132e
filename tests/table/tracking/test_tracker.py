from dataclasses import replace

from paigow.table.tracking.tracker import Tracker

from stories import laid, tile, views


def last_tracks(frames):
    tracker = Tracker()
    return [tracker.update(view) for view in frames][-1]


def readings(*names):
    (track,) = last_tracks(views(*((0.2, [tile(name, 100)]) for name in names)))
    return track.reading.face_name, track.reading.sure


def test_a_sliding_row_keeps_its_identities():
    steps = [(0.2, [tile("6-5", 100 + n * 16), tile("4-2", 121 + n * 16)]) for n in range(9)]

    assert [(t.id, t.latest.face_name) for t in last_tracks(views(*steps))] == [
        (1, "6-5"),
        (2, "4-2"),
    ]


def test_a_tile_hidden_for_five_seconds_is_the_same_tile():
    tiles = laid(south="6-6 6-6")

    tracks = last_tracks(views((1, tiles), (5, tiles[1:]), (1, tiles)))

    assert [(track.id, track.reading.sure) for track in tracks] == [(1, True), (2, True)]


def test_a_long_gone_or_distant_tile_is_a_new_one():
    here, there = [tile("6-6", 100)], [tile("6-6", 900)]

    assert last_tracks(views((1, here), (11, []), (1, here)))[0].id == 2
    assert last_tracks(views((1, here), (1, there)))[0].id == 2


def test_old_votes_never_decide_a_tile_that_was_hidden():
    (track,) = last_tracks(views((2, [tile("6-6", 100)]), (2, []), (0.4, [tile("6-6?", 100)])))

    assert not track.reading.sure


def test_one_sighting_is_not_enough_and_a_cached_one_is_no_second():
    first, second = views((0.4, [tile("6-6", 100)]))

    assert last_tracks([first, second])[0].reading.sure
    cached = replace(second, sightings=(replace(second.sightings[0], fresh=False),))
    assert not last_tracks([first, cached])[0].reading.sure


def test_a_flipping_reading_is_unsure_until_one_face_holds():
    assert readings("6-2", "6-2", "5-3", "6-2", "6-2") == ("6-2", False)
    assert readings("5-3", *["6-2"] * 5) == ("6-2", True)


def test_one_poor_frame_does_not_unsettle_a_tile():
    assert readings("6-2", "6-2", "6-2?") == ("6-2", True)


def test_a_back_that_is_turned_up_takes_its_face():
    assert readings("back", "back", "back", "6-2", "6-2") == ("6-2", True)


def test_a_covered_tile_is_remembered_for_as_long_as_it_is_covered():
    tiles = [tile("6-6", 100)]

    assert last_tracks(views((1, tiles), (25, [], tiles), (1, tiles)))[0].id == 1


def test_two_tracks_that_can_match_only_one_sighting_pair_with_nothing_distant():
    before, after = laid(south="6-6 6-6"), [tile("6-6", 100), tile("6-6", 900)]

    assert [track.id for track in last_tracks(views((1, before), (0.2, after)))] == [1, 3]
