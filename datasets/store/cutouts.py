"""A user's tiles and table, cut from their pictures, for the renderer to lay out anew."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import cv2
import numpy as np
from numpy.random import Generator

from paigow.datasets.render.camera import Camera, rotation_matrix
from paigow.datasets.render.canvas import Canvas, plane_grid
from paigow.datasets.render.objects.tile_makes import TileMake
from paigow.datasets.render.objects.tiles import LaidTile
from paigow.datasets.render.sampling import jitter_colour, log_uniform, pick, random_angle
from paigow.datasets.render.style import SceneStyle
from paigow.datasets.store.annotations import BACK, TileMark
from paigow.datasets.store.training_crops import TrainingPicture
from paigow.datasets.store.validation import is_tile_shaped
from paigow.rules import Tile
from paigow.vision.arrays import Floats, Pixels

_CUTOUT_WH = (36, 90)
_MAX_CUTOUTS_PER_FACE = 40
_MAX_BACKGROUNDS = 20
_SHADOW_WIDTHS = 0.7  # how far about a tile its shadow is painted out

# Of a scene.
_CUTOUTS_CHANCE = 0.55  # that its tiles are photographed ones, and not painted
_OWN_TABLE_CHANCE = 0.45  # that its surface is the user's table
_MAKES_TRIED = 6  # of which the nearest in length to the user's tiles is taken


@dataclass(frozen=True, slots=True, eq=False)
class Cutout:
    """The top of one photographed tile, upright."""

    image_rgb: Pixels
    pips: Floats  # a row each: shares across and along, radius in widths, 1 if red


@dataclass(frozen=True, slots=True, eq=False)
class _Measurements:
    """One photographed tile's shape and colours. A kind of pip that it lacks has None."""

    length_widths: float
    body_rgb: Floats
    white_rgb: Floats | None
    red_rgb: Floats | None


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class _CutoutTile(LaidTile):
    """A rendered tile whose top is a photograph."""

    cutout: Cutout
    mirrored: int  # 1 or -1

    def pips(self) -> Floats:
        pips: Floats = self.cutout.pips * (self.mirrored, self.make.length, 1, 1)
        return pips

    def paint_top(self, canvas: Canvas, owner: int) -> None:
        length = self.make.length
        patch = canvas.flat_patch(self.xy, self.heights[1], self.angle, 0.5, length / 2)
        if patch is None:
            return
        wanted_wh = np.array([1.3, 1.3 * length]) / patch.pixel + 1
        size_wh = np.minimum(wanted_wh, _CUTOUT_WH).astype(int)
        top_rgb = cv2.resize(self.cutout.image_rgb, size_wh.tolist(), interpolation=cv2.INTER_AREA)
        shares = np.dstack([patch.u * self.mirrored, patch.v / length])
        rgb = _sample_pixels(top_rgb, (shares + 0.5) * size_wh - 0.5, cv2.BORDER_REPLICATE)
        distance = patch.box_distance(0.5, length / 2, max(self.make.corner, 0.08))
        glare = canvas.lamp.glare_at(self.xy) * 0.4
        canvas.blend(patch, rgb + glare, patch.inside(distance), owner)


class DatasetStyle(SceneStyle):
    """Renders a user's tiles: as photographed in some scenes, else painted in their colours."""

    def __init__(self, pictures: Sequence[TrainingPicture]) -> None:
        stride = len(pictures) // _MAX_BACKGROUNDS + 1
        self._backgrounds = [(_erase_tiles(each), each.tile_px) for each in pictures[::stride]]
        self._cutouts: dict[Tile | None, list[Cutout]] = defaultdict(list)
        self._measurements: list[_Measurements] = []
        for picture in pictures:
            self._collect_cutouts(picture)

    @property
    def has_tiles(self) -> bool:
        return bool(self._measurements)

    def choose_make(self, rng: Generator) -> TileMake:
        measured = self._measurements
        length = np.median([each.length_widths for each in measured]) * rng.uniform(0.94, 1.06)
        candidates = [SceneStyle.choose_make(self, rng) for _ in range(_MAKES_TRIED)]
        make = min(candidates, key=lambda candidate: abs(candidate.length - length))
        body_rgb = _choose_colour(rng, [each.body_rgb for each in measured], make.body_rgb)
        return replace(
            make,
            body_rgb=body_rgb,
            white_rgb=_choose_colour(rng, [each.white_rgb for each in measured], make.white_rgb),
            red_rgb=_choose_colour(rng, [each.red_rgb for each in measured], make.red_rgb),
            sheen=make.sheen * (1 - body_rgb.mean() / 300),
            gloss=make.gloss * rng.uniform(0.2, 0.8),
        )

    def restyle_tiles(self, rng: Generator, tiles: list[LaidTile]) -> list[LaidTile]:
        if rng.random() > _CUTOUTS_CHANCE:
            return tiles
        return [self._apply_cutout(rng, tile) for tile in tiles]

    def paint_surface(self, rng: Generator, camera: Camera) -> Floats:
        if rng.random() > _OWN_TABLE_CHANCE:
            return super().paint_surface(rng, camera)
        background_rgb, tile_px = pick(rng, self._backgrounds)
        width, height = camera.size_wh
        points = np.dstack(plane_grid(camera.homography_at(0), range(width), range(height)))
        turned = points @ rotation_matrix(random_angle(rng))
        points_px = turned * tile_px * log_uniform(rng, 0.8, 1.25)
        offset_px = rng.uniform(0, background_rgb.shape[1::-1])
        return _sample_pixels(background_rgb, points_px + offset_px, cv2.BORDER_REFLECT)

    def _collect_cutouts(self, picture: TrainingPicture) -> None:
        for mark, pips_match in picture.checked_tiles:
            cutouts = self._cutouts[mark.tile]
            is_known = mark.face == BACK or pips_match
            has_room = len(cutouts) < _MAX_CUTOUTS_PER_FACE
            if is_known and has_room and not mark.covered and is_tile_shaped(mark):
                cutout = _cut_out(picture.image_rgb, mark)
                cutouts.append(cutout)
                self._measurements.append(_measure(mark, cutout))

    def _apply_cutout(self, rng: Generator, tile: LaidTile) -> LaidTile:
        """Give the tile a photographed top, if there is one of its face."""
        cutouts = self._cutouts.get(tile.face)
        if not cutouts:
            return tile
        values = {field.name: getattr(tile, field.name) for field in fields(tile)}
        return _CutoutTile(**values, cutout=pick(rng, cutouts), mirrored=pick(rng, [1, -1]))


