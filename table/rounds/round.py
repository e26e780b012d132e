"""One round's state, and the report that follows from it."""

from dataclasses import dataclass, field, replace

from paigow.rules.hands import Setting, tiles_of
from paigow.rules.strategy.house_way import load_house_way
from paigow.rules.strategy.ways import as_deal
from paigow.table.layout.table import Table
from paigow.table.rounds.alerts import Alert, alerts_of, house_way_alert, late_bet_alert
from paigow.table.rounds.bank import Turn
from paigow.table.rounds.dice_and_bets import DiceAndBets
from paigow.table.rounds.reports import RoundReport, judge_round
from paigow.table.rounds.seat_record import SeatRecord
from paigow.table.rounds.showing import Showing
from paigow.table.tracking.seat_reading import SeatReading

_APART = "never in sight at the same time as the banker's tiles"


@dataclass(slots=True)
class Round:
    number: int
    serial: int  # a round that does not count leaves its number to the next, but not this
    turn: Turn
    showing: Showing
    dice_and_bets: DiceAndBets
    holds: set[Alert]  # on every verdict, until a person lifts them
    seen_s: float
    is_over: bool = False
    lying: set[str] = field(default_factory=set)  # seats that were never cleared after it
    was_emptied: bool = False
    was_dealt_over: bool = False
    is_confirmed: bool = False  # a person has ruled on it, so it was played
    house_hand_stands: bool = False
    earlier_late_bets: tuple[str, ...] = ()  # from before a restart

    @property
    def counts(self) -> bool:
        """Or else the next round takes its number and its banker."""
        grouped = {seat for seat, record in self.showing.shown.items() if record.has_group}
        was_compared = self.turn.banker in grouped and len(grouped) >= 2
        return self.is_confirmed or self.showing.was_played or was_compared

    @property
    def judged(self) -> list[str]:
        """The players whose hands have met the banker's, surely or not."""
        whole = [s for s, each in self.showing.shown.items() if each.setting or each.is_overdue]
        return [s for s in whole if s != self.turn.banker] if self.turn.banker in whole else []

    @property
    def late_bets(self) -> list[str]:
        changed = dict.fromkeys((*self.earlier_late_bets, *self.dice_and_bets.changed_spots))
        return [seat for seat in changed if seat != self.turn.banker and seat in self.showing.shown]

    def report(self, table: Table) -> RoundReport:
        shown = self.showing.shown
        alerts = [*sorted(self.holds, key=str), *alerts_of(table.rules, self.showing, self.turn)]
        readings = {seat: self._reading(seat, record, alerts) for seat, record in shown.items()}
        # These two are about the money, so the verdicts stand.
        alerts += [house_way_alert(*each) for each in self.house_departures(table).items()]
        alerts += map(late_bet_alert, self.late_bets)
        report = judge_round(table, self.turn.banker, readings, is_over=self.is_over)
        return replace(
            report, number=self.number, serial=self.serial, pile=self.turn.pile, alerts=(*alerts,)
        )

    def house_departures(self, table: Table) -> dict[str, Setting]:
        """How the house's hand should have been set, by its seat. A player-banker's is free."""
        if not table.house_seat or self.house_hand_stands or not self.judged:
            return {}
        seat = self.turn.banker if self.turn.co_bank else table.house_seat
        record = self.showing.shown.get(seat)
        if not (record and record.setting) or record.fault:
            return {}
        way = load_house_way(table.rules)[as_deal(tiles_of(record.setting))].way
        ranks = tuple(map(table.rules.rank, record.setting))
        return {} if ranks == way.ranks else {seat: way.setting}

    def _reading(self, seat: str, record: SeatRecord, alerts: list[Alert]) -> SeatReading:
        banker, reading = self.turn.banker, record.reading
        for alert in alerts:
            if (not alert.seats and seat == banker) or (seat in alert.seats and not record.ruled):
                return reading.with_doubt(alert.text)
        if record.fault:
            return reading.with_doubt(record.fault)
        apart = banker in self.showing.shown and not self.showing.were_together(seat, banker)
        waiting = not (self.is_over or record.ruled)
        if apart and reading.setting and not record.ruled:
            # One of the two may belong to another round.
            return replace(reading.with_doubt(_APART), pending=waiting and not record.has_lasted)
        pending = waiting and not reading.setting and not record.is_overdue
        return replace(reading, first=record.first, pending=pending)
