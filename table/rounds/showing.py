"""What the seats showed between one clearing of the table and the next."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from copy import copy

from paigow.rules import Tile
from paigow.rules.hands import Setting
from paigow.rules.rulesets import RuleSet
from paigow.table.rounds.seat_record import ALTERED_S, SeatRecord, copies
from paigow.table.tracking.seat_state import SeatState

Seats = Mapping[str, SeatState]

_TURNED_OVER_S = 0.5  # dealt tiles face up for this long were opened, even if never read
_SPREAD_TILES = 3  # with this many too many, it is a heap or the opening spread


class Showing:
    def __init__(self, rules: RuleSet) -> None:
        self._rules = rules
        self._records: dict[str, SeatRecord] = {}
        self._kept: set[str] = set()  # seats whose faces were surely shown, not just glimpsed
        self._together: set[tuple[str, str]] = set()
        self._entered: set[str] = set()
        self._bank_is_set = False
        self._left_over: dict[str, SeatRecord] = {}
        self.moves: dict[tuple[str, str], Tile] = {}  # by the seats that it left and reached

    @property
    def shown(self) -> dict[str, SeatRecord]:
        return {
            seat: record
            for seat, record in self._records.items()
            if seat in self._kept or record.has_group or record.has_lasted
        }

    @property
    def faces(self) -> Counter[Tile]:
        return sum((record.faces for record in self.shown.values()), Counter())

    @property
    def was_played(self) -> bool:
        """Less than this may be only hands that the camera caught being looked at."""
        whole = (record.setting or record.is_overdue for record in self.shown.values())
        return sum(map(bool, whole)) >= 2

    @property
    def was_seen(self) -> bool:
        """Or else all that is known of it was entered by a person."""
        return any(record.face_up_s for record in self.shown.values())

    def were_together(self, seat: str, other: str) -> bool:
        return (seat, other) in self._together or other in self._entered

    def enter(self, seat: str, setting: Setting) -> None:
        """A person gives a seat's hands."""
        self._records.setdefault(seat, SeatRecord(self._rules)).enter(setting)
        self._kept.add(seat)
        self._entered.add(seat)
        self._left_over.pop(seat, None)

    def recall(self, seat: str, seen_with: Iterable[str]) -> SeatRecord:
        """A blank record for a seat that was shown before a restart."""
        self._kept.add(seat)
        self._together |= {(seat, other) for other in seen_with}
        self._bank_is_set = True
        return self._records.setdefault(seat, SeatRecord(self._rules))

    def bookmark(self, seat: str) -> Callable[[], None]:
        """A way back to the seat's record as it is now."""
        record, was_entered = copy(self._records.get(seat)), seat in self._entered

        def restore() -> None:
            if not was_entered:
                self._entered.discard(seat)
            if record:
                self._records[seat] = record
            else:
                self._records.pop(seat, None)
                self._kept.discard(seat)

        return restore

    def forget_glimpses(self, seats: Seats) -> None:
        for seat, record in list(self._records.items()):
            if seats[seat].only_backs and record.was_only_glimpsed:
                self._kept.discard(seat)
            if seat not in self._kept and self._is_no_hand(seat, seats):
                del self._records[seat]

    def record(self, seats: Seats, banker: str, house: str | None) -> None:
        """Where the bank shows first, it and the house set their tiles in the open."""
        for seat, now in seats.items():
            if seat in self._left_over and self._is_still_there(self._left_over[seat], now):
                continue
            self._left_over.pop(seat, None)
            if seat in self._records or (now.shows_a_hand and not self._is_no_hand(seat, seats)):
                may_set = seat in (banker, house) and self._rules.showing == "banker_first"
                record = self._records.setdefault(seat, SeatRecord(self._rules))
                record.observe(now, may_set=may_set and not self._bank_is_set)
        in_sight = [seat for seat, each in self._records.items() if each.is_in_sight(seats[seat])]
        self._together |= {(seat, other) for seat in in_sight for other in in_sight}
        self._keep(seats, banker)
        self._note_moves(seats)

    def _is_no_hand(self, seat: str, seats: Seats) -> bool:
        """A hand that was only looked at, a heap, or tiles swept here from another seat."""
        now = seats[seat]
        if now.is_empty or now.only_backs or (not now.face_up and now.quiet_s >= ALTERED_S):
            return True
        if len(now.tiles) >= self._rules.tiles_each + _SPREAD_TILES:
            return True
        if now.was_dealt or not now.faces:
            return False
        gone = (s for s in self._kept if not self._records[s].is_in_sight(seats[s]))
        return now.faces <= sum((self._records[s].faces for s in gone), Counter())

    def _keep(self, seats: Seats, banker: str) -> None:
        shown = self.shown
        bank = shown.get(banker)
        players = {seat for seat in shown if seat != banker}
        if bank and bank.has_group:
            turned = (s for s, r in self._records.items() if r.face_up_s >= _TURNED_OVER_S)
            players |= {seat for seat in turned if seats[seat].was_dealt} - {banker}
        if bank and (players := {seat for seat in players if seats[seat].shows_a_hand}):
            self._kept |= players | {banker}
            opened = (self._records[s].setting or self._records[s].is_overdue for s in players)
            self._bank_is_set |= bool(bank.setting) and any(opened)
        # Where the banker's tiles are never seen, the others' still make a round.
        whole = {seat for seat, record in shown.items() if record.has_lasted and record.setting}
        if len(whole) >= 2:
            self._kept |= whole

    def _note_moves(self, seats: Seats) -> None:
        for seat in self._kept:
            record, now = self._records[seat], seats[seat]
            readable = all(tile.sure for tile in now.tiles) and not now.covered
            if now.quiet_s < ALTERED_S or not readable or record.ruled:
                continue
            lost = copies(record.first_faces or record.faces) - copies(now.faces)
            if len(now.tiles) < self._rules.tiles_each - 1 or len(lost) > self._rules.hands_each:
                continue
            for face, nth in lost:
                left_s = record.last_seen_s.get((face, nth), now.time_s)
                for other in self._kept - {seat}:
                    held = copies(seats[other].faces) & {(face, 0), (face, 1)}
                    if any(self._records[other].arrived_s.get(each, 0) > left_s for each in held):
                        self.moves[seat, other] = face

    def has_left(self, seats: Seats, banker: str) -> bool:
        shown = self.shown
        if not shown:
            return False
        replaced = sum(record.is_replaced(seats[seat]) for seat, record in shown.items())
        if 2 * replaced > len(shown):
            return True
        if banker in shown and shown[banker].is_in_sight(seats[banker]):
            return False
        dealt_over = sum(seats[seat].only_backs for seat in shown)
        return 2 * (replaced + dealt_over) > len(shown) or not any(
            self._is_still_there(record, seats[seat]) for seat, record in shown.items()
        )

    def _is_still_there(self, record: SeatRecord, now: SeatState) -> bool:
        hidden = now.covered and now.face_up == len(now.tiles)
        return (hidden or now.shows_a_hand) and not record.is_replaced(now)

    def pass_over(self, left_over: Mapping[str, SeatRecord]) -> None:
        """Hands of the round before that still lie there take no part, until they go."""
        self._left_over = dict(left_over)
        for seat in left_over:
            self._records.pop(seat, None)
            self._kept.discard(seat)

    def still_there(self, seats: Seats) -> set[str]:
        shown = self.shown
        return {seat for seat, record in shown.items() if self._is_still_there(record, seats[seat])}
