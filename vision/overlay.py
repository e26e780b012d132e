"""Drawing sightings on a picture."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from paigow.vision.arrays import Pixels
from paigow.vision.sighting import Sighting

_SURE_RGB = (70, 230, 255)
_UNSURE_RGB = (255, 190, 40)
_BACK_RGB = (190, 190, 190)
_LABEL_BACKGROUND_RGBA = (0, 0, 0, 200)


def draw_sightings(image_rgb: Pixels, sightings: Sequence[Sighting]) -> Pixels:
    """Return a copy with each tile outlined and labelled. An unsure label ends in "?"."""
    image = Image.fromarray(image_rgb)
    pen = ImageDraw.Draw(image, "RGBA")
    for tile in sightings:
        thickness = max(1, round(tile.width_px / 25))
        # It runs on past the start, so that every corner is joined.
        outline = [*tile.corners_px, *tile.corners_px[:2]]
        pen.line(outline, _colour(tile), thickness, joint="curve")
    for tile in sightings:
        text = tile.face_name + ("" if tile.sure else "?")
        font = ImageFont.load_default(max(10, tile.width_px * 0.36))
        left, top, right, bottom = pen.textbbox(tile.centre_px, text, font, anchor="mm")
        pen.rectangle((left - 2, top - 2, right + 1, bottom + 1), _LABEL_BACKGROUND_RGBA)
        pen.text(tile.centre_px, text, _colour(tile), font, anchor="mm")
    return np.asarray(image)


def _colour(tile: Sighting) -> tuple[int, int, int]:
    if not tile.sure:
        return _UNSURE_RGB
    return _SURE_RGB if tile.face else _BACK_RGB
