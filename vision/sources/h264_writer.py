"""Writing frames as an H.264 file, as a camera would send them and any browser plays them."""

from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

import av
import cv2

from paigow.vision.arrays import Pixels
from paigow.vision.sources.frames import Frame

_TICK_S = Fraction(1, 1000)
_FRAMES_PER_KEYFRAME = 30
_BT_601 = 6  # as OpenCV converts. Untold, players take a large picture for BT.709, and shift reds.


def write_h264(
    path: Path,
    frames: Iterable[Frame],
    bits_per_frame: int,
    per_s: float,
    preset: str = "superfast",
) -> None:
    """Encode the frames at their own times. `per_s` is their usual rate."""
    options = {"preset": preset, "tune": "zerolatency", "g": str(_FRAMES_PER_KEYFRAME)}
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", Fraction(per_s).limit_denominator(), options)
        assert isinstance(stream, av.VideoStream)
        stream.codec_context.time_base = _TICK_S
        stream.bit_rate = round(bits_per_frame * per_s)
        stream.codec_context.colorspace = _BT_601
        for index, frame in enumerate(frames):
            image_rgb = _pad_to_even(frame.image_rgb)
            if index == 0:
                stream.height, stream.width = image_rgb.shape[:2]
            planes: Pixels = cv2.cvtColor(image_rgb, cv2.COLOR_RGB2YUV_I420)
            picture = av.VideoFrame.from_ndarray(planes, format="yuv420p")
            picture.pts = round(frame.time_s / _TICK_S)
            picture.time_base = _TICK_S
            container.mux(stream.encode(picture))
        container.mux(stream.encode())


def _pad_to_even(image_rgb: Pixels) -> Pixels:
    """Pad odd sides, since `yuv420p`, which every player takes, needs even ones."""
    height, width = image_rgb.shape[:2]
    if width % 2 or height % 2:
        return cv2.copyMakeBorder(image_rgb, 0, height % 2, 0, width % 2, cv2.BORDER_REPLICATE)
    return image_rgb
