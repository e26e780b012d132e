"""Scoring the pipeline on staged rounds. Every verdict counts, even one taken back later."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from paigow.common.json_types import JsonObject
from paigow.datasets.simulate.staged_rounds import StagedRound
from paigow.datasets.simulate.staged_table import StagedTable
from paigow.models.evaluate.picture_scores import format_share
from paigow.table.layout.table import Seat, Table
from paigow.table.session.session import Session
from paigow.table.verdicts.reports import RoundReport, SeatReport

Dice = tuple[int, ...]

_ROUND_COUNTS = ("rounds", "missed", "doubled", "faults", "faults_alerted", "false_alerts")
_SEAT_RESULTS = ("right", "wrong", "unsure", "unsure_in_faults", "unreported")
_DICE_COUNTS = ("throws", "throws_right", "throws_wrong")
_BET_COUNTS = ("late_bets", "late_bets_caught", "false_late_bets")


@dataclass(slots=True)
class RoundScore:
    """Counts how reports compare with staged rounds, with a note of each failure.

    A verdict is right only if the banker and every tile, in its group, are right.
    """

    counts: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)

    @property
    def rounds(self) -> int:
        return self.counts["rounds"]

    def merge(self, other: "RoundScore") -> None:
        self.counts.update(other.counts)
        self.notes += other.notes

    def add(self, where: str, truth: StagedRound, reports: Sequence[RoundReport]) -> None:
        """Count one staged round. `reports` are every state of every round reported for it."""
        numbers = {report.number for report in reports}
        self.counts.update(rounds=1, faults=int(truth.fault is not None))
        if len(numbers) != 1:
            self._count_failure("doubled" if numbers else "missed", where)
        self._add_alerts(where, truth, reports)
        self._add_seats(where, truth, reports)

    def add_dice_and_bets(
        self, where: str, truth: StagedRound, reports: Sequence[RoundReport], dice: Sequence[Dice]
    ) -> None:
        """Count a round's throw and late bet. `dice` are all the throws that were given as sure."""
        thrown = tuple(sorted(die.top for die in truth.dice))
        self.counts.update(throws=1, late_bets=truth.late_bettor is not None)
        if any(throw != thrown for throw in dice):
            self._count_failure("throws_wrong", where, f"{dice} for {thrown}")
        elif dice:
            self.counts["throws_right"] += 1
        else:
            self.notes.append(f"{where}: the dice were not read")
        alerts = [alert for report in reports for alert in report.alerts]
        alerted_seats = {alert.seats[0] for alert in alerts if alert.kind == "late_bet"}
        if truth.late_bettor in alerted_seats:
            self.counts["late_bets_caught"] += 1
        elif truth.late_bettor:
            self.notes.append(f"{where}: no alert for a late bet at {truth.late_bettor}")
        for seat in alerted_seats - {truth.late_bettor}:
            self._count_failure("false_late_bets", where, seat)

    def to_json(self) -> JsonObject:
        keys = (*_ROUND_COUNTS, "seats", *_SEAT_RESULTS, *_DICE_COUNTS, *_BET_COUNTS)
        counts = {key: self.counts[key] for key in keys}
        return {**counts, "notes": self.notes}

    def describe(self) -> str:
        counts = self.counts
        lines = [
            *self.notes,
            f"{counts['rounds']} rounds: {counts['missed']} missed, {counts['doubled']} doubled",
            f"{counts['faults_alerted']} of {counts['faults']} staged faults alerted,"
            f" and {counts['false_alerts']} false alerts",
        ]
        for key in _SEAT_RESULTS:
            title = key.replace("_", " ")
            lines.append(f"{title:18}{format_share(counts[key], counts['seats'])} seats")
        if counts["throws"]:
            throws = format_share(counts["throws_right"], counts["throws"])
            late_bets = format_share(counts["late_bets_caught"], counts["late_bets"])
            lines += [
                f"dice read right: {throws} throws, and {counts['throws_wrong']} sure and wrong",
                f"late bets caught: {late_bets}, and {counts['false_late_bets']} false alerts",
            ]
        return "\n".join(lines)

    def _add_alerts(self, where: str, truth: StagedRound, reports: Sequence[RoundReport]) -> None:
        kinds = {alert.kind for report in reports for alert in report.alerts} - {"late_bet"}
        if truth.fault in kinds:
            self.counts["faults_alerted"] += 1
        elif truth.fault:
            self.notes.append(f"{where}: no alert for {truth.fault}")
        elif kinds:
            self._count_failure("false_alerts", where, ", ".join(kinds))

    def _add_seats(self, where: str, truth: StagedRound, reports: Sequence[RoundReport]) -> None:
        ever_wrong = {
            player.seat
            for report in reports
            for player in report.players
            if _is_wrong(truth, report.banker, player)
        }
        final = {player.seat: player for player in reports[-1].players} if reports else {}
        expected = [seat for seat in truth.settings if seat != truth.banker]
        self.counts["seats"] += len(expected)
        for seat in dict.fromkeys([*expected, *final, *ever_wrong]):
            if seat in ever_wrong:
                self._count_failure("wrong", where, seat)
            elif seat not in final:
                self._count_failure("unreported", where, seat)
            elif final[seat].verdict:
                self.counts["right"] += 1
            elif truth.fault:
                self.counts.update(["unsure", "unsure_in_faults"])
            else:
                self._count_failure("unsure", where, seat, str(final[seat].reason))

    def _count_failure(self, kind: str, *details: str) -> None:
        self.counts[kind] += 1
        self.notes.append(f"{kind}: {', '.join(details)}")


