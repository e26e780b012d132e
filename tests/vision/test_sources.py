from itertools import islice

import numpy as np
import pytest

from paigow.rules import InputError
from paigow.vision.folder import arriving_pictures, folder_pictures
from paigow.vision.frames import Frame, replayed_frames, video_frames
from paigow.vision.images import save_image

from stills import write_video


def noise(count):
    images = np.random.default_rng(0).integers(256, size=(count, 48, 64, 3), dtype=np.uint8)
    return [Frame(image, index / 5) for index, image in enumerate(images)]


def test_time_comes_from_timestamps(tmp_path):
    times = [0, 0.2, 0.4, 1.5, 1.7]
    frames = [Frame(frame.image_rgb, time_s) for frame, time_s in zip(noise(5), times, strict=True)]
    write_video(tmp_path / "a.mp4", frames)

    assert [frame.time_s for frame in video_frames(tmp_path / "a.mp4")] == pytest.approx(times)


@pytest.mark.parametrize(("per_s", "in_two_seconds"), [(5, 10), (7, 12), (10, 12), (30, 12)])
def test_a_replay_takes_six_frames_a_second_whatever_the_rate(tmp_path, per_s, in_two_seconds):
    frames = [Frame(frame.image_rgb, nth / per_s) for nth, frame in enumerate(noise(2 * per_s))]
    write_video(tmp_path / "a.mp4", frames)

    assert len(list(replayed_frames(tmp_path / "a.mp4"))) == in_two_seconds


def test_a_video_stored_sideways_is_turned_upright(tmp_path):
    stored = np.zeros((48, 64, 3), np.uint8)
    stored[:16, :16] = 255
    # A portrait phone video asks for a quarter turn clockwise: top left goes to top right.
    write_video(tmp_path / "a.mp4", [Frame(stored, 0.0), Frame(stored, 0.2)], rotation=-90)

    frame = next(video_frames(tmp_path / "a.mp4"))

    assert frame.size_wh == (48, 64)
    assert frame.image_rgb[:12, -12:].min() > 200


@pytest.mark.parametrize(
    ("name", "options"),
    [("a.mp4", {}), ("a.mp4", {"movflags": "faststart"}), ("a.mkv", {})],
)
def test_a_cut_off_video_is_refused(tmp_path, name, options):
    path = tmp_path / name
    write_video(path, noise(40), **options)
    assert len(list(video_frames(path))) == 40
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])

    with pytest.raises(InputError, match="cut off"):
        list(video_frames(path))


@pytest.mark.parametrize("name", ["notes.txt", "list.ffconcat"])
def test_text_is_not_played_as_a_video(tmp_path, name):
    write_video(tmp_path / "a.mp4", noise(2))
    (tmp_path / name).write_text("ffconcat version 1.0\n" + "file a.mp4\n" * 200)

    with pytest.raises(InputError, match="not a picture or a video"):
        list(video_frames(tmp_path / name))


def test_a_folders_pictures_come_in_order_and_a_bad_one_is_named_last(tmp_path):
    for name, level in (("shot 10.PNG", 3), ("shot 9.png", 2), ("Shot 1.png", 1)):
        save_image(tmp_path / name, np.full((4, 4, 3), level, np.uint8))
    (tmp_path / "shot 2.jpg").write_text("words")
    (tmp_path / "notes.txt").write_text("words")
    pictures = folder_pictures(tmp_path)

    assert [int(image.max()) for image in islice(pictures, 3)] == [1, 2, 3]
    with pytest.raises(InputError, match=r"shot 2\.jpg: not a JPEG"):
        next(pictures)


def test_a_watched_folder_gives_each_new_picture_and_then_holds_it(tmp_path):
    pictures = arriving_pictures(tmp_path)
    assert next(pictures) is None

    save_image(tmp_path / "a.png", np.full((4, 4, 3), 7, np.uint8))

    assert [int(image.max()) for image in islice(pictures, 3)] == [7, 7, 7]
