"""What room light, lens, sensor and compression do to a painted scene."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from paigow.datasets.render.camera import Camera
from paigow.datasets.render.canvas import clip01
from paigow.datasets.render.sampling import log_uniform, pick, sample_noise, uniform_or_zero
from paigow.vision.arrays import Floats, Pixels


@dataclass(frozen=True, slots=True)
class Optics:
    gain_rgb: Floats  # for each pixel: uneven light, cast shadows and the light's colour
    tone_curve: Pixels
    saturation: float
    blur_px: float
    shake_kernel: Floats | None
    sharpening: float
    noise: float
    noise_size_px: float
    jpeg_quality: int  # zero for none


def random_optics(rng: Generator, camera: Camera, *, mounted: bool) -> Optics:
    """A snapshot may be grey, shaken or underexposed. A camera mounted over a table is not."""
    levels = np.linspace(0, 1, 256) ** log_uniform(rng, 0.7, 1.35)
    haze = uniform_or_zero(rng, 0.35, 0, 32)
    return Optics(
        gain_rgb=_room_light(rng, camera, mounted),
        tone_curve=(haze + levels * (255 - haze)).astype(np.uint8),
        saturation=0.0 if rng.random() < 0.06 and not mounted else rng.uniform(0.65, 1.2),
        blur_px=camera.tile_px * pick(rng, [0.0, 0.025, 0.04, 0.06], [3, 3, 3, 1]) * rng.random(),
        shake_kernel=_shake(rng, camera.tile_px) if rng.random() < 0.08 and not mounted else None,
        sharpening=uniform_or_zero(rng, 0.3, 0.2, 1.1),
        noise=log_uniform(rng, 0.6, 9),
        noise_size_px=pick(rng, [1.0, 1.0, 1.5, 2.2]),
        jpeg_quality=int(uniform_or_zero(rng, 0.65, 30, 96)),
    )


def _room_light(rng: Generator, camera: Camera, mounted: bool) -> Floats:
    width, height = camera.size_wh
    v, u = np.mgrid[0:height:4, 0:width:4] / camera.tile_px
    light = np.exp(rng.uniform(0.02, 0.22) * sample_noise(rng, u / 12, v / 12))
    if rng.random() < 0.3:
        scale = log_uniform(rng, 2.5, 12)
        edge = sample_noise(rng, u / scale, v / scale) * log_uniform(rng, 1, 12)
        light *= 1 - rng.uniform(0.15, 0.55) * clip01(edge)
    exposure = pick(rng, [rng.uniform(0.8, 1.25), rng.uniform(0.38, 0.8)], [4, 0 if mounted else 1])
    warmth = rng.normal(0, 0.05) + uniform_or_zero(rng, 0.2, -0.1, 0.28)
    colour = np.exp([warmth * 0.6, rng.normal(0, 0.025), -warmth * 1.3]) * exposure
    return cv2.resize((light[..., None] * colour).astype(np.float32), (width, height))


def _shake(rng: Generator, tile_px: float) -> Floats:
    reach = max(1, round(tile_px * 0.07))
    kernel = np.zeros((2 * reach + 1, 2 * reach + 1), np.float32)
    slant = int(rng.integers(2 * reach + 1))
    cv2.line(kernel, (0, slant), (2 * reach, 2 * reach - slant), [1.0])
    streak: Floats = pick(rng, [kernel, kernel.T.copy()]) / kernel.sum()
    return streak


def apply_optics(painted_rgb: Pixels, optics: Optics, rng: Generator) -> Pixels:
    """The picture that a camera would deliver. `rng` gives this frame's sensor noise."""
    image = cv2.LUT(cv2.multiply(painted_rgb, optics.gain_rgb, dtype=cv2.CV_8U), optics.tone_curve)
    if optics.blur_px > 0.3:
        image = cv2.GaussianBlur(image, (0, 0), optics.blur_px)
    if optics.shake_kernel is not None:
        image = cv2.filter2D(image, -1, optics.shake_kernel)
    if optics.noise:
        image = cv2.add(image, _sensor_noise(rng, image, optics), dtype=cv2.CV_8U)
    if optics.sharpening:
        soft = cv2.GaussianBlur(image, (0, 0), 1.2)
        image = cv2.addWeighted(image, 1 + optics.sharpening, soft, -optics.sharpening, 0)
    grey = cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2BGR)
    image = cv2.addWeighted(image, optics.saturation, grey, 1 - optics.saturation, 0)
    if not optics.jpeg_quality:
        return image
    quality = [cv2.IMWRITE_JPEG_QUALITY, optics.jpeg_quality]
    _, jpeg = cv2.imencode(".jpg", cv2.cvtColor(image, cv2.COLOR_RGB2BGR), quality)
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR_RGB))


def _sensor_noise(rng: Generator, image: Pixels, optics: Optics) -> Floats:
    height, width = image.shape[:2]
    # A small sheet, repeated: drawing a whole frame of noise costs more than painting it.
    sheet = rng.standard_normal((96, 96, 1), np.float32) * optics.noise
    sheet = sheet + rng.standard_normal((96, 96, 3), np.float32) * (optics.noise / 2)
    grown = cv2.resize(sheet, None, fx=optics.noise_size_px, fy=optics.noise_size_px)
    repeats = height // len(grown) + 1, width // len(grown) + 1, 1
    return np.tile(grown.round().astype(np.int16), repeats)[:height, :width]
