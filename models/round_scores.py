"""Scoring the whole chain on staged rounds. Every verdict counts, even one taken back later."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from paigow.datasets.play.room import Room
from paigow.datasets.play.script import StagedRound
from paigow.models.picture_scores import share
from paigow.table.layout import Seat, Table
from paigow.table.reports import RoundReport, SeatReport
from paigow.table.rounds import Game
from paigow.vision.sighting import View

_OF_ROUNDS = ("rounds", "missed", "doubled", "faults", "faults_alerted", "false_alerts")
_OF_SEATS = ("seats", "right", "wrong", "unsure", "unsure_in_faults", "unreported")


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
        kinds = {alert.kind for report in reports for alert in report.alerts}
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

    def _note(self, kind: str, *details: str) -> None:
        self.counts[kind] += 1
        self.notes.append(f"{kind}: {', '.join(details)}")

    def to_json(self) -> dict[str, object]:
        return {key: self.counts[key] for key in _OF_ROUNDS + _OF_SEATS} | {"notes": self.notes}

    def describe(self) -> str:
        counts = self.counts
        return "\n".join(
            [
                *self.notes,
                f"{counts['rounds']} rounds: {counts['missed']} missed,"
                f" {counts['doubled']} doubled",
                f"{counts['faults_alerted']} of {counts['faults']} staged faults alerted,"
                f" and {counts['false_alerts']} false alerts",
                *(
                    f"{key.replace('_', ' '):18}{share(counts[key], counts['seats'])} seats"
                    for key in _OF_SEATS[1:]
                ),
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


def table_of(room: Room) -> Table:
    seats = tuple(Seat(name, area) for name, area in room.areas.items())
    return Table(room.rules, seats[0].name, seats)


def score_views(room: Room, rounds: Sequence[StagedRound], views: Iterable[View]) -> RoundScore:
    """A reported round belongs to the staged one during which it first said anything of a seat."""
    game, starts_s = Game(table_of(room)), [staged.start_s for staged in rounds]
    states: dict[int, list[RoundReport]] = defaultdict(list)
    belongs: dict[int, int] = {}

    def note(time_s: float) -> None:
        report = game.report
        if report and states[report.number][-1:] != [report]:
            states[report.number].append(report)
            if any(player.outcome != "pending" or player.early for player in report.players):
                belongs.setdefault(report.number, bisect_right(starts_s, time_s) - 1)

    for view in views:
        game.step(view)
        note(view.time_s)
    game.end()
    note(starts_s[-1])
    score = RoundScore()
    for index, truth in enumerate(rounds):
        reports = [r for number in states if belongs.get(number) == index for r in states[number]]
        score.add(f"seed {room.seed} round {index + 1}", truth, reports)
    for number in states.keys() - belongs.keys():
        score.counts["doubled"] += 1
        score.notes.append(f"doubled: seed {room.seed}, an empty round {number}")
    return score
