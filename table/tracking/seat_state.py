"""What lies at each seat now, and for how long it has lain unchanged."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from paigow.rules import Tile
from paigow.table.layout.table import Table
from paigow.table.tracking.seat_reading import sure_faces
from paigow.table.tracking.tracker import Track
from paigow.vision.sighting import Sighting, View

REST_S = 0.12  # a seat is read only when unchanged this long, which is three live frames
_EMPTY_S = 1.0
_LONGEST_STEP_S = 0.5  # a gap between frames is not time for which anything was seen


@dataclass(frozen=True, slots=True)
class SeatState:
    time_s: float
    step_s: float  # since the frame before
    changed_s: float
    tiles: tuple[Sighting, ...]
    track_ids: tuple[int, ...]
    faces: Counter[Tile]  # those that are sure
    face_up: int
    covered: bool
    shares_a_tile: bool  # with another seat's area
    was_dealt: bool  # backs have rested here since it was last empty

    @property
    def quiet_s(self) -> float:
        return self.time_s - self.changed_s

    @property
    def arrangement(self) -> object:
        """Equal for as long as nothing moves, and no two tiles trade places unseen."""
        faces = (tile.face if tile.sure else None for tile in self.tiles)
        return self.changed_s, set(zip(self.track_ids, faces, strict=True))

    @property
    def at_rest(self) -> bool:
        return self.quiet_s >= REST_S

    @property
    def only_backs(self) -> bool:
        return self.at_rest and bool(self.tiles) and not self.face_up

    @property
    def shows_a_hand(self) -> bool:
        """One tile is a stray, unless it is all that was dealt here."""
        return self.face_up >= 2 or (self.faces.total() == len(self.tiles) == 1 and self.was_dealt)

    @property
    def is_empty(self) -> bool:
        return self.at_rest and not self.tiles and not self.covered


class SeatTracker:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._last_s = math.inf
        self._seen_s: dict[str, dict[int, float]] = {name: {} for name in table.seat_names}
        self._dealt: set[str] = set()

    def update(self, view: View, tracks: Sequence[Track]) -> dict[str, SeatState]:
        table = self._table
        holders = [table.seats_at(track.latest.centre_px, view.size_wh) for track in tracks]
        covered = {
            seat for place in view.covered_px for seat in table.seats_at(place, view.size_wh)
        }
        step_s = min(max(view.time_s - self._last_s, 0), _LONGEST_STEP_S)
        self._last_s = view.time_s
        seats = {}
        for seat in table.seat_names:
            own = [track for track, names in zip(tracks, holders, strict=True) if seat in names]
            tiles = tuple(track.reading for track in own)
            now = seats[seat] = SeatState(
                *(view.time_s, step_s, self._changed_s(seat, own, view.time_s)),
                *(tiles, tuple(track.id for track in own), sure_faces(tiles)),
                face_up=sum(tile.face is not None for tile in tiles),
                covered=seat in covered,
                shares_a_tile=any(len(names) > 1 and seat in names for names in holders),
                was_dealt=seat in self._dealt,
            )
            if now.only_backs:
                self._dealt.add(seat)
            elif now.is_empty and now.quiet_s >= _EMPTY_S:
                self._dealt.discard(seat)
        return seats

    def _changed_s(self, seat: str, own: Sequence[Track], now_s: float) -> float:
        """A tile that blinks out counts as a change only until it is back in its place."""
        present = {track.id: now_s for track in own}
        absent = {n: seen_s for n, seen_s in self._seen_s[seat].items() if n not in present}
        latest = sorted(absent.items(), key=lambda item: item[1])[-8:]
        self._seen_s[seat] = dict(latest) | present
        return max([*(track.moved_s for track in own), *absent.values()], default=-math.inf)
