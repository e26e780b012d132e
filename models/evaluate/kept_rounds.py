"""Replaying the rounds that a dataset keeps as tests."""

from dataclasses import dataclass, field
from pathlib import Path

from paigow.rules.hands import setting_to_json
from paigow.table.rounds.kept_round import CLIP, KEPT_FOLDER, RECORD, KeptRound, load_kept_round
from paigow.table.rounds.reports import RoundReport
from paigow.table.session.playback import Play, finished_rounds
from paigow.table.session.session import Session
from paigow.vision.detect.reader import Reader
from paigow.vision.scene.analyzer import FrameAnalyzer
from paigow.vision.sources.frames import video_frames


@dataclass(slots=True)
class KeptRoundsScore:
    results: dict[str, tuple[str, list[str]]] = field(default_factory=dict)  # and what differs

    def count(self, result: str) -> int:
        return sum(each == result for each, _ in self.results.values())

    def to_json(self) -> object:
        return [
            {"round": name, "result": result, "differences": differences}
            for name, (result, differences) in self.results.items()
        ]

    def describe(self) -> str:
        return "\n".join(
            "; ".join([f"kept round {name}: {result}", *differences])
            for name, (result, differences) in self.results.items()
        )


def replay_kept_rounds(dataset_folder: Path, reader: Reader, play: Play) -> KeptRoundsScore:
    score = KeptRoundsScore()
    for folder in sorted(path.parent for path in dataset_folder.glob(f"{KEPT_FOLDER}/*/{RECORD}")):
        kept, table = load_kept_round(folder)
        session = Session(table)
        session.game.name_banker(kept.banker, 1, None)
        steps = play(session, FrameAnalyzer.for_table(reader, table), video_frames(folder / CLIP))
        score.results[folder.name] = _result(kept, list(finished_rounds(session, steps)))
    return score


def _result(kept: KeptRound, reports: list[RoundReport]) -> tuple[str, list[str]]:
    """`right`, `unsure` or `wrong`. A verdict is right only if every tile behind it is."""
    if len(reports) != 1:
        return "wrong" if reports else "unsure", [f"{len(reports)} rounds were seen"]
    (report,), wrong = reports, []
    for seat in (report.banker, *report.players):
        read = setting_to_json(seat.setting or ())
        if seat.setting and sorted(read) != sorted(kept.hands.get(seat.seat, [])):
            wrong.append(f"{seat.seat} was read as {' / '.join(map(' '.join, read))}")
        elif seat.verdict and seat.outcome != kept.outcomes.get(seat.seat):
            wrong.append(f"{seat.seat} was given a {seat.outcome}")
    judged = {seat.seat for seat in report.players if seat.verdict}
    unsure = [f"{seat} has no verdict" for seat in kept.outcomes if seat not in judged]
    return "wrong" if wrong else "unsure" if unsure else "right", wrong + unsure