def _choose_colour(rng: Generator, measured: Sequence[Floats | None], default: Floats) -> Floats:
    known = [rgb for rgb in measured if rgb is not None]
    if not known:
        return default
    return jitter_colour(rng, pick(rng, known).tolist(), 6)


def _sample_pixels(image_rgb: Pixels, points_px: Floats, border: int) -> Floats:
    x = np.ascontiguousarray(points_px[..., 0], np.float32)
    y = np.ascontiguousarray(points_px[..., 1], np.float32)
    return cv2.remap(image_rgb, x, y, cv2.INTER_LINEAR, borderMode=border).astype(np.float32)


def _cut_out(image_rgb: Pixels, mark: TileMark) -> Cutout:
    box = mark.box
    across, along = ((np.arange(side) + 0.5) / side - 0.5 for side in _CUTOUT_WH)
    points_px = box.to_picture(np.dstack(np.meshgrid(across, along))) - 0.5
    top_rgb = _sample_pixels(image_rgb, points_px, cv2.BORDER_REPLICATE).astype(np.uint8)
    pips_px = mark.pips_px
    centres = box.to_shares(pips_px[:, :2])
    return Cutout(top_rgb, np.column_stack([centres, pips_px[:, 2] / box.width, pips_px[:, 3]]))


def _measure(mark: TileMark, cutout: Cutout) -> _Measurements:
    """Measure the median colours of the body and of the pips, away from their edges."""
    width, height = _CUTOUT_WH
    masks = np.zeros((3, height, width), np.uint8)
    body_mask, white_mask, red_mask = masks
    body_mask[4:-4, 4:-4] = 1
    for across, along, radius, is_red in cutout.pips:
        centre = (np.add([across, along], 0.5) * _CUTOUT_WH).astype(int).tolist()
        pip_mask = red_mask if is_red else white_mask
        cv2.circle(body_mask, centre, round(radius * width * 1.2), [0], cv2.FILLED)
        cv2.circle(pip_mask, centre, round(radius * width * 0.6), [1], cv2.FILLED)
    body_rgb, white_rgb, red_rgb = (
        np.median(cutout.image_rgb[mask > 0], 0) if mask.any() else None for mask in masks
    )
    if body_rgb is None:
        body_rgb = cutout.image_rgb[0, 0]
    return _Measurements(mark.box.length / mark.box.width, body_rgb, white_rgb, red_rgb)


def _erase_tiles(picture: TrainingPicture) -> Pixels:
    """Return the picture with its tiles and their shadows painted out."""
    mask = np.zeros(picture.image_rgb.shape[:2], np.uint8)
    for mark in picture.tiles:
        box = mark.box
        margin_px = 2 * _SHADOW_WIDTHS * box.width
        grown = replace(box, width=box.width + margin_px, length=box.length + margin_px)
        cv2.fillConvexPoly(mask, grown.corners().astype(np.int32), [1])
    # Filled in coarsely, which is quick, and as good for a hole this large.
    small_rgb = np.ascontiguousarray(picture.image_rgb[::4, ::4])
    small_mask = np.ascontiguousarray(mask[::4, ::4])
    inpainted_rgb = cv2.inpaint(small_rgb, small_mask, 3, cv2.INPAINT_TELEA)
    filled_rgb = cv2.resize(inpainted_rgb, mask.shape[::-1])
    return np.where(mask[..., None], filled_rgb, picture.image_rgb)
