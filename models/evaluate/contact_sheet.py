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
_CELL_PX, _CAPTION_PX, _COLUMNS = 200, 44, 6


def draw_miss_cell(image_rgb: Pixels, image_name: str, miss: Miss) -> Image.Image:
    tile = miss.reading or miss.label
    assert tile is not None
    reach = min(max(tile.width_px * 2.2, 8), max(image_rgb.shape))
    left, top = (round(middle - reach) for middle in tile.centre_px)
    side = round(2 * reach)
    surroundings = Image.fromarray(image_rgb).crop((left, top, left + side, top + side))
    zoom = _CELL_PX / side
    corners = tuple(((x - left) * zoom, (y - top) * zoom) for x, y in tile.corners_px)
    outlined = [replace(tile, corners_px=corners)] if miss.reading else []
    marked = draw_sightings(np.asarray(surroundings.resize((_CELL_PX, _CELL_PX))), outlined)
    cell = Image.new("RGB", (_CELL_PX, _CELL_PX + _CAPTION_PX), "white")
    cell.paste(Image.fromarray(marked))
    label, read = (each.face_name if each else "nothing" for each in (miss.label, miss.reading))
    caption = f"{image_name}\n{miss.kind}\nlabel {label}, read {read}"
    ImageDraw.Draw(cell).multiline_text((3, _CELL_PX + 1), caption, "black", spacing=2)
    return cell


def draw_contact_sheet(cells: Sequence[Image.Image]) -> Pixels:
    step_x, step_y = _CELL_PX + 4, _CELL_PX + _CAPTION_PX + 4
    rows = max(1, math.ceil(len(cells) / _COLUMNS))
    sheet = Image.new("RGB", (step_x * _COLUMNS, step_y * rows), "white")
    for index, cell in enumerate(cells):
        sheet.paste(cell, (index % _COLUMNS * step_x, index // _COLUMNS * step_y))
    if not cells:
        ImageDraw.Draw(sheet).text((20, 20), "No misses", "black", font_size=24)
    return np.asarray(sheet)
