"""Giving each tile and each covered place once, though several zones may see it."""

import math
from collections.abc import Iterable, Sequence

from paigow.vision.scene import thresholds
from paigow.vision.sighting import Point, Sighting


def is_same_tile(tile: Sighting, other: Sighting) -> bool:
    """Tell whether two sightings lie in one place."""
    return math.dist(tile.centre_px, other.centre_px) < thresholds.SAME_TILE_WIDTHS * tile.width_px


def merge_sightings(zones: Iterable[Sequence[Sighting]]) -> list[Sighting]:
    """Return each tile once: a sure reading before an unsure one, or else the earliest zone's.

    Confidence does not count, since it wavers, and the tile would flit between two boxes.
    """
    merged: list[Sighting] = []
    for tiles in zones:
        earlier = list(enumerate(merged))
        for tile in tiles:
            index = next((index for index, other in earlier if is_same_tile(tile, other)), None)
            if index is None:
                merged.append(tile)
            elif tile.sure and not merged[index].sure:
                merged[index] = tile
    return merged


def merge_covered(
    places_px: Iterable[Point], tiles: Sequence[Sighting], tile_px: float
) -> list[Point]:
    """Return each covered place once, unless another zone sees a tile there."""
    reach_px = thresholds.SAME_TILE_WIDTHS * tile_px
    centres_px = [tile.centre_px for tile in tiles]
    merged_px: list[Point] = []
    for place_px in places_px:
        if all(math.dist(place_px, other_px) >= reach_px for other_px in centres_px + merged_px):
            merged_px.append(place_px)
    return merged_px
