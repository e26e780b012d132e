"""Scoring the whole chain on filmed rounds."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from itertools import zip_longest

from paigow.datasets.render.film import SEATS, Film, FilmedRound
from paigow.models.picture_scores import share
from paigow.rules import ruleset
from paigow.table.layout import Seat, Table
from paigow.table.reports import RoundReport
from paigow.table.rounds import finished_rounds
from paigow.vision.reader import Reader
from paigow.vision.watcher import Watcher

ROUNDS_PER_FILM = 4  # so that the bank passes in each
_FRAMES_PER_S = 3


@dataclass(slots=True)
class RoundScore:
    """A verdict is right only if the banker and all eight tiles, in their groups, are right."""

    rounds: int = 0
    seats: int = 0
    right: int = 0
    wrong: int = 0
    unsure: int = 0
    unreported: int = 0
    notes: list[str] = field(default_factory=list)

    def add(self, where: str, truth: FilmedRound | None, report: RoundReport | None) -> None:
        reported = {player.seat: player for player in report.players} if report else {}
        expected = [seat for seat in SEATS if seat != truth.banker] if truth else []
        self.rounds += truth is not None
        self.seats += len(expected)
        for seat in dict.fromkeys([*expected, *reported]):
            player = reported.get(seat)
            if report is None or player is None:
                self.unreported += 1
                self.notes.append(f"{where}, {seat}: not reported")
            elif player.verdict is None:
                self.unsure += 1
                self.notes.append(f"{where}, {seat}: unsure: {player.reason}")
            elif truth and (report.banker.seat, report.banker.setting, player.setting) == (
                truth.banker,
                truth.settings[truth.banker],
                truth.settings[seat],
            ):
                self.right += 1
            else:
                self.wrong += 1
                self.notes.append(f"{where}, {seat}: wrong")

    def to_json(self) -> dict[str, object]:
        return asdict(self)

    def describe(self) -> str:
        counts = {
            "right verdicts": self.right,
            "wrong verdicts": self.wrong,
            "unsure": self.unsure,
            "not reported": self.unreported,
        }
        lines = (f"{name:16}{share(count, self.seats)} seats" for name, count in counts.items())
        return "\n".join([*self.notes, f"{self.rounds} rendered rounds", *lines])


def table_of(film: Film) -> Table:
    seats = tuple(Seat(name, area) for name, area in film.areas.items())
    return Table(ruleset("traditional"), film.round(0).banker, seats)


def score_films(reader: Reader, rounds: int, first_seed: int, score: RoundScore) -> Iterator[int]:
    """Adds to `score` film by film, yielding how many rounds each held."""
    for seed, done in enumerate(range(0, rounds, ROUNDS_PER_FILM), start=first_seed):
        film, watcher = Film(seed), Watcher(reader)
        indexes = range(min(ROUNDS_PER_FILM, rounds - done))
        frames = (frame for index in indexes for frame in film.frames(index, _FRAMES_PER_S))
        reports = finished_rounds(table_of(film), map(watcher.look, frames))
        for number, (truth, report) in enumerate(zip_longest(map(film.round, indexes), reports), 1):
            score.add(f"seed {seed}, round {number}", truth, report)
        yield len(indexes)
