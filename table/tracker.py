"""Keeping each tile's identity from frame to frame, and gathering votes on its face."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count

import numpy as np
from scipy.optimize import linear_sum_assignment

from paigow.rules import Tile
from paigow.vision.sighting import Point, Sighting, View

_MEMORY_S = 10.0  # an arm may hide a tile this long
_BLINK_S = 0.5  # hidden for longer, it may have been swapped, so its votes lapse
_VOTES_KEPT = 5
_LEAST_VOTES = 2
# In tile widths.
_GATE = 3.0
_MOVED = 0.3
_OTHER_FACE_COST = 1.2


@dataclass(frozen=True, slots=True)
class Track:
    number: int
    latest: Sighting
    votes: tuple[Sighting, ...]
    seen_s: float
    resting_at_px: Point
    moved_s: float

    @property
    def reading(self) -> Sighting:
        """Sure only if the latest face has enough sure votes, and no other face has one."""
        faces: list[Tile | None] = [vote.face for vote in self.votes if vote.sure]
        sure = len(faces) >= _LEAST_VOTES and set(faces) == {self.latest.face}
        return replace(self.latest, sure=sure)


class Tracker:
    def __init__(self) -> None:
        self._tracks: list[Track] = []
        self._numbers = count(1)
        self._in_sight: set[int] = set()

    def update(self, view: View) -> list[Track]:
        """The tracks in sight in this frame."""
        now_s = view.time_s
        old = [
            t for t in self._tracks if t.number in self._in_sight or now_s - t.seen_s < _MEMORY_S
        ]
        if view.fresh:
            matches = _match(old, view.sightings)
            seen = [
                self._continued(old[matches[index]], sighting, now_s)
                if index in matches
                else Track(
                    next(self._numbers), sighting, (sighting,), now_s, sighting.centre_px, now_s
                )
                for index, sighting in enumerate(view.sightings)
            ]
        else:
            seen = [replace(track, seen_s=now_s) for track in old if track.number in self._in_sight]
        self._in_sight = {track.number for track in seen}
        self._tracks = seen + [track for track in old if track.number not in self._in_sight]
        return seen

    def _continued(self, track: Track, sighting: Sighting, now_s: float) -> Track:
        hidden = track.number not in self._in_sight and now_s - track.seen_s > _BLINK_S
        turned = (sighting.face is None) != (track.latest.face is None)
        moved = math.dist(sighting.centre_px, track.resting_at_px) > _MOVED * sighting.width_px
        if hidden or turned or moved:
            return Track(track.number, sighting, (sighting,), now_s, sighting.centre_px, now_s)
        votes = (*track.votes, sighting)[-_VOTES_KEPT:]
        return replace(track, latest=sighting, votes=votes, seen_s=now_s)


def _match(tracks: Sequence[Track], sightings: Sequence[Sighting]) -> dict[int, int]:
    """From a sighting's index to its track's."""
    costs = np.empty((len(sightings), len(tracks)))
    for row, sighting in enumerate(sightings):
        for column, track in enumerate(tracks):
            distance = math.dist(sighting.centre_px, track.latest.centre_px) / sighting.width_px
            other_face = sighting.face and track.latest.face and sighting.face != track.latest.face
            # The root makes one long jump cheaper than a whole row shifting by one tile.
            costs[row, column] = math.sqrt(
                min(distance + _OTHER_FACE_COST * bool(other_face), _GATE)
            )
    pairs = zip(*linear_sum_assignment(costs), strict=True)
    return {int(row): int(column) for row, column in pairs if costs[row, column] < math.sqrt(_GATE)}
