"""Keeping each tile's identity from frame to frame, and gathering votes on its face."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from paigow.vision.geometry.assignment import assign
from paigow.vision.sighting import Point, Sighting, View

_MEMORY_S = 10.0  # unless it is known to be covered
_BLINK_S = 0.5  # hidden for longer, it may have been swapped, so its votes lapse
_LONGEST_GAP_S = 2.0  # between frames; after more, any tile may have been swapped
_VOTES_KEPT = 8
_LEAST_VOTES, _VOTES_TO_OUTWEIGH_ONE = 2, 3
# In tile widths.
_GATE = 3.0
_MOVED = 0.3
_OTHER_FACE_COST = 1.2


@dataclass(frozen=True, slots=True)
class Track:
    id: int
    latest: Sighting
    votes: tuple[Sighting, ...]
    seen_s: float
    resting_at_px: Point
    moved_s: float

    @property
    def reading(self) -> Sighting:
        """Sure only if the latest face has enough sure votes, and far more than any other."""
        agreeing = [vote.face == self.latest.face for vote in self.votes if vote.sure]
        needed = _LEAST_VOTES + _VOTES_TO_OUTWEIGH_ONE * agreeing.count(False)
        sure = agreeing.count(True) >= needed
        return self.latest if sure == self.latest.sure else replace(self.latest, sure=sure)


class Tracker:
    def __init__(self) -> None:
        self._tracks: list[Track] = []
        self._numbers = count(1)
        self._last_s = -math.inf
        self._covered_px: tuple[Point, ...] = ()

    def update(self, view: View) -> list[Track]:
        """The tracks in sight in this frame."""
        old = [track for track in self._tracks if self._is_remembered(track, view)]
        matches = _match(old, view.sightings)
        seen = [
            self._continued(old[matches[index]], sighting, view.time_s)
            if index in matches
            else _begun(next(self._numbers), sighting, view.time_s)
            for index, sighting in enumerate(view.sightings)
        ]
        matched = set(matches.values())
        self._tracks = seen + [track for index, track in enumerate(old) if index not in matched]
        self._last_s, self._covered_px = view.time_s, view.covered_px
        return seen

    def _is_remembered(self, track: Track, view: View) -> bool:
        tile = track.latest
        return view.time_s - track.seen_s < _MEMORY_S or any(
            math.dist(place, tile.centre_px) < tile.width_px / 2 for place in self._covered_px
        )

    def _continued(self, track: Track, sighting: Sighting, now_s: float) -> Track:
        allowed_s = _LONGEST_GAP_S if track.seen_s == self._last_s else _BLINK_S
        turned = (sighting.face is None) != (track.latest.face is None)
        moved = math.dist(sighting.centre_px, track.resting_at_px) > _MOVED * sighting.width_px
        if turned or moved or now_s - track.seen_s > allowed_s:
            return _begun(track.id, sighting, now_s)
        votes = (*track.votes, sighting)[-_VOTES_KEPT:] if sighting.fresh else track.votes
        return Track(track.id, sighting, votes, now_s, track.resting_at_px, track.moved_s)


def _begun(number: int, sighting: Sighting, now_s: float) -> Track:
    votes = (sighting,) if sighting.fresh else ()
    return Track(number, sighting, votes, now_s, sighting.centre_px, now_s)


def _match(tracks: Sequence[Track], sightings: Sequence[Sighting]) -> dict[int, int]:
    """From a sighting's index to its track's."""
    if not tracks or not sightings:
        return {}
    new, old = _numbers(sightings)[:, None], _numbers([track.latest for track in tracks])
    distances = np.hypot(new[..., 0] - old[:, 0], new[..., 1] - old[:, 1]) / new[..., 2]
    other_face = (new[..., 3] * old[:, 3] > 0) & (new[..., 3] != old[:, 3])
    # The root makes one long jump cheaper than a whole row shifting by one tile.
    costs = np.sqrt(np.fmin(distances + _OTHER_FACE_COST * other_face, _GATE))
    return {row: column for row, column in assign(costs) if costs[row, column] < math.sqrt(_GATE)}


def _numbers(tiles: Sequence[Sighting]) -> np.typing.NDArray[np.float64]:
    """A row each: the centre, the width, and a number for the face, which is 0 for a back."""
    faces = (tile.face.high * 10 + tile.face.low if tile.face else 0 for tile in tiles)
    rows = zip(tiles, faces, strict=True)
    return np.array([(*tile.centre_px, tile.width_px, face) for tile, face in rows])
