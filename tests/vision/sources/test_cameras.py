"""Live sources. RTSP is served by a real MediaMTX; a USB camera is a stand-in for OpenCV's."""

import shutil
import socket
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from itertools import count, islice
from types import SimpleNamespace

import av
import cv2
import numpy as np
import pytest

from paigow.common.errors import InputError
from paigow.vision.sources import camera, latest_frame
from paigow.vision.sources.camera_address import parse_address
from paigow.vision.sources.frames import skip_damaged

from cameras import network_camera

GREY = np.full((48, 64, 3), 90, np.uint8)
PASSWORD = "p@ss#1"


@pytest.fixture
def open_camera(monkeypatch):
    """Open a source. Waits are shortened, so that losing it takes little time."""
    monkeypatch.setattr(latest_frame, "_SILENCE_S", 0.3)
    monkeypatch.setattr(camera, "_TIMEOUT_S", 2.0)
    monkeypatch.setattr(camera, "_RETRY_S", 0.2)
    stop = threading.Event()

    def open_camera(source):
        buffer = latest_frame.LatestFrameBuffer()
        return camera.live_frames(source, buffer, stop), buffer

    yield open_camera
    stop.set()


def next_picture(frames):
    return next(filter(None, islice(frames, 100)))


def problem_of(frames, buffer):
    return next(buffer.problem for _ in islice(frames, 400) if buffer.problem)


@pytest.mark.parametrize(
    ("text", "login"),
    [
        ("rtsp://admin:p@ss#1@cam:554/a?b=1", ()),
        ("RTSP://admin:p%40ss%231@cam:554/a?b=1 ", ()),
        ("rtsp://cam:554/a?b=1", ("admin", PASSWORD)),
        ("rtsp://admin@cam:554/a?b=1", ("", PASSWORD)),
    ],
)
def test_a_password_is_encoded_once_and_never_shown(text, login):
    address = parse_address(text, *login)

    assert address.full_url == "rtsp://admin:p%40ss%231@cam:554/a?b=1"
    assert (address.redacted_url, "p%40" in repr(address)) == ("rtsp://cam:554/a", False)


@pytest.mark.parametrize("text", ["rtps://a:secret@cam/", "rtsp://a:secret@", "file:///secret"])
def test_a_bad_address_is_refused_without_being_quoted(text):
    with pytest.raises(InputError) as refusal:
        parse_address(text)

    assert "secret" not in str(refusal.value)


def test_a_slow_reader_gets_the_newest_frame_and_the_rest_are_never_converted():
    buffer = latest_frame.LatestFrameBuffer()
    converted = []
    for number in range(50):
        buffer.put(lambda number=number: converted.append(number))

    next(buffer.frames(threading.Event()))

    assert converted == [49]


def test_frames_after_a_damaged_one_cast_no_vote_until_a_keyframe():
    frames = [SimpleNamespace(name=c, is_corrupt=c == "x", key_frame=c == "K") for c in "KpxppKp"]

    assert "".join(frame.name for frame in skip_damaged(frames)) == "KpKp"


@pytest.mark.parametrize("fault", [{"is_on": False}, {"is_mute": True}])
def test_an_mjpeg_camera_that_drops_or_falls_silent_is_lost_and_then_regained(open_camera, fault):
    with network_camera(GREY) as device:
        frames, buffer = open_camera(parse_address(device.address))
        assert next_picture(frames).size_wh == (64, 48)

        vars(device).update(fault)
        assert "the camera" in problem_of(frames, buffer)

        device.is_on, device.is_mute = True, False
        assert next_picture(frames).size_wh == (64, 48)


def test_an_rtsp_server_that_accepts_and_says_nothing_is_given_up_on(open_camera):
    with socket.create_server(("127.0.0.1", 0)) as mute:
        frames, buffer = open_camera(parse_address(f"rtsp://127.0.0.1:{mute.getsockname()[1]}/a"))

        assert problem_of(frames, buffer) == "the camera does not answer with video"


@contextmanager
def rtsp_camera(folder, port):
    if not shutil.which("mediamtx"):
        pytest.skip("needs mediamtx on PATH")
    (folder / "mediamtx.yml").write_text(f"""
rtspAddress: 127.0.0.1:{port}
rtspTransports: [tcp]
rtmp: no
hls: no
webrtc: no
srt: no
authInternalUsers:
  - {{user: admin, pass: "{PASSWORD}", permissions: [{{action: read}}, {{action: publish}}]}}
paths: {{table: {{}}}}
""")
    over = threading.Event()

    def publish():
        full_url = parse_address(f"rtsp://127.0.0.1:{port}/table", "admin", PASSWORD).full_url
        while not over.wait(0.1):
            with (
                suppress(av.FFmpegError),
                av.open(full_url, "w", "rtsp", {"rtsp_transport": "tcp"}) as out,
            ):
                stream = out.add_stream("libx264", 20, {"tune": "zerolatency", "g": "5"})
                stream.height, stream.width = GREY.shape[:2]
                for number in count():
                    frame = av.VideoFrame.from_ndarray(GREY)
                    frame.pts = number
                    out.mux(stream.encode(frame))
                    if over.wait(0.05):
                        return

    with subprocess.Popen(["mediamtx"], cwd=folder, stdout=subprocess.DEVNULL) as server:
        threading.Thread(target=publish, daemon=True).start()
        try:
            yield
        finally:
            over.set()
            server.kill()


def test_an_rtsp_camera_with_a_password_is_read_killed_and_regained(
    open_camera, tmp_path, monkeypatch
):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    frames, buffer = open_camera(parse_address(f"rtsp://admin:{PASSWORD}@127.0.0.1:{port}/table"))

    for _ in range(2):
        with rtsp_camera(tmp_path, port):
            assert np.abs(next_picture(frames).image_rgb.astype(int) - GREY).max() < 5
        assert "the camera" in problem_of(frames, buffer)

    monkeypatch.setattr(camera, "_TIMEOUT_S", 10.0)  # the server stalls a wrong password
    with rtsp_camera(tmp_path, port):
        frames, buffer = open_camera(parse_address(f"rtsp://admin:wrong@127.0.0.1:{port}/table"))
        assert any("refused the user name" in buffer.problem for _ in islice(frames, 100))


def test_a_usb_camera_is_asked_for_mjpg_and_reopened_if_its_read_hangs(open_camera, monkeypatch):
    opened, released = [], threading.Event()

    class Capture:
        def __init__(self, number, backend):
            self.asked = {}
            self.set = self.asked.__setitem__
            opened.append(self)

        def read(self):
            if self is opened[0]:
                return released.wait(60) and False, None
            time.sleep(0.1)
            return True, np.full((480, 640, 3), (255, 0, 0), np.uint8)

        def release(self):
            pass

    monkeypatch.setattr(cv2, "VideoCapture", Capture)
    frames, buffer = open_camera(0)

    frame, *_ = (next_picture(frames) for _ in range(3))
    released.set()

    assert opened[1].asked[cv2.CAP_PROP_FOURCC] == cv2.VideoWriter.fourcc(*"MJPG")
    assert (frame.size_wh, frame.image_rgb[0, 0].tolist()) == ((640, 480), [0, 0, 255])
    assert 0 < buffer.per_s < 11
