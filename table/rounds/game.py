"""Following play: when a round begins and ends, and who banks it."""

from collections import Counter
from dataclasses import replace
from itertools import count

from paigow.common.errors import InputError
from paigow.common.text import quote_text
from paigow.rules import Tile
from paigow.rules.strategy.house_way import load_house_way
from paigow.table.layout.table import Table
from paigow.table.rounds.alerts import BANKER_DOUBTS, CAMERA_MOVED, MAY_HAVE_MISSED, Alert
from paigow.table.rounds.bank import Turn
from paigow.table.rounds.dice_and_bets import DiceAndBets
from paigow.table.rounds.reports import RoundReport
from paigow.table.rounds.round import Round
from paigow.table.rounds.round_boundary import compare_with_last
from paigow.table.rounds.seat_record import SeatRecord
from paigow.table.rounds.set_check import SetCheckState
from paigow.table.rounds.showing import Seats, Showing
from paigow.table.tracking.seat_state import SeatTracker
from paigow.table.tracking.tracker import Track, Tracker
from paigow.vision.sighting import Throw, View

_CLEARED_S = 0.5  # a round's tiles must be gone this long for it to end
_BUMPED_WIDTHS = 1.0
_UNSEEN_ROUND_S = 15.0  # a round could be played in this long


class Game:
    """Views and a dealer's taps go in. `report` is the latest round, revised until the next."""

    def __init__(self, table: Table, first_number: int = 1) -> None:
        if table.house_seat:
            load_house_way(table.rules)  # now, so that no verdict waits for it
        self.table, self.first_number = table, first_number
        self.tracks: list[Track] = []
        self.holds: set[Alert] = set()  # on rounds still to come
        self.latest: Round | None = None
        self.named: Turn | None = None  # by a dealer, for the next round
        self.seating: dict[str, bool] = {}  # seats that a dealer has said are taken, or are not
        self.set_check, self._dice_and_bets = SetCheckState(), DiceAndBets(table.rules)
        self.is_paused = False
        self.has_shown = False  # tiles of the round being played are face up, or have been
        self._tracker, self._seat_tracker = Tracker(), SeatTracker(table)
        self._coming = Showing(table.rules)
        self._serials = count(1)
        self._now_s = 0.0
        self._was_showing = False  # while paused

    @property
    def round_is_on_table(self) -> bool:
        return self.latest is not None and not self.latest.is_over

    @property
    def dice_and_bets(self) -> DiceAndBets:
        """Of the round on the table, or else of the next. One that did not count hands it on."""
        last = self.latest
        if last and last.is_over and last.counts and last.dice_and_bets is self._dice_and_bets:
            self._dice_and_bets = DiceAndBets(
                self.table.rules, last.seen_s, last.dice_and_bets.last_throw
            )
        return self._dice_and_bets

    @property
    def has_begun(self) -> bool:
        return self.latest is not None or self.dice_and_bets.is_dealt

    @property
    def coming_number(self) -> int:
        last = self.latest
        return last.number + (last.counts or not last.is_over) if last else self.first_number

    @property
    def turn(self) -> Turn:
        """Of the round on the table, or else of the next."""
        last = self.latest
        if last and not last.is_over:
            return last.turn
        if self.named or not last:
            turn = self.named or Turn(self.table.banker)
        elif last.counts:
            shown = last.showing.shown
            read = (each.faces for each in shown.values() if each.setting and not each.fault)
            faces: Counter[Tile] = sum(read, Counter())
            turn = last.turn.following(self.table, frozenset(shown), faces, self.seating)
        else:
            turn = last.turn
        is_vacant = self.seating.get(turn.banker) is False
        return turn.passed(self.table, self.seating) if is_vacant else turn

    @property
    def report(self) -> RoundReport | None:
        return self.latest.report(self.table) if self.latest else None

    def step(self, view: View) -> None:
        if view.trouble == "dark":
            return
        if view.bumped_widths >= _BUMPED_WIDTHS:
            self.hold(CAMERA_MOVED)
        self.tracks, self._now_s = self._tracker.update(view), view.time_s
        seats = self._seat_tracker.update(view, self.tracks)
        if self._is_held(view, seats):
            return
        if self.latest and not self.latest.is_over:
            self._follow(self.latest, seats, view.throw)
        else:
            self._await_round(seats)
        self._follow_dice_and_bets(view, seats)

    def _is_held(self, view: View, seats: Seats) -> bool:
        """By the opening check, or by a pause."""
        last, set_check = self.latest, self.set_check
        in_play = self.dice_and_bets.is_dealt or bool(last and last.is_over and last.counts)
        set_check.step(self.table, view, in_play=in_play)
        if set_check.holds_play:
            self._coming = Showing(self.table.rules)
            if last and last.number == self.first_number and not (set_check.is_asked or in_play):
                # It was the spread being laid out.
                self.latest, self.named, self.has_shown = None, last.turn, False
        if self.is_paused or set_check.is_asked:
            showing = sum(now.shows_a_hand for now in seats.values())
            if self._was_showing and not showing:
                self.doubt_banker()
            self._was_showing = showing >= (1 if self._was_showing else 2)
            self._was_showing &= not set_check.spread_lies
        else:
            self._was_showing = False
        return self.is_paused or set_check.holds_play

    def _follow(self, last: Round, seats: Seats, throw: Throw | None) -> None:
        showing, banker = last.showing, last.turn.banker
        showing.forget_glimpses(seats)
        if last.is_confirmed and not showing.was_seen:
            # Its tiles may all lie face down, and then only the sweep ends it.
            has_left = seats[banker].is_empty and sum(bool(n.tiles) for n in seats.values()) < 2
        else:
            has_left = showing.has_left(seats, banker)
        is_bare = last.counts and not any(now.tiles for now in seats.values())
        if is_bare and throw and throw.sure and throw.number != last.dice_and_bets.last_throw:
            # A deep shadow can pass for an arm over the tiles, but new dice say that they are gone.
            has_left, last.seen_s = True, throw.rested_s - _CLEARED_S
        if not has_left:
            last.seen_s = self._now_s
            showing.record(seats, banker, self.table.house_seat)
        elif self._now_s - last.seen_s >= _CLEARED_S:
            last.is_over, last.lying = True, showing.still_there(seats)

    def _await_round(self, seats: Seats) -> None:
        last, turn = self.latest, self.turn
        if last:
            last.lying &= last.showing.still_there(seats)
            last.was_emptied |= seats[last.turn.banker].is_empty
            backs = sum(now.only_backs for now in seats.values())
            last.was_dealt_over |= last.was_emptied and backs >= 2
        coming = self._coming
        coming.forget_glimpses(seats)
        if coming.has_left(seats, turn.banker):
            coming = self._coming = Showing(self.table.rules)
        coming.record(seats, turn.banker, self.table.house_seat)
        if len(coming.shown) < 2:
            return
        kind = "new"
        if last and last.showing.was_seen:
            kind = compare_with_last(
                self.table.rules, coming, last.showing, dealt_since=last.was_dealt_over
            )
        if last and kind == "same":
            self.latest = replace(
                last,
                seen_s=self._now_s,
                is_over=False,
                lying=set(),
                was_emptied=False,
                was_dealt_over=False,
            )
            self._dice_and_bets, self._coming = last.dice_and_bets, Showing(self.table.rules)
        elif kind == "new":
            self._begin_round()

    def _begin_round(self) -> Round:
        if last := self.latest:
            self._coming.pass_over({seat: last.showing.shown[seat] for seat in last.lying})
        parts = self.turn, self._coming, self.dice_and_bets, set(self.holds), self._now_s
        self.latest = Round(self.coming_number, next(self._serials), *parts)
        self.named, self._coming = None, Showing(self.table.rules)
        return self.latest

    def _follow_dice_and_bets(self, view: View, seats: Seats) -> None:
        last = self.latest
        if last and not last.is_over:
            shown, judged = set(last.showing.shown), last.judged
            self.has_shown = last.counts and last.showing.was_seen
        else:
            shown, judged = self._coming.shown.keys() - (last.lying if last else ()), []
            self.has_shown = False
        self.has_shown |= any(seats[seat].shows_a_hand or seats[seat].covered for seat in shown)
        self.dice_and_bets.step(
            view, seats, has_shown=self.has_shown, judged=judged, banker=self.turn.banker
        )

    def end(self) -> None:
        """For the end of a video: a round that is still open stands as it is."""
        if self.latest:
            self.latest.is_over = True

    def refit(self, table: Table) -> bool:
        """Takes new outlines for the same game. False if it is another game."""
        if not table.is_same_game(self.table):
            return False
        self.table, self._seat_tracker = table, SeatTracker(table)
        # They are cut anew, so no later look at a spot would match an earlier one.
        self.dice_and_bets.at_close, self.dice_and_bets.at_settlement = {}, {}
        self.lift(CAMERA_MOVED)
        return True

    def note_gap(self, seconds: float) -> None:
        """Doubt the banker if the table went unwatched for long, or for an unknown time."""
        if not 0 <= seconds <= _UNSEEN_ROUND_S:
            self.doubt_banker()

    def doubt_banker(self) -> None:
        """Play may have gone on unseen, and the bank have changed hands."""
        if self.table.rules.bank != "house":
            self.holds.add(MAY_HAVE_MISSED)

    def hold(self, alert: Alert) -> None:
        self.holds.add(alert)
        if self.latest and not self.latest.is_over:
            self.latest.holds.add(alert)

    def lift(self, *alerts: Alert) -> None:
        self.holds.difference_update(alerts)
        if self.latest:
            self.latest.holds.difference_update(alerts)

    def name_banker(
        self, seat: str, pile: int, round_number: int | None, *, co_bank: bool = False
    ) -> None:
        """For the latest round, which is then judged again, or with None for the next."""
        if round_number is None:
            self.named = Turn(seat, pile, co_bank=co_bank)
            self.holds.difference_update(BANKER_DOUBTS)
            return
        last = self.round_numbered(round_number)
        keeps_pile = pile == last.turn.pile and not last.turn.was_reshuffled(last.showing.faces)
        kept = last.turn if keeps_pile else Turn(seat, pile)
        last.turn, self.named = replace(kept, banker=seat, co_bank=co_bank), None
        self.lift(*BANKER_DOUBTS)

    def confirm_round(self, round_number: int) -> Round:
        """A person says that this round was played. If it is the next, it begins now."""
        begins = round_number == self.coming_number and not self.round_is_on_table
        played = self._begin_round() if begins else self.round_numbered(round_number)
        played.is_confirmed = True
        return played

    def seat_record(self, round_number: int, seat: str) -> SeatRecord:
        shown = self.round_numbered(round_number).showing.shown
        if seat not in shown:
            raise InputError(f"{quote_text(seat)} has shown nothing in round {round_number}")
        return shown[seat]

    def round_numbered(self, round_number: int) -> Round:
        if self.latest is None or self.latest.number != round_number:
            raise InputError(f"round {round_number} is not the latest, so it cannot be changed")
        return self.latest
