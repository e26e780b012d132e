"""Keeping each tile's identity from frame to frame, and gathering votes on its face."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count

import numpy as np
from numpy.typing import NDArray

from paigow.table.tracking import thresholds
from paigow.vision.geometry.assignment import assign
from paigow.vision.sighting import Point, Sighting, View


@dataclass(frozen=True, slots=True)
class Track:
    """One tile over time."""

    id: int
    latest: Sighting
    votes: tuple[Sighting, ...]  # fresh sightings since it came to rest
    seen_s: float
    resting_at_px: Point
    moved_s: float

    @property
    def reading(self) -> Sighting:
        """The latest sighting, sure only if its face has enough votes, and far more than others."""
        agreeing = [vote.face == self.latest.face for vote in self.votes if vote.sure]
        needed = thresholds.MIN_VOTES + thresholds.VOTES_TO_OUTWEIGH_ONE * agreeing.count(False)
        sure = agreeing.count(True) >= needed
        return self.latest if sure == self.latest.sure else replace(self.latest, sure=sure)


class Tracker:
    """Matches each frame's sightings to the tracks of earlier frames."""

    def __init__(self) -> None:
        self._tracks: list[Track] = []
        self._ids = count(1)
        self._last_s = -math.inf
        self._covered_px: tuple[Point, ...] = ()

    def update(self, view: View) -> list[Track]:
        """Return the tracks that are in sight in this frame."""
        old = [track for track in self._tracks if self._is_remembered(track, view)]
        matches = _match(old, view.sightings)
        seen = [
            self._continue_track(old[matches[index]], sighting, view.time_s)
            if index in matches
            else _start_track(next(self._ids), sighting, view.time_s)
            for index, sighting in enumerate(view.sightings)
        ]
        matched = set(matches.values())
        self._tracks = seen + [track for index, track in enumerate(old) if index not in matched]
        self._last_s = view.time_s
        self._covered_px = view.covered_px
        return seen

    def _is_remembered(self, track: Track, view: View) -> bool:
        if view.time_s - track.seen_s < thresholds.MEMORY_S:
            return True
        tile = track.latest
        return any(math.dist(at, tile.centre_px) < tile.width_px / 2 for at in self._covered_px)

    def _continue_track(self, track: Track, sighting: Sighting, now_s: float) -> Track:
        """Add a vote, or start the votes anew if the tile has moved, turned or been hidden."""
        was_in_sight = track.seen_s == self._last_s
        allowed_s = thresholds.MAX_FRAME_GAP_S if was_in_sight else thresholds.BLINK_S
        has_turned = (sighting.face is None) != (track.latest.face is None)
        distance_px = math.dist(sighting.centre_px, track.resting_at_px)
        has_moved = distance_px > thresholds.MOVED_WIDTHS * sighting.width_px
        if has_turned or has_moved or now_s - track.seen_s > allowed_s:
            return _start_track(track.id, sighting, now_s)
        votes = track.votes
        if sighting.fresh:
            votes = (*votes, sighting)[-thresholds.VOTES_KEPT :]
        return Track(track.id, sighting, votes, now_s, track.resting_at_px, track.moved_s)


def _start_track(track_id: int, sighting: Sighting, now_s: float) -> Track:
    votes = (sighting,) if sighting.fresh else ()
    return Track(track_id, sighting, votes, now_s, sighting.centre_px, now_s)


def _match(tracks: Sequence[Track], sightings: Sequence[Sighting]) -> dict[int, int]:
    """Map each sighting's index to its track's, leaving out those that are new."""
    if not tracks or not sightings:
        return {}
    x, y, width_px, face = _features(sightings)[..., None]
    old_x, old_y, _, old_face = _features([track.latest for track in tracks])
    distances = np.hypot(x - old_x, y - old_y) / width_px
    has_other_face = (face > 0) & (old_face > 0) & (face != old_face)
    distances += thresholds.OTHER_FACE_COST_WIDTHS * has_other_face
    # The root makes one long jump cheaper than a whole row shifting by one tile.
    costs = np.sqrt(np.fmin(distances, thresholds.MATCH_GATE_WIDTHS))
    max_cost = math.sqrt(thresholds.MATCH_GATE_WIDTHS)
    return {row: column for row, column in assign(costs) if costs[row, column] < max_cost}


def _features(tiles: Sequence[Sighting]) -> NDArray[np.float64]:
    """Return four rows: x, y, the width, and a number for the face, which is 0 for a back."""
    faces = (tile.face.high * 10 + tile.face.low if tile.face else 0 for tile in tiles)
    columns = zip(tiles, faces, strict=True)
    return np.array([(*tile.centre_px, tile.width_px, face) for tile, face in columns]).T
