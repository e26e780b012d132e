import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import islice

import numpy as np
import pytest

from paigow.rules import InputError
from paigow.vision.camera import live_frames
from paigow.vision.frames import Frame, video_frames
from paigow.vision.images import preview_jpeg

from stills import write_video


def noise(count):
    images = np.random.default_rng(0).integers(256, size=(count, 48, 64, 3), dtype=np.uint8)
    return [Frame(image, index / 5) for index, image in enumerate(images)]


def test_time_comes_from_timestamps(tmp_path):
    times = [0, 0.2, 0.4, 1.5, 1.7]
    frames = [Frame(frame.image_rgb, time_s) for frame, time_s in zip(noise(5), times, strict=True)]
    write_video(tmp_path / "a.mp4", frames)

    assert [frame.time_s for frame in video_frames(tmp_path / "a.mp4")] == pytest.approx(times)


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


def test_a_network_camera_that_drops_out_is_reported_lost_and_then_regained():
    switched_on, stop = threading.Event(), threading.Event()
    jpeg = preview_jpeg(noise(1)[0].image_rgb, 64)

    class Camera(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if switched_on.is_set() else 503)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            while switched_on.is_set():
                head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n"
                self.wfile.write(head.encode() + jpeg + b"\r\n")
                time.sleep(0.02)

    with HTTPServer(("127.0.0.1", 0), Camera) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        frames = live_frames(f"http://127.0.0.1:{server.server_port}/video", stop)
        try:
            for _ in range(2):
                switched_on.set()
                assert next(filter(None, islice(frames, 10))).size_wh == (64, 48)
                switched_on.clear()
                assert None in islice(frames, 500)
        finally:
            stop.set()
            switched_on.clear()
            server.shutdown()
