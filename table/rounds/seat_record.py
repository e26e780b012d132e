"""What one seat has shown in one round. It outlasts arms, sliding and the sweep."""

from collections import Counter
from dataclasses import replace

from paigow.common.errors import InputError
from paigow.rules import Hand, Tile
from paigow.rules.hands import Setting, find_surplus_faces
from paigow.rules.rulesets import RuleSet
from paigow.rules.verdicts import sort_high_first
from paigow.table.tracking.groups import PAIRINGS, Pairing, find_pairing, lie_together
from paigow.table.tracking.seat_reading import IN_TWO_AREAS, SeatReading, read_seat
from paigow.table.tracking.seat_state import SeatState

ALTERED_S = 1.0  # a change must last this long; the sweep makes passing ones
_PATIENCE_S = 1.2  # wholly shown for this long, a seat without a setting is unsure
_UNBACKED_GROUP_S = 0.5  # the wait for two tiles that no backs beside them mark as a group
_LASTING_S = 1.5  # faces in sight for this long are being shown, not passing by
_RESTLESS = "the tiles did not lie still"
_REGROUPED = "the groups changed after they were shown"

Copy = tuple[Tile, int]  # a face, and which of its two tiles


class SeatRecord:
    def __init__(self, rules: RuleSet) -> None:
        self._rules = rules
        self.reading = SeatReading((), doubt=_RESTLESS)  # the best so far
        self.first: Hand | None = None
        self.fault = ""  # an irregularity, which a person must rule on
        self.ruled = False  # a person has spoken, so the camera no longer does
        self.face_up_s = 0.0
        self.first_faces: Counter[Tile] = Counter()  # what it showed before its fault
        self.arrived_s: dict[Copy, float] = {}
        self.last_seen_s: dict[Copy, float] = {}
        self._first_is_firm = False
        self._pairing: Pairing | None = None
        self._most_up = 0
        self._unread_s = 0.0
        self._checked: object = None

    @property
    def setting(self) -> Setting | None:
        return self.reading.setting

    @property
    def has_group(self) -> bool:
        return bool(self.setting or self.first)

    @property
    def faces(self) -> Counter[Tile]:
        return self.reading.faces | Counter(self.first.tiles if self.first else ())

    @property
    def is_overdue(self) -> bool:
        return self._unread_s >= _PATIENCE_S

    @property
    def has_lasted(self) -> bool:
        return self.face_up_s >= _LASTING_S

    @property
    def was_only_glimpsed(self) -> bool:
        return self.reading.doubt == _RESTLESS and not self.first

    def excess(self, faces: Counter[Tile]) -> int:
        """How many of these faces cannot be this seat's."""
        return max(0, (self.faces | faces).total() - self._rules.tiles_each)

    def is_replaced(self, now: SeatState) -> bool:
        return self.excess(now.faces) >= self._rules.hands_each

    def is_in_sight(self, now: SeatState) -> bool:
        return now.shows_a_hand and self.excess(now.faces) < 2

    def observe(self, now: SeatState, *, may_set: bool) -> None:
        """While a seat `may_set` its tiles in the open, only what lies there now counts."""
        self.face_up_s += now.step_s * now.shows_a_hand
        self._most_up = max(self._most_up, now.faces.total())
        for copy in copies(now.faces):
            self.last_seen_s[copy] = now.time_s
            self.arrived_s.setdefault(copy, now.time_s)
        if self.ruled or self.fault:
            return
        if may_set and self.setting and (not now.at_rest or self._checked != now.arrangement):
            self.reading = self.reading.with_doubt(_RESTLESS)
        if self.setting:
            self._check_setting(now)
        elif self.excess(now.faces) < 2 or may_set or not self.first:
            self._seek_setting(now, may_set)

    def _seek_setting(self, now: SeatState, may_set: bool) -> None:
        if not now.shows_a_hand:
            return
        dealt = self._rules.tiles_each
        all_up = now.face_up >= dealt or now.face_up == len(now.tiles) == dealt - 1
        self._unread_s += now.step_s * (all_up and not now.covered)
        if not now.at_rest:
            if self.reading.doubt == _RESTLESS and now.face_up >= _face_up(self.reading):
                self.reading = SeatReading(now.tiles, doubt=_RESTLESS, track_ids=now.track_ids)
            return
        if now.face_up == 2 < dealt and (self._most_up == 2 or len(now.tiles) == 4) and not may_set:
            self._seek_first(now)
        reading = self._read(now)
        if reading.setting and self._first_is_firm and self.first not in reading.setting:
            self._note_change(now, reading)
        elif reading.setting:
            self.reading, self._checked, self._unread_s = reading, now.arrangement, 0.0
        elif _merit(reading) >= _merit(self.reading) or (may_set and all_up):
            self.reading = reading

    def _seek_first(self, now: SeatState) -> None:
        faces = list(now.faces.elements())
        up = tuple(index for index, tile in enumerate(now.tiles) if tile.face)
        if self._first_is_firm or len(faces) < 2 or find_surplus_faces(faces) or now.shares_a_tile:
            return
        if len(now.tiles) == 4 and (pairing := find_pairing(now.tiles)):
            if up in pairing:
                self.first, self._first_is_firm = Hand(*faces), True
        elif (
            self._rules.showing == "by_hand"
            and now.quiet_s >= _UNBACKED_GROUP_S
            and not now.covered
            and lie_together(*(now.tiles[index] for index in up))
        ):
            self.first, self._first_is_firm = Hand(*faces), now.quiet_s >= ALTERED_S

    def _check_setting(self, now: SeatState) -> None:
        whole = now.faces.total() == len(now.tiles) == self._rules.tiles_each
        if not whole or now.quiet_s < ALTERED_S or self.excess(now.faces) > 1:
            return
        if self._checked != now.arrangement:
            self._checked = now.arrangement
            reading = self._read(now)
            if reading.setting not in (None, self.setting) or now.faces != self.faces:
                self._note_change(now, reading)

    def _note_change(self, now: SeatState, reading: SeatReading) -> None:
        if now.quiet_s < ALTERED_S:
            return
        was = " / ".join(map(str, self.setting or [self.first]))
        change = "a tile changed after it was shown" if self.faces - now.faces else _REGROUPED
        self.fault = f"{change} (they were {was})"
        self.first_faces, self.reading = self.faces, reading

    def _read(self, now: SeatState) -> SeatReading:
        reading = replace(read_seat(self._rules, now.tiles, self.first), track_ids=now.track_ids)
        return reading.with_doubt(IN_TWO_AREAS) if now.shares_a_tile else reading

    def settle_tile(self, number: int, face: Tile | None) -> None:
        """A person names a tile's face, or with None says that it is no tile."""
        tiles = dict(zip(self.reading.track_ids, self.reading.tiles, strict=True))
        if number not in tiles:
            raise InputError("that tile is no longer the one in doubt: look again")
        if face:
            tiles[number] = replace(tiles[number], face=face, sure=True)
        else:
            del tiles[number]
        reading = read_seat(self._rules, tuple(tiles.values()), self.first, self._pairing)
        self.reading, self.ruled = replace(reading, track_ids=tuple(tiles)), True
        if self._rules.hands_each == 1:
            self.fault = ""  # there are no groups left to rule on

    def recall(
        self, setting: Setting | None, first: Hand | None, doubt: str, *, was_seen: bool
    ) -> None:
        """As it stood before a restart."""
        self.reading, self.first = SeatReading((), setting, doubt), first
        self._first_is_firm, self.face_up_s = first is not None, _LASTING_S * was_seen

    def enter(self, setting: Setting) -> None:
        """A person gives the hands, whatever the camera saw."""
        self.reading = SeatReading((), sort_high_first(self._rules, setting))
        self.first, self.ruled, self.fault = None, True, ""

    def settle_groups(self, numbers: tuple[int, int]) -> None:
        """A person names two tiles that make one group."""
        own = self.reading.track_ids
        if len(own) != 4 or len(set(numbers) & set(own)) != 2:
            raise InputError("those are no longer two of this seat's four tiles: look again")
        places = tuple(sorted(map(own.index, numbers)))
        self._pairing = next(pairing for pairing in PAIRINGS if places in pairing)
        reading = read_seat(self._rules, self.reading.tiles, pairing=self._pairing)
        self.reading, self.ruled, self.fault = replace(reading, track_ids=own), True, ""


def copies(faces: Counter[Tile]) -> set[Copy]:
    return {(face, nth) for face, count in faces.items() for nth in range(count)}


def _face_up(reading: SeatReading) -> int:
    return sum(tile.face is not None for tile in reading.tiles)


def _merit(reading: SeatReading) -> tuple[bool, int, int]:
    return reading.doubt != _RESTLESS, min(_face_up(reading), 4), reading.faces.total()
