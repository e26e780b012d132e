"""Scoring the whole chain on staged rounds. Every verdict counts, even one taken back later."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from paigow.datasets.simulate.staged_rounds import StagedRound
from paigow.datasets.simulate.staged_table import StagedTable
from paigow.models.evaluate.picture_scores import format_share
from paigow.table.layout.table import Seat, Table
from paigow.table.rounds.reports import RoundReport, SeatReport
from paigow.table.session.session import Session
from paigow.vision.sighting import View

Dice = tuple[int, ...]

_OF_ROUNDS = ("rounds", "missed", "doubled", "faults", "faults_alerted", "false_alerts")
_OF_SEATS = ("seats", "right", "wrong", "unsure", "unsure_in_faults", "unreported")
_OF_SIDELINES = (
    "throws",
    "throws_right",
    "throws_wrong",
    "late_bets",
    "late_bets_caught",
    "false_late_bets",
)


@dataclass(slots=True)
class RoundScore:
    """A verdict is right only if the banker and every tile, in its group, are right."""

    counts: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)

    def merge(self, other: "RoundScore") -> None:
        self.counts.update(other.counts)
        self.notes += other.notes

    def add(self, where: str, truth: StagedRound, reports: Sequence[RoundReport]) -> None:
        """`reports` are every state of every round that was reported for this one."""
        numbers = {report.number for report in reports}
        self.counts.update(rounds=1, faults=truth.fault is not None)
        if len(numbers) != 1:
            self._note("doubled" if numbers else "missed", where)
        kinds = {alert.kind for report in reports for alert in report.alerts} - {"late_bet"}
        if truth.fault in kinds:
            self.counts["faults_alerted"] += 1
        elif truth.fault:
            self.notes.append(f"{where}: no alert for {truth.fault}")
        elif kinds:
            self._note("false_alerts", where, *kinds)
        wrong = {p.seat for r in reports for p in r.players if _is_wrong(truth, r.banker, p)}
        final = {player.seat: player for player in reports[-1].players} if reports else {}
        expected = [seat for seat in truth.settings if seat != truth.banker]
        self.counts["seats"] += len(expected)
        for seat in dict.fromkeys([*expected, *final, *wrong]):
            if seat in wrong:
                self._note("wrong", where, seat)
            elif seat not in final:
                self._note("unreported", where, seat)
            elif final[seat].verdict:
                self.counts["right"] += 1
            elif truth.fault:
                self.counts.update(["unsure", "unsure_in_faults"])
            else:
                self._note("unsure", where, seat, final[seat].reason)

    def add_dice_and_bets(
        self, where: str, truth: StagedRound, reports: Sequence[RoundReport], dice: Sequence[Dice]
    ) -> None:
        """`dice` are all the throws that were given as sure during the round."""
        thrown = tuple(sorted(die.top for die in truth.dice))
        self.counts.update(throws=1, late_bets=truth.late_bettor is not None)
        if any(each != thrown for each in dice):
            self._note("throws_wrong", where, f"{dice} for {thrown}")
        elif dice:
            self.counts["throws_right"] += 1
        else:
            self.notes.append(f"{where}: the dice were not read")
        alerts = (alert for report in reports for alert in report.alerts)
        alerted = {alert.seats[0] for alert in alerts if alert.kind == "late_bet"}
        if truth.late_bettor in alerted:
            self.counts["late_bets_caught"] += 1
        elif truth.late_bettor:
            self.notes.append(f"{where}: no alert for a late bet at {truth.late_bettor}")
        for seat in alerted - {truth.late_bettor}:
            self._note("false_late_bets", where, seat)

    def _note(self, kind: str, *details: str) -> None:
        self.counts[kind] += 1
        self.notes.append(f"{kind}: {', '.join(details)}")

    def to_json(self) -> dict[str, object]:
        keys = _OF_ROUNDS + _OF_SEATS + _OF_SIDELINES
        return {key: self.counts[key] for key in keys} | {"notes": self.notes}

    def describe(self) -> str:
        counts = self.counts
        sidelines = [
            f"dice read right: {format_share(counts['throws_right'], counts['throws'])} throws,"
            f" and {counts['throws_wrong']} sure and wrong",
            f"late bets caught: {format_share(counts['late_bets_caught'], counts['late_bets'])},"
            f" and {counts['false_late_bets']} false alerts",
        ]
        return "\n".join(
            [
                *self.notes,
                f"{counts['rounds']} rounds: {counts['missed']} missed,"
                f" {counts['doubled']} doubled",
                f"{counts['faults_alerted']} of {counts['faults']} staged faults alerted,"
                f" and {counts['false_alerts']} false alerts",
                *(
                    f"{key.replace('_', ' '):18}{format_share(counts[key], counts['seats'])} seats"
                    for key in _OF_SEATS[1:]
                ),
                *(sidelines if counts["throws"] else ()),
            ]
        )


def _is_wrong(truth: StagedRound, banker: SeatReport, player: SeatReport) -> bool:
    if not (player.verdict or player.early):
        return False
    for seat in (banker, player):
        groups = seat.setting or (seat.reading.first,)
        if groups != truth.settings.get(seat.seat, ())[: len(groups)]:
            return True
    return banker.seat != truth.banker


def make_table_layout(room: StagedTable) -> Table:
    seats = tuple(Seat(name, area, room.spots[name]) for name, area in room.areas.items())
    return Table(room.rules, seats[0].name, seats, dice_area=room.dice_area)


def score_play(
    room: StagedTable,
    rounds: Sequence[StagedRound],
    session: Session,
    steps: Iterable[View],
    *,
    filmed: bool = False,
) -> RoundScore:
    """Score a session against the staged rounds, while `steps` plays them into it.

    A reported round belongs to the staged one during which it first said anything of a seat.
    """
    game, starts_s = session.game, [staged.start_s for staged in rounds]
    states: dict[int, list[RoundReport]] = defaultdict(list)
    belongs: dict[int, int] = {}
    throws: dict[int, list[Dice]] = defaultdict(list)

    def note(time_s: float) -> None:
        report = game.report
        if report and states[report.number][-1:] != [report]:
            states[report.number].append(report)
            if any(player.outcome != "pending" or player.early for player in report.players):
                belongs.setdefault(report.number, bisect_right(starts_s, time_s) - 1)

    before: Dice = ()
    for view in steps:
        if game.dice_and_bets.dice not in (before, ()) and not game.round_is_on_table:
            throws[bisect_right(starts_s, view.time_s) - 1].append(game.dice_and_bets.dice)
        note(view.time_s)
        before = game.dice_and_bets.dice
    game.end()
    note(starts_s[-1])
    score = RoundScore()
    for index, truth in enumerate(rounds):
        reports = [r for number in states if belongs.get(number) == index for r in states[number]]
        where = f"seed {room.seed} round {index + 1}"
        score.add(where, truth, reports)
        if filmed:
            score.add_dice_and_bets(where, truth, reports, throws[index])
    for number in states.keys() - belongs.keys():
        score.counts["doubled"] += 1
        score.notes.append(f"doubled: seed {room.seed}, an empty round {number}")
    return score
