"""A model's labels for a picture, even of tiles in colours that it does not know."""

from collections.abc import Callable, Sequence

import cv2
import numpy as np

from paigow.datasets.store.annotations import BACK, MAX_PIPS, MAX_TILES, PipMark, TileMark
from paigow.datasets.store.validation import is_cut_off
from paigow.rules import Tile
from paigow.vision.arrays import Pixels
from paigow.vision.detect.classify import TileHypothesis
from paigow.vision.detect.reader import Reader, sure_faces
from paigow.vision.geometry.boxes import Box
from paigow.vision.sighting import Sighting

_CONVINCING_FACES = 4
_NOTHING_FOUND_DOUBT = 0.4


def _pale_as_black(image_rgb: Pixels) -> Pixels:
    """Light and dark change places, and red stays red."""
    soft = cv2.blur(image_rgb[::3, ::3], (3, 3)).reshape(-1, 3)
    lightness = soft.sum(1)
    white = soft[lightness >= np.percentile(lightness, 97)].mean(0) + 1
    levelled = np.minimum(np.arange(256)[:, None] * 250 / white, 255).astype(np.uint8)
    image = cv2.LUT(image_rgb, levelled[:, None]).astype(np.int16)
    flipped: Pixels = image + (255 - image.max(2) - image.min(2))[..., None]
    return flipped.astype(np.uint8)


def _coloured_as_black(image_rgb: Pixels) -> Pixels:
    """Green and blue go dark, while white and red stay."""
    least = image_rgb.min(2)
    return np.dstack([image_rgb[..., 0], least, least])


# Each makes some other tiles look like the black ones that the shipped models know.
RECOLOURINGS: tuple[Callable[[Pixels], Pixels], ...] = (_pale_as_black, _coloured_as_black)


def read_with_recolouring(
    reader: Reader, image_rgb: Pixels, min_sure_faces: int
) -> tuple[Pixels, list[Sighting]]:
    """With the picture as it was read. Disguises are tried if fewer than `enough` are sure."""
    best = image_rgb, reader.read(image_rgb)
    for disguise in RECOLOURINGS:
        if (sure := len(sure_faces(best[1]))) >= min_sure_faces:
            break
        sightings = reader.read(disguised_rgb := disguise(image_rgb))
        if len(sure_faces(sightings)) >= max(sure + 1, _CONVINCING_FACES):
            best = disguised_rgb, sightings
    return best


def prelabel_picture(reader: Reader, image_rgb: Pixels) -> list[TileMark]:
    read_rgb, sightings = read_with_recolouring(reader, image_rgb, min_sure_faces=1)
    trust, sightings = 1.0 if read_rgb is image_rgb else 0.5, sightings[:MAX_TILES]
    heard = reader.classify_boxes(
        read_rgb, [Box.from_corners(each.corners_px) for each in sightings]
    )
    marks = (
        make_tile_mark(testimony, sighting.face, sighting.confidence * trust)
        for sighting, testimony in zip(sightings, heard, strict=True)
    )
    size_wh = image_rgb.shape[1::-1]
    return [mark.model_copy(update={"covered": is_cut_off(mark.box, size_wh)}) for mark in marks]


def prelabel_box(reader: Reader, image_rgb: Pixels, box: Box) -> TileMark:
    """The face and the pips within a box that a person drew."""
    (plain,) = reader.classify_boxes(image_rgb, [box])
    disguised = (reader.classify_boxes(disguise(image_rgb), [box])[0] for disguise in RECOLOURINGS)
    best = (
        plain
        if plain.readers_agree
        else next((each for each in disguised if each.readers_agree), plain)
    )
    return make_tile_mark(
        best, best.face, best.probability if best.readers_agree else best.probability / 2
    )


def make_tile_mark(testimony: TileHypothesis, face: Tile | None, confidence: float) -> TileMark:
    box, pips = testimony.candidate.box, testimony.pips.within_box()
    found = zip(box.to_picture(pips.shares).tolist(), pips.radii, pips.red, strict=True)
    marks = [
        PipMark(
            x=round(x, 1), y=round(y, 1), radius=round(max(r * box.width, 0.5), 1), red=bool(red)
        )
        for (x, y), r, red in found
    ]
    # They come boldest first.
    boldest = marks[: min(face.pips if face else 0, MAX_PIPS)]
    name = str(face or BACK)
    return TileMark.from_box(
        name, box, by="model", confidence=round(min(confidence, 1), 3), pips=boldest
    )


def score_doubt(tiles: Sequence[TileMark]) -> float:
    """That of its most doubtful tile, and a little for each of the others."""
    doubts = [1 - tile.confidence for tile in tiles]
    return max(doubts) + sum(doubts) / 100 if doubts else _NOTHING_FOUND_DOUBT
