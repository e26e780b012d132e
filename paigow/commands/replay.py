"""`paigow replay`."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from paigow.commands.output import print_error, print_result
from paigow.common.files import is_folder
from paigow.runtime.replay import replay_rounds
from paigow.runtime.stills import read_still
from paigow.table.layout.table import Table, load_table
from paigow.table.rounds.reports import RoundReport, judge_picture
from paigow.vision.detect.reader import Reader
from paigow.vision.scene.analyzer import FrameAnalyzer
from paigow.vision.sources.folder import frames_from_stills, load_folder_pictures
from paigow.vision.sources.frames import Frame, load_still_frame, prefetch_video_frames

if TYPE_CHECKING:
    from paigow.evidence.log.postgres import PostgresUrl


@dataclass(frozen=True, slots=True)
class _Stored:
    """A replay counts from 1, whatever the store held before."""

    report: RoundReport
    stored_as: int

    def to_json(self) -> object:
        return self.report.to_json() | {"stored_as": str(self.stored_as)}

    def describe(self) -> str:
        return f"{self.report.describe()}\nstored as round {self.stored_as}"


def run(
    source: Path,
    table_file: Path,
    store: Path | None,
    database: "PostgresUrl | None",
    models: Path,
    as_json: bool,
) -> None:
    table, picture = load_table(table_file), None if is_folder(source) else load_still_frame(source)
    reader = Reader(models, None if picture else 1)  # a video's decoder takes the other core
    frames = (
        frames_from_stills(load_folder_pictures(source))
        if is_folder(source)
        else prefetch_video_frames(source)
    )
    results: Iterable[RoundReport | _Stored]
    if store:
        results = _stored(store, database, models, table, reader, picture or frames)
    elif picture:
        results = [_judged(table, reader, picture)]
    else:
        results = replay_rounds(table, FrameAnalyzer.for_table(reader, table), frames)
    result = None
    for result in results:
        print_result(result, as_json)
    if result is None:
        print_error(f"{source}: no round was shown at this table's seats")


def _judged(table: Table, reader: Reader, picture: Frame) -> RoundReport:
    return judge_picture(table, read_still(reader, picture), picture.size_wh)


def _stored(
    folder: Path,
    database: "PostgresUrl | None",
    models: Path,
    table: Table,
    reader: Reader,
    seen: Frame | Iterable[Frame],
) -> Iterator[_Stored]:
    from paigow.evidence.log.store import Store
    from paigow.evidence.rounds.contexts import hash_models
    from paigow.evidence.rounds.ledgers import last_round_and_evening
    from paigow.evidence.rounds.recorder import Recorder
    from paigow.runtime.stored_replay import store_picture, store_rounds

    with closing(Store(folder, database)) as store:
        recorder, (earlier, _) = (
            Recorder(store, hash_models(models), live=False),
            last_round_and_evening(store),
        )
        reports: Iterable[RoundReport]
        if isinstance(seen, Frame):
            reports = [store_picture(recorder, table, seen, _judged(table, reader, seen))]
        else:
            reports = store_rounds(recorder, table, FrameAnalyzer.for_table(reader, table), seen)
        for report in reports:
            yield _Stored(replace(report, number=report.number - earlier), report.number)
