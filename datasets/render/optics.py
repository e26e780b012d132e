"""What room light, lens, sensor and compression do to a painted scene."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from paigow.datasets.render.camera import Camera
from paigow.datasets.render.canvas import clip01
from paigow.datasets.render.sampling import log_uniform, pick, sample_noise, uniform_or_zero
from paigow.vision.arrays import Floats, Pixels

_MIN_BLUR_PX = 0.3  # a smaller blur is left out
_SHARPENING_RADIUS_PX = 1.2
_LIGHT_STEP_PX = 4  # room light is worked out on a grid this coarse, then enlarged
_NOISE_SHEET_PX = 96


@dataclass(frozen=True, slots=True)
class Optics:
    """The light in one room, and the faults of one camera."""

    gain_rgb: Floats  # for each pixel: uneven light, cast shadows and the light's colour
    tone_curve: Pixels  # a look-up table of 256 levels
    saturation: float
    blur_px: float
    shake_kernel: Floats | None
    sharpening: float
    noise: float  # its deviation, in grey levels
    noise_size_px: float
    jpeg_quality: int  # zero for none


def random_optics(rng: Generator, camera: Camera, *, mounted: bool) -> Optics:
    """Draw optics. A snapshot may be grey, shaken or underexposed; a mounted camera is not."""
    gamma = log_uniform(rng, 0.7, 1.35)
    haze = uniform_or_zero(rng, 0.35, 0, 32)
    levels = np.linspace(0, 1, 256) ** gamma
    gain_rgb = _random_room_light(rng, camera, mounted)
    is_grey = rng.random() < 0.06 and not mounted
    saturation = 0.0 if is_grey else rng.uniform(0.65, 1.2)
    max_blur_px = camera.tile_px * pick(rng, [0.0, 0.025, 0.04, 0.06], [3, 3, 3, 1])
    blur_px = max_blur_px * rng.random()
    is_shaken = rng.random() < 0.08 and not mounted
    return Optics(
        gain_rgb=gain_rgb,
        tone_curve=(haze + levels * (255 - haze)).astype(np.uint8),
        saturation=saturation,
        blur_px=blur_px,
        shake_kernel=_random_shake_kernel(rng, camera.tile_px) if is_shaken else None,
        sharpening=uniform_or_zero(rng, 0.3, 0.2, 1.1),
        noise=log_uniform(rng, 0.6, 9),
        noise_size_px=pick(rng, [1.0, 1.0, 1.5, 2.2]),
        jpeg_quality=int(uniform_or_zero(rng, 0.65, 30, 96)),
    )


def _random_room_light(rng: Generator, camera: Camera, mounted: bool) -> Floats:
    """Return an RGB gain for each pixel."""
    width, height = camera.size_wh
    v, u = np.mgrid[0:height:_LIGHT_STEP_PX, 0:width:_LIGHT_STEP_PX] / camera.tile_px
    unevenness = rng.uniform(0.02, 0.22)
    light = np.exp(unevenness * sample_noise(rng, u / 12, v / 12))
    if rng.random() < 0.3:
        scale = log_uniform(rng, 2.5, 12)
        shadow = sample_noise(rng, u / scale, v / scale) * log_uniform(rng, 1, 12)
        light *= 1 - rng.uniform(0.15, 0.55) * clip01(shadow)

    well_exposed = rng.uniform(0.8, 1.25)
    underexposed = rng.uniform(0.38, 0.8)
    exposure = pick(rng, [well_exposed, underexposed], [4, 0 if mounted else 1])
    warmth = rng.normal(0, 0.05) + uniform_or_zero(rng, 0.2, -0.1, 0.28)
    colour = np.exp([warmth * 0.6, rng.normal(0, 0.025), -warmth * 1.3]) * exposure
    return cv2.resize((light[..., None] * colour).astype(np.float32), (width, height))


def _random_shake_kernel(rng: Generator, tile_px: float) -> Floats:
    """Return a motion blur along a straight line."""
    reach = max(1, round(tile_px * 0.07))
    kernel = np.zeros((2 * reach + 1, 2 * reach + 1), np.float32)
    slant = int(rng.integers(2 * reach + 1))
    cv2.line(kernel, (0, slant), (2 * reach, 2 * reach - slant), [1.0])
    streak: Floats = pick(rng, [kernel, kernel.T.copy()]) / kernel.sum()
    return streak


def apply_optics(painted_rgb: Pixels, optics: Optics, rng: Generator) -> Pixels:
    """Return the picture that a camera would deliver. `rng` gives this frame's sensor noise."""
    image = cv2.multiply(painted_rgb, optics.gain_rgb, dtype=cv2.CV_8U)
    image = cv2.LUT(image, optics.tone_curve)
    if optics.blur_px > _MIN_BLUR_PX:
        image = cv2.GaussianBlur(image, (0, 0), optics.blur_px)
    if optics.shake_kernel is not None:
        image = cv2.filter2D(image, -1, optics.shake_kernel)
    if optics.noise:
        image = cv2.add(image, _sensor_noise(rng, image, optics), dtype=cv2.CV_8U)
    if optics.sharpening:
        soft = cv2.GaussianBlur(image, (0, 0), _SHARPENING_RADIUS_PX)
        image = cv2.addWeighted(image, 1 + optics.sharpening, soft, -optics.sharpening, 0)
    grey = cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2BGR)
    image = cv2.addWeighted(image, optics.saturation, grey, 1 - optics.saturation, 0)
    if optics.jpeg_quality:
        return _add_jpeg_artefacts(image, optics.jpeg_quality)
    return image


def _sensor_noise(rng: Generator, image: Pixels, optics: Optics) -> Floats:
    height, width = image.shape[:2]
    # A small sheet, repeated: drawing a whole frame of noise costs more than painting it.
    side = _NOISE_SHEET_PX
    grey_noise = rng.standard_normal((side, side, 1), np.float32) * optics.noise
    colour_noise = rng.standard_normal((side, side, 3), np.float32) * (optics.noise / 2)
    scale = optics.noise_size_px
    sheet = cv2.resize(grey_noise + colour_noise, None, fx=scale, fy=scale)
    repeats = height // len(sheet) + 1, width // len(sheet) + 1, 1
    return np.tile(sheet.round().astype(np.int16), repeats)[:height, :width]


def _add_jpeg_artefacts(image_rgb: Pixels, quality: int) -> Pixels:
    image_bgr = cv2.cvtColor(image_rgb, cv2.COLOR_RGB2BGR)
    _, jpeg = cv2.imencode(".jpg", image_bgr, [cv2.IMWRITE_JPEG_QUALITY, quality])
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR_RGB))
