"""Pre-labelling a picture with a model, even where it does not know the tiles' colour."""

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

_MIN_RECOLOURED_SURE_FACES = 4  # before a recoloured picture's reading is believed
_RECOLOURED_CONFIDENCE_SHARE = 0.5  # of the reader's own
_NOTHING_FOUND_DOUBT = 0.4  # on the scale of `score_doubt`
_MIN_PIP_RADIUS_PX = 0.5


def _recolour_pale_tiles(image_rgb: Pixels) -> Pixels:
    """Swap light and dark, while red stays red."""
    samples_rgb = cv2.blur(image_rgb[::3, ::3], (3, 3)).reshape(-1, 3)
    lightness = samples_rgb.sum(1)
    white_rgb = samples_rgb[lightness >= np.percentile(lightness, 97)].mean(0) + 1
    white_balance = np.minimum(np.arange(256)[:, None] * 250 / white_rgb, 255).astype(np.uint8)
    balanced = cv2.LUT(image_rgb, white_balance[:, None]).astype(np.int16)
    inverted: Pixels = balanced + (255 - balanced.max(2) - balanced.min(2))[..., None]
    return inverted.astype(np.uint8)


def _recolour_green_and_blue_tiles(image_rgb: Pixels) -> Pixels:
    """Darken green and blue, while white and red stay."""
    darkest = image_rgb.min(2)
    return np.dstack([image_rgb[..., 0], darkest, darkest])


# Each makes some other tiles look like the black ones that the shipped models know.
RECOLOURINGS: tuple[Callable[[Pixels], Pixels], ...] = (
    _recolour_pale_tiles,
    _recolour_green_and_blue_tiles,
)


def read_with_recolouring(
    reader: Reader, image_rgb: Pixels, min_sure_faces: int
) -> tuple[Pixels, list[Sighting]]:
    """Read a picture, and try recolourings while fewer than `min_sure_faces` are sure.

    Return the version of the picture that read best, and its sightings.
    """
    best_rgb = image_rgb
    best_sightings = reader.read(image_rgb)
    for recolour in RECOLOURINGS:
        best_count = len(sure_faces(best_sightings))
        if best_count >= min_sure_faces:
            break
        recoloured_rgb = recolour(image_rgb)
        sightings = reader.read(recoloured_rgb)
        if len(sure_faces(sightings)) >= max(best_count + 1, _MIN_RECOLOURED_SURE_FACES):
            best_rgb = recoloured_rgb
            best_sightings = sightings
    return best_rgb, best_sightings


def prelabel_picture(reader: Reader, image_rgb: Pixels) -> list[TileMark]:
    """Return the model's labels for every tile that it finds."""
    read_rgb, sightings = read_with_recolouring(reader, image_rgb, min_sure_faces=1)
    sightings = sightings[:MAX_TILES]
    trust = 1.0 if read_rgb is image_rgb else _RECOLOURED_CONFIDENCE_SHARE
    boxes = [Box.from_corners(sighting.corners_px) for sighting in sightings]
    hypotheses = reader.classify_boxes(read_rgb, boxes)
    size_wh = image_rgb.shape[1::-1]
    marks = []
    for sighting, hypothesis in zip(sightings, hypotheses, strict=True):
        mark = make_tile_mark(hypothesis, sighting.face, sighting.confidence * trust)
        marks.append(mark.model_copy(update={"covered": is_cut_off(mark.box, size_wh)}))
    return marks


def prelabel_box(reader: Reader, image_rgb: Pixels, box: Box) -> TileMark:
    """Return the model's face and pips for a box that a person drew."""
    (best,) = reader.classify_boxes(image_rgb, [box])
    for recolour in RECOLOURINGS:
        if best.readers_agree:
            break
        (recoloured,) = reader.classify_boxes(recolour(image_rgb), [box])
        if recoloured.readers_agree:
            best = recoloured
    confidence = best.probability if best.readers_agree else best.probability / 2
    return make_tile_mark(best, best.face, confidence)


def make_tile_mark(hypothesis: TileHypothesis, face: Tile | None, confidence: float) -> TileMark:
    """Label a classified box with this face, and with no more pips than the face has."""
    box = hypothesis.candidate.box
    pips = hypothesis.pips.within_box()
    centres_px = box.to_picture(pips.shares).tolist()
    pip_marks = []
    for (x, y), radius_widths, is_red in zip(centres_px, pips.radii, pips.red, strict=True):
        radius_px = max(radius_widths * box.width, _MIN_PIP_RADIUS_PX)
        pip_marks.append(
            PipMark(x=round(x, 1), y=round(y, 1), radius=round(radius_px, 1), red=bool(is_red))
        )
    pip_count = min(face.pips, MAX_PIPS) if face else 0
    return TileMark.from_box(
        str(face or BACK),
        box,
        by="model",
        confidence=round(min(confidence, 1), 3),
        pips=pip_marks[:pip_count],  # they come boldest first
    )


def score_doubt(tiles: Sequence[TileMark]) -> float:
    """Rate a picture's need for review: its most doubtful tile's, and a little for each tile."""
    if not tiles:
        return _NOTHING_FOUND_DOUBT
    doubts = [1 - tile.confidence for tile in tiles]
    return max(doubts) + sum(doubts) / 100
