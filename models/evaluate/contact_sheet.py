"""A sheet of what was missed, misread or invented, each in its surroundings."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PIL import Image, ImageDraw

from paigow.models.evaluate.picture_scores import Miss
from paigow.vision.arrays import Pixels
from paigow.vision.overlay import draw_sightings

MAX_CELLS = 240
_COLUMNS = 6
_CELL_PX = 200
_CAPTION_PX = 44
_GAP_PX = 4
_REACH_WIDTHS = 2.2  # from the tile's centre to its cell's edge


def draw_miss_cell(image_rgb: Pixels, image_name: str, miss: Miss) -> Image.Image:
    """Draw one miss in its surroundings, with the reading outlined and a caption below."""
    tile = miss.reading or miss.label
    assert tile is not None
    reach_px = min(max(tile.width_px * _REACH_WIDTHS, 8), max(image_rgb.shape))
    left, top = (round(middle - reach_px) for middle in tile.centre_px)
    side_px = round(2 * reach_px)
    surroundings = Image.fromarray(image_rgb).crop((left, top, left + side_px, top + side_px))
    zoomed_rgb = np.asarray(surroundings.resize((_CELL_PX, _CELL_PX)))

    zoom = _CELL_PX / side_px
    corners_px = tuple(((x - left) * zoom, (y - top) * zoom) for x, y in tile.corners_px)
    outlined = [replace(tile, corners_px=corners_px)] if miss.reading else []
    cell = Image.new("RGB", (_CELL_PX, _CELL_PX + _CAPTION_PX), "white")
    cell.paste(Image.fromarray(draw_sightings(zoomed_rgb, outlined)))

    label = miss.label.face_name if miss.label else "nothing"
    reading = miss.reading.face_name if miss.reading else "nothing"
    caption = f"{image_name}\n{miss.kind}\nlabel {label}, read {reading}"
    ImageDraw.Draw(cell).multiline_text((3, _CELL_PX + 1), caption, "black", spacing=2)
    return cell


def draw_contact_sheet(cells: Sequence[Image.Image]) -> Pixels:
    """Lay the cells out in a grid."""
    step_x = _CELL_PX + _GAP_PX
    step_y = _CELL_PX + _CAPTION_PX + _GAP_PX
    rows = max(1, math.ceil(len(cells) / _COLUMNS))
    sheet = Image.new("RGB", (step_x * _COLUMNS, step_y * rows), "white")
    for index, cell in enumerate(cells):
        row, column = divmod(index, _COLUMNS)
        sheet.paste(cell, (column * step_x, row * step_y))
    if not cells:
        ImageDraw.Draw(sheet).text((20, 20), "No misses", "black", font_size=24)
    return np.asarray(sheet)
