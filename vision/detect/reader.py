"""Reading every tile in a picture, whatever their size."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from statistics import median

from paigow.vision.arrays import Pixels
from paigow.vision.detect.ambiguous_pairs import flag_ambiguous_pairs
from paigow.vision.detect.classify import TileHypothesis, classify_crops, to_sightings
from paigow.vision.detect.dice import read_dice, search_dice
from paigow.vision.detect.finder import FINDER_TILE_PX, MAX_INPUT_PX, Candidate, find_tiles
from paigow.vision.detect.isolated_tiles import drop_stray_backs, may_be_a_four
from paigow.vision.detect.networks import load_networks
from paigow.vision.detect.refine import may_be_miscut, refine_hypotheses
from paigow.vision.geometry.boxes import Box
from paigow.vision.sighting import DieSighting, Sighting

_SCALE_STEP = 1.7  # the finder copes with widths over a range of about 2.2
_HEARD_IN_A_SEARCH = 12
_NEAR_ENOUGH = (0.95, 1.3)  # to the width that was tried, so that its boxes will do


class Reader:
    def __init__(self, model_folder: Path, threads: int | None = None) -> None:
        self._networks = load_networks(model_folder, threads)

    def read_at(self, image_rgb: Pixels, tile_px: float, *, refine: bool = True) -> list[Sighting]:
        """When the tiles' width is known."""
        candidates = find_tiles(self._networks.finder, image_rgb, tile_px)
        return self._decided(image_rgb, candidates, twice=refine)

    def _decided(
        self, image_rgb: Pixels, found: Sequence[Candidate], *, twice: bool
    ) -> list[Sighting]:
        heard = classify_crops(self._networks, image_rgb, found)
        sightings = to_sightings(flag_ambiguous_pairs(self._networks, image_rgb, heard))
        if twice and (not all(each.sure for each in sightings) or any(map(may_be_miscut, heard))):
            heard = refine_hypotheses(self._networks, image_rgb, heard)
            return to_sightings(flag_ambiguous_pairs(self._networks, image_rgb, heard))
        return sightings

    def read(self, image_rgb: Pixels) -> list[Sighting]:
        tiles = _in_reading_order(self._searched(image_rgb))
        faces = sure_faces(tiles)
        if tiles and not faces:
            again = partial(self.read_at, tile_px=typical_width(tiles) * 0.9, refine=False)
            return drop_stray_backs(image_rgb, tiles, again)
        if {each.face_name for each in faces} == {"1-1"}:
            ones = self.classify_boxes(
                image_rgb, [Box.from_corners(each.corners_px) for each in faces]
            )
            if may_be_a_four(image_rgb, ones):
                return [each.as_unsure() if each.face else each for each in tiles]
        return tiles

    def _searched(self, image_rgb: Pixels) -> list[Sighting]:
        """Try widths from a close-up's down, until a face is surely read; then use its width."""
        best: list[Sighting] = []
        for tile_px in _widths_to_try(*image_rgb.shape[:2]):
            candidates = find_tiles(self._networks.finder, image_rgb, tile_px)
            likeliest = sorted(candidates, key=lambda each: not each.face_up)[:_HEARD_IN_A_SEARCH]
            best = max(
                best,
                to_sightings(classify_crops(self._networks, image_rgb, likeliest)),
                key=_evidence,
            )
            if sure_faces(best):
                if _NEAR_ENOUGH[0] < typical_width(best) / tile_px < _NEAR_ENOUGH[1]:
                    return self._decided(image_rgb, candidates, twice=True)
                break
        return self.read_at(image_rgb, typical_width(best)) if best else []

    def classify_boxes(self, image_rgb: Pixels, boxes: Sequence[Box]) -> list[TileHypothesis]:
        """What the witnesses make of boxes that are taken for face-up tiles."""
        return classify_crops(self._networks, image_rgb, [Candidate(box, True, 1) for box in boxes])

    def swap_models(self, other: "Reader") -> None:
        """Whoever holds this reader now reads with the other's models."""
        self._networks = other._networks

    def read_dice(self, image_rgb: Pixels, die_px: float | None = None) -> list[DieSighting]:
        detector = self._networks.dice
        return (
            read_dice(detector, image_rgb, die_px) if die_px else search_dice(detector, image_rgb)
        )


def sure_faces(sightings: Sequence[Sighting]) -> list[Sighting]:
    return [sighting for sighting in sightings if sighting.sure and sighting.face]


def typical_width(sightings: Sequence[Sighting]) -> float:
    return median(sighting.width_px for sighting in sure_faces(sightings) or sightings)


def _evidence(sightings: Sequence[Sighting]) -> tuple[int, float]:
    return len(sure_faces(sightings)), sum(sighting.confidence for sighting in sightings)


def _widths_to_try(*sides_px: int) -> list[float]:
    widths = [FINDER_TILE_PX * max(1, max(sides_px) / MAX_INPUT_PX)]
    while widths[-1] * 1.3 < min(min(sides_px), max(sides_px) / 2):
        widths.append(widths[-1] * _SCALE_STEP)
    return widths[::-1]


def _in_reading_order(sightings: Sequence[Sighting]) -> list[Sighting]:
    """Top to bottom in bands, and left to right within each."""
    bands: list[list[Sighting]] = []
    for sighting in sorted(sightings, key=lambda sighting: sighting.centre_px[1]):
        if not bands or sighting.centre_px[1] - bands[-1][0].centre_px[1] > sighting.width_px * 0.7:
            bands.append([])
        bands[-1].append(sighting)
    return [tile for band in bands for tile in sorted(band, key=lambda tile: tile.centre_px[0])]
