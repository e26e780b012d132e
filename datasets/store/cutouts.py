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

_CUT_WH = (36, 90)
_MOST_OF_A_FACE = 40
_SHARE_CUT_OUT, _SHARE_OWN_TABLE = 0.55, 0.45
_SHADOW_WIDTHS = 0.7


@dataclass(frozen=True, slots=True, eq=False)
class Cutout:
    image_rgb: Pixels
    pips: Floats  # a row each: shares across and along, radius in widths, 1 if red


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class _CutTile(LaidTile):
    cutout: Cutout
    mirrored: int  # 1 or -1

    def pips(self) -> Floats:
        pips: Floats = self.cutout.pips * (self.mirrored, self.make.length, 1, 1)
        return pips

    def paint_top(self, canvas: Canvas, owner: int) -> None:
        length = self.make.length
        if patch := canvas.flat_patch(self.xy, self.heights[1], self.angle, 0.5, length / 2):
            size_wh = np.minimum(np.array([1.3, 1.3 * length]) / patch.pixel + 1, _CUT_WH).astype(
                int
            )
            top_rgb = cv2.resize(
                self.cutout.image_rgb, size_wh.tolist(), interpolation=cv2.INTER_AREA
            )
            shares = np.dstack([patch.u * self.mirrored, patch.v / length])
            rgb = _sampled(top_rgb, (shares + 0.5) * size_wh - 0.5, cv2.BORDER_REPLICATE)
            cover = patch.inside(patch.box_distance(0.5, length / 2, max(self.make.corner, 0.08)))
            canvas.blend(patch, rgb + canvas.lamp.glare_at(self.xy) * 0.4, cover, owner)


class DatasetStyle(SceneStyle):
    """Some scenes have the tiles as photographed, and the rest painted ones in their colours."""

    def __init__(self, pictures: Sequence[TrainingPicture]) -> None:
        self._cutouts: dict[Tile | None, list[Cutout]] = defaultdict(list)
        self._makes: list[tuple[float, Floats, Floats | None, Floats | None]] = []
        self._tables = [
            (_bare_table(each), each.tile_px) for each in pictures[:: len(pictures) // 20 + 1]
        ]
        for picture, mark, is_spelled in ((p, *each) for p in pictures for each in p.checked_tiles):
            is_known = mark.face == BACK or is_spelled
            has_room = len(self._cutouts[mark.tile]) < _MOST_OF_A_FACE
            if is_known and has_room and not mark.covered and is_tile_shaped(mark):
                self._cutouts[mark.tile].append(cutout := _cut_out(picture.image_rgb, mark))
                self._makes.append((mark.box.length / mark.box.width, *_colours(cutout)))

    @property
    def has_tiles(self) -> bool:
        return bool(self._makes)

    def choose_make(self, rng: Generator) -> TileMake:
        lengths, bodies, plains, reds = zip(*self._makes, strict=True)
        wanted = np.median(lengths) * rng.uniform(0.94, 1.06)
        tries = (SceneStyle.choose_make(self, rng) for _ in range(6))
        make = min(tries, key=lambda each: abs(each.length - wanted))

        def colour(measured: Sequence[Floats | None], otherwise: Floats) -> Floats:
            known = [rgb for rgb in measured if rgb is not None]
            return jitter_colour(rng, pick(rng, known).tolist(), 6) if known else otherwise

        body_rgb = colour(bodies, make.body_rgb)
        return replace(
            make,
            body_rgb=body_rgb,
            white_rgb=colour(plains, make.white_rgb),
            red_rgb=colour(reds, make.red_rgb),
            sheen=make.sheen * (1 - body_rgb.mean() / 300),
            gloss=make.gloss * rng.uniform(0.2, 0.8),
        )

    def restyle_tiles(self, rng: Generator, tiles: list[LaidTile]) -> list[LaidTile]:
        if rng.random() > _SHARE_CUT_OUT:
            return tiles
        return [
            _CutTile(
                *(getattr(tile, field.name) for field in fields(tile)),
                cutout=pick(rng, cutouts),
                mirrored=pick(rng, [1, -1]),
            )
            if (cutouts := self._cutouts.get(tile.face))
            else tile
            for tile in tiles
        ]

    def paint_surface(self, rng: Generator, camera: Camera) -> Floats:
        if rng.random() > _SHARE_OWN_TABLE:
            return super().paint_surface(rng, camera)
        table_rgb, tile_px = pick(rng, self._tables)
        width, height = camera.size_wh
        points = np.dstack(plane_grid(camera.homography_at(0), range(width), range(height)))
        points = points @ rotation_matrix(random_angle(rng)) * tile_px * log_uniform(rng, 0.8, 1.25)
        return _sampled(
            table_rgb, points + rng.uniform(0, table_rgb.shape[1::-1]), cv2.BORDER_REFLECT
        )


def _sampled(image_rgb: Pixels, points_px: Floats, border: int) -> Floats:
    x, y = (np.ascontiguousarray(points_px[..., axis], np.float32) for axis in (0, 1))
    return cv2.remap(image_rgb, x, y, cv2.INTER_LINEAR, borderMode=border).astype(np.float32)


def _cut_out(image_rgb: Pixels, mark: TileMark) -> Cutout:
    box, pips = mark.box, mark.pips_px
    columns, rows = np.meshgrid(*((np.arange(side) + 0.5) / side - 0.5 for side in _CUT_WH))
    points_px = box.to_picture(np.dstack([columns, rows])) - 0.5
    top_rgb = _sampled(image_rgb, points_px, cv2.BORDER_REPLICATE).astype(np.uint8)
    return Cutout(
        top_rgb, np.column_stack([box.to_shares(pips[:, :2]), pips[:, 2] / box.width, pips[:, 3]])
    )


def _colours(cutout: Cutout) -> tuple[Floats, Floats | None, Floats | None]:
    """Of its body, its plain pips and its red ones."""
    masks = np.zeros((3, *_CUT_WH[::-1]), np.uint8)
    masks[0, 4:-4, 4:-4] = 1
    for across, along, radius, is_red in cutout.pips:
        centre = (np.add([across, along], 0.5) * _CUT_WH).astype(int).tolist()
        cv2.circle(masks[0], centre, round(radius * _CUT_WH[0] * 1.2), [0], cv2.FILLED)
        cv2.circle(
            masks[1 + int(is_red)], centre, round(radius * _CUT_WH[0] * 0.6), [1], cv2.FILLED
        )
    body, plain, red = (np.median(cutout.image_rgb[m > 0], 0) if m.any() else None for m in masks)
    return cutout.image_rgb[0, 0] if body is None else body, plain, red


def _bare_table(picture: TrainingPicture) -> Pixels:
    """With its tiles and their shadows painted out."""
    mask = np.zeros(picture.image_rgb.shape[:2], np.uint8)
    for box in (mark.box for mark in picture.tiles):
        reach = 2 * _SHADOW_WIDTHS * box.width
        grown = replace(box, width=box.width + reach, length=box.length + reach)
        cv2.fillConvexPoly(mask, grown.corners().astype(np.int32), [1])
    # Filled in coarsely, which is quick, and as good for a hole this large.
    small_rgb, small_mask = (
        np.ascontiguousarray(each[::4, ::4]) for each in (picture.image_rgb, mask)
    )
    filled = cv2.resize(cv2.inpaint(small_rgb, small_mask, 3, cv2.INPAINT_TELEA), mask.shape[::-1])
    return np.where(mask[..., None], filled, picture.image_rgb)
