"""Reading dice. The detector gives two witnesses: each top face as a whole, and its pips."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

import cv2
import numpy as np

from paigow.vision.arrays import Floats, Pixels
from paigow.vision.detect.networks import Network
from paigow.vision.geometry.boxes import brighten
from paigow.vision.sighting import DieSighting

DIE_PX = 32  # the width that the detector knows best
_LONGEST_INPUT_PX = 1280
_LEAST_SCORE, _SURE_SCORE, _PIP_SCORE = 0.3, 0.55, 0.35
_MOST_RIVAL = 0.35  # of the best value's score
# In widths of the die.
_SAME_DIE, _SAME_PIP, _PIP_REACH, _MOST_LOPSIDED, _MIDDLE = 0.55, 0.13, 0.5, 0.09, 0.11
_SCALE_STEP = 1.5
SCALES = (1.0, 0.88, 1.14, 0.78, 1.3, 0.94, 1.07)  # so that votes do not share one mistake
_AGREEING_READS = 3


def read_dice(detector: Network, image_rgb: Pixels, die_px: float) -> list[DieSighting]:
    """Dice of about a known width."""
    scale = min(DIE_PX / die_px, _LONGEST_INPUT_PX / max(image_rgb.shape[:2]))
    if min(image_rgb.shape[:2]) * scale < DIE_PX / 2:
        return []
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
    scaled = brighten(cv2.resize(image_rgb, None, fx=scale, fy=scale, interpolation=method))
    bottom, right = (-side % 16 for side in scaled.shape[:2])
    rows = detector(cv2.copyMakeBorder(scaled, 0, bottom, 0, right, cv2.BORDER_REPLICATE)[None])
    return _decoded(rows[0].T * (*[1 / scale] * 4, *[1] * 7))


def search_dice(detector: Network, image_rgb: Pixels) -> list[DieSighting]:
    """For a photograph, in which a die may be of any size."""
    die_px = max(DIE_PX / 1.6, DIE_PX * max(image_rgb.shape[:2]) / _LONGEST_INPUT_PX)
    best: list[DieSighting] = []
    while die_px < min(image_rgb.shape[:2]):
        best = max(best, read_dice(detector, image_rgb, die_px), key=_evidence)
        die_px *= _SCALE_STEP
    if not best:
        return []
    die_px = median(die.width_px for die in best)
    return vote_on_dice([read_dice(detector, image_rgb, die_px * scale) for scale in SCALES])


def vote_on_dice(reads: Sequence[Sequence[DieSighting]]) -> list[DieSighting]:
    """A die is sure if it was surely read several times, and never surely as anything else."""
    places: list[list[DieSighting]] = []
    for die in (die for read in reads for die in read):
        if place := next((place for place in places if is_same_die(die, place[0])), None):
            place.append(die)
        else:
            places.append([die])
    dice = []
    for place in places:
        votes = Counter(die.value for die in place if die.sure)
        # A shape that few reads took for a die, and none surely, is none.
        if votes or 2 * len(place) >= len(reads):
            value = (votes or Counter(die.value for die in place)).most_common(1)[0][0]
            sure = len(votes) == 1 and votes.total() >= _AGREEING_READS
            dice.append(replace(place[0], value=value, sure=sure))
    return sorted(dice, key=lambda die: die.centre_px)


def is_same_die(die: DieSighting, other: DieSighting) -> bool:
    return math.dist(die.centre_px, other.centre_px) < 0.3 * die.width_px


def _evidence(dice: Sequence[DieSighting]) -> tuple[int, int]:
    # Any dot looks like a one at some scale, so pips count for more than dice do.
    return sum(die.value for die in dice if die.sure), len(dice)


def _decoded(rows: Floats) -> list[DieSighting]:
    """From rows of x, y, two sides, the score as a pip, and the scores as each of six faces."""
    dice = []
    faces = rows[rows[:, 5:].sum(1) >= _LEAST_SCORE]
    while len(faces):
        best = faces[faces[:, 5:].max(1).argmax()]
        centre, width = best[:2], float(best[2:4].mean())
        same = np.linalg.norm(faces[:, :2] - centre, axis=1) <= _SAME_DIE * abs(width)
        scores, faces = faces[same, 5:].max(0), faces[~same]
        value, (rival, score) = int(scores.argmax()) + 1, np.sort(scores)[-2:]
        sure = score >= _SURE_SCORE and rival <= _MOST_RIVAL * score
        sure = sure and _spell(_pips_on(rows, centre, width), value)
        dice.append(DieSighting(value, tuple(centre.tolist()), width, bool(sure)))
    return dice


def _pips_on(rows: Floats, centre: Floats, width: float) -> Floats:
    """From its centre, in its widths."""
    rows = rows[rows[:, 4] >= _PIP_SCORE]
    places = (rows[np.argsort(-rows[:, 4]), :2] - centre) / width
    places = places[np.linalg.norm(places, axis=1) < _PIP_REACH]
    same = np.linalg.norm(places[:, None] - places, axis=2) < _SAME_PIP
    pips: Floats = places[~np.tril(same, -1).any(1)]
    return pips


def _spell(pips: Floats, value: int) -> bool:
    """Every face is balanced about its middle, and an odd one has a pip there."""
    if len(pips) != value or np.linalg.norm(pips.mean(0)) > _MOST_LOPSIDED:
        return False
    return bool((np.linalg.norm(pips - pips.mean(0), axis=1) < _MIDDLE).sum() == value % 2)