def _is_wrong(truth: StagedRound, banker: SeatReport, player: SeatReport) -> bool:
    """Say whether a verdict, or an early comparison, rests on a wrong banker or a wrong group."""
    if not (player.verdict or player.early):
        return False
    for seat in (banker, player):
        groups = seat.setting or (seat.first,)
        true_groups = truth.settings.get(seat.seat, ())
        if groups != true_groups[: len(groups)]:
            return True
    return banker.seat != truth.banker


def make_table_layout(staged: StagedTable) -> Table:
    """Return what a table file for this staged table would hold. Its first seat banks."""
    seats = tuple(Seat(name, area, staged.spots[name]) for name, area in staged.areas.items())
    return Table(staged.rules, seats[0].name, seats, dice_area=staged.dice_area)


class _ReportHistory:
    """Keeps every state of every reported round, and tells which staged round each belongs to.

    A reported round belongs to the staged one during which it first said anything of a seat.
    """

    def __init__(self) -> None:
        self._states: dict[int, list[RoundReport]] = defaultdict(list)  # by reported number
        self._staged_indexes: dict[int, int] = {}  # by reported number

    def record(self, report: RoundReport | None, staged_index: int) -> None:
        if not report:
            return
        states = self._states[report.number]
        if states and states[-1] == report:
            return
        states.append(report)
        if any(player.outcome != "pending" or player.early for player in report.players):
            self._staged_indexes.setdefault(report.number, staged_index)

    def reports_for(self, staged_index: int) -> list[RoundReport]:
        reports = []
        for number, states in self._states.items():
            if self._staged_indexes.get(number) == staged_index:
                reports += states
        return reports

    def empty_rounds(self) -> set[int]:
        """Return the numbers of the reported rounds that never said anything of a seat."""
        return self._states.keys() - self._staged_indexes.keys()


def score_play(
    staged: StagedTable,
    rounds: Sequence[StagedRound],
    session: Session,
    steps: Iterable[object],
    *,
    filmed: bool = False,
) -> RoundScore:
    """Score a session against the staged rounds, while `steps` plays them into it.

    Dice and late bets are scored only if the play was `filmed`.
    """
    starts_s = [truth.start_s for truth in rounds]
    history = _ReportHistory()
    throws: dict[int, list[Dice]] = defaultdict(list)  # by staged round
    previous_dice: Dice = ()
    for _ in steps:
        index = bisect_right(starts_s, session.time_s) - 1
        current = session.state.play.current
        dice = current.dice_and_bets.dice
        if dice and dice != previous_dice and not current.is_on_table:
            throws[index].append(dice)
        previous_dice = dice
        history.record(session.state.report, index)
    session.end()
    history.record(session.state.report, len(rounds) - 1)

    score = RoundScore()
    for index, truth in enumerate(rounds):
        reports = history.reports_for(index)
        where = f"seed {staged.seed} round {index + 1}"
        score.add(where, truth, reports)
        if filmed:
            score.add_dice_and_bets(where, truth, reports, throws[index])
    for number in history.empty_rounds():
        score.counts["doubled"] += 1
        score.notes.append(f"doubled: seed {staged.seed}, an empty round {number}")
    return score
