"""Table tops: felt, wood, dark desks, stone and cloth, bare or printed."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from paigow.datasets.render.camera import Camera, rectangle_corners, rotation_matrix
from paigow.datasets.render.canvas import clip01, mix, table_grid
from paigow.datasets.render.sampling import (
    jitter_colour,
    log_uniform,
    pick,
    random_angle,
    sample_noise,
    uniform_or_zero,
)
from paigow.vision.arrays import Floats, Pixels

_FELTS = [(30, 125, 70), (25, 90, 55), (35, 150, 100), (130, 25, 35), (30, 65, 135), (85, 45, 110)]
_WOODS = [(205, 170, 125), (170, 125, 80), (125, 80, 50), (82, 66, 56), (55, 44, 40), (110, 98, 90)]
_INKS = [(235, 235, 225), (220, 195, 95), (220, 195, 95), (190, 45, 45), (25, 25, 25)]
_WORDS = ["PAI GOW", "HIGH", "LOW", "BANKER", "1", "2", "3", "5", "6", "8", "5% COMMISSION"]


def random_surface(rng: Generator, camera: Camera) -> Floats:
    """Return an RGB picture of a bare table, of any material, with its grain at any angle."""
    x, y = table_grid(camera)
    cos, sin = rotation_matrix(random_angle(rng))[0].tolist()
    texture = pick(rng, [_felt, _wood, _dark_desk, _stone, _cloth], [30, 32, 14, 12, 12])
    # A close-up, searched for small tiles, shows the grain far larger than a table does.
    zoom = 1 + uniform_or_zero(rng, 0.15, 1, 9)
    u = (x * cos + y * sin) / zoom
    v = (y * cos - x * sin) / zoom
    return texture(rng, u, v)


def _vary_brightness(rgb: Floats, variation: Floats) -> Floats:
    varied: Floats = rgb * (1 + variation)[..., None]
    return varied


def _felt(rng: Generator, u: Floats, v: Floats) -> Floats:
    nap = rng.uniform(0, 0.07) * sample_noise(rng, u * 12, v * 12)
    mottle = rng.uniform(0, 0.05) * sample_noise(rng, u * 0.7, v * 0.7)
    rgb = jitter_colour(rng, pick(rng, _FELTS), 14)
    return _vary_brightness(rgb, nap + mottle)


def _wood(rng: Generator, u: Floats, v: Floats) -> Floats:
    waver = rng.uniform(0, 0.25) * sample_noise(rng, u * 0.2, v * 0.15)
    u = u + waver
    fineness = log_uniform(rng, 4, 22)
    grain = rng.uniform(0.02, 0.17) * sample_noise(rng, u * fineness, v * rng.uniform(0.1, 1))
    grain += rng.uniform(0, 0.11) * sample_noise(rng, u * fineness / 5, v * 0.1)
    if rng.random() < 0.3:
        plank = u / rng.uniform(1, 5)
        plank_shade = 0.1 * np.sin(np.floor(plank) * 12.9)
        seam = rng.uniform(0, 0.5) * (plank % 1 < 0.03)
        grain += plank_shade - seam
    colour = pick(rng, _WOODS, [3, 2, 2, 4, 3, 2])
    rgb = jitter_colour(rng, colour, 5) * rng.uniform(0.75, 1.15)
    return _vary_brightness(rgb, grain)


def _dark_desk(rng: Generator, u: Floats, v: Floats) -> Floats:
    fineness = log_uniform(rng, 2, 20)
    strength = rng.uniform(0, 0.3)
    stretch = log_uniform(rng, 0.03, 1)
    grain = strength * sample_noise(rng, u * fineness, v * fineness * stretch)
    grain += rng.uniform(0, 0.15) * sample_noise(rng, u * 0.8, v * 0.35)
    grey = rng.uniform(14, 65)
    return _vary_brightness(jitter_colour(rng, [grey] * 3, 3), grain)


def _stone(rng: Generator, u: Floats, v: Floats) -> Floats:
    scale = log_uniform(rng, 0.2, 6)
    veins = rng.uniform(0, 0.2) * sample_noise(rng, u * scale, v * scale)
    veins += uniform_or_zero(rng, 0.5, 0, 0.12) * sample_noise(rng, u * scale * 3, v * scale * 3)
    grey = rng.uniform(70, 245)
    rgb = jitter_colour(rng, [grey] * 3, pick(rng, [5, 35]))
    return _vary_brightness(rgb, veins)


def _cloth(rng: Generator, u: Floats, v: Floats) -> Floats:
    pitch = log_uniform(rng, 1.5, 14)
    stripes = np.sin(u * pitch)
    cross_stripes = np.sin(v * pitch)
    dots = stripes + cross_stripes - 1
    checks = stripes * cross_stripes
    blotches = sample_noise(rng, u * pitch / 4, v * pitch / 4)
    pattern = clip01(pick(rng, [dots, checks, stripes, blotches]) * 4 + 0.5)
    ground_rgb, figure_rgb = rng.uniform(15, 235, (2, 3)).astype(np.float32)
    return mix(ground_rgb, figure_rgb, pattern * rng.uniform(0.2, 1))


def print_layout(
    rng: Generator,
    surface_rgb: Floats,
    camera: Camera,
    boxes_xy: Sequence[Floats],
    stray_marks: int,
) -> Floats:
    """Return a surface printed with these boxes, and with some stray boxes, circles and words."""
    mask: Pixels = np.zeros(surface_rgb.shape[:2], np.uint8)
    thickness = max(1, round(camera.tile_px * rng.uniform(0.04, 0.16)))
    shapes = list(boxes_xy)
    for _ in range(stray_marks):
        spot_px = rng.uniform(0, camera.size_wh)
        if rng.random() < 0.35:
            size = camera.tile_px * rng.uniform(0.015, 0.05)
            origin = int(spot_px[0]), int(spot_px[1])
            font = int(rng.integers(5))
            cv2.putText(mask, pick(rng, _WORDS), origin, font, size, [255], thickness, cv2.LINE_AA)
        else:
            shapes.append(_random_box_or_circle(rng) + camera.to_table(spot_px))
    outlines = [(camera.project(shape) * 16).astype(np.int32) for shape in shapes]
    cv2.polylines(mask, outlines, True, [255], thickness, cv2.LINE_AA, shift=4)
    opacity = np.float32(rng.uniform(0.5, 1) / 255)
    return mix(surface_rgb, jitter_colour(rng, pick(rng, _INKS)), mask * opacity)


def _random_box_or_circle(rng: Generator) -> Floats:
    corners = rectangle_corners(rng.uniform(0.5, 2), rng.uniform(1.2, 4))
    box: Floats = corners @ rotation_matrix(random_angle(rng))
    turns = np.linspace(0, 2 * np.pi, 40)
    circle: Floats = np.column_stack([np.cos(turns), np.sin(turns)]) * log_uniform(rng, 0.2, 4)
    return pick(rng, [box, circle])
