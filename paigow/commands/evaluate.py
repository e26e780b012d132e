"""`paigow evaluate`."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from PIL.Image import Image

from paigow.commands.output import BAD_INPUT, CHECK_FAILED, DONE, print_error, print_result
from paigow.commands.progress import progress_bar
from paigow.common.errors import InputError
from paigow.datasets.simulate.sprites import load_photographed_sprites
from paigow.datasets.store.dataset import Dataset, is_dataset
from paigow.datasets.store.labels_jsonl import load_labels
from paigow.models.evaluate.comparison import load_validation_images
from paigow.models.evaluate.conditions import LabelledImage
from paigow.models.evaluate.contact_sheet import MAX_CELLS, draw_contact_sheet, draw_miss_cell
from paigow.models.evaluate.kept_rounds import KeptRoundsScore, replay_kept_rounds
from paigow.models.evaluate.picture_scores import PictureScore
from paigow.models.evaluate.picture_trials import (
    ScoreTable,
    apply_conditions,
    render_style_samples,
    run_sweeps,
)
from paigow.models.evaluate.round_scores import RoundScore
from paigow.models.evaluate.round_trials import RoundTrial
from paigow.runtime.replay import play
from paigow.vision.detect.reader import Reader
from paigow.vision.sources.images import check_saveable, load_image, save_image


@dataclass(frozen=True, slots=True)
class _Report:
    pictures: PictureScore | ScoreTable
    rounds: KeptRoundsScore

    def to_json(self) -> object:
        kept = {"kept_rounds": self.rounds.to_json()} if self.rounds.results else {}
        return {**self.pictures.to_json(), **kept}

    def describe(self) -> str:
        return f"{self.pictures.describe()}\n{self.rounds.describe()}".strip()


def run_on_pictures(
    folder: Path, sheet: Path, plots: Path | None, worsened: bool, models: Path, as_json: bool
) -> int:
    faults: list[InputError] = []
    outputs = [sheet, *([plots] if plots else [])]

    def shots() -> Iterator[LabelledImage]:
        faults.clear()
        return (
            load_validation_images(Dataset(folder))
            if is_dataset(folder)
            else _listed(folder, outputs, faults)
        )

    for path in outputs:
        check_saveable(path)
    reader = Reader(models)
    scores, cells = _scored(
        reader, apply_conditions(shots()) if worsened else (("", s) for s in shots())
    )
    rounds = replay_kept_rounds(folder, reader, play)
    if not (scores.rows or rounds.results or faults):
        raise InputError(f"{folder}: it has no confirmed picture held back, and no kept round")
    for fault in faults:
        print_error(fault)
    print_result(
        _Report(scores if worsened else scores.rows.get("", PictureScore()), rounds), as_json
    )
    _save_sheet(sheet, cells, as_json)
    if plots:
        from paigow.models.evaluate.plots import plot_sweeps

        with progress_bar(transient=True) as progress:
            plot_sweeps(run_sweeps(reader, progress.track(shots(), description="worsening")), plots)
    has_failed = rounds.count("right") < len(rounds.results)
    return BAD_INPUT if faults else CHECK_FAILED if has_failed else DONE


def run_on_styles(count: int, sheet: Path, models: Path, as_json: bool) -> None:
    check_saveable(sheet)
    scores, cells = _scored(Reader(models), render_style_samples(count))
    print_result(scores, as_json)
    _save_sheet(sheet, cells, as_json)


def _scored(
    reader: Reader, shots: Iterable[tuple[str, LabelledImage]]
) -> tuple[ScoreTable, list[Image]]:
    scores, sure, others = ScoreTable(), list[Image](), list[Image]()
    with progress_bar(transient=True) as progress:
        for row, shot in progress.track(shots, description="reading"):
            for miss in scores.add(row, reader, shot):
                cells = sure if miss.reading and miss.reading.sure else others
                if len(cells) < MAX_CELLS:
                    cells.append(draw_miss_cell(shot.image_rgb, shot.labels.image or row, miss))
    return scores, [*sure, *others][:MAX_CELLS]


def _save_sheet(sheet: Path, cells: list[Image], as_json: bool) -> None:
    save_image(sheet, draw_contact_sheet(cells))
    if not as_json:
        print(f"contact sheet of {len(cells)} misses: {sheet}")


def _listed(folder: Path, outputs: list[Path], faults: list[InputError]) -> Iterator[LabelledImage]:
    pictures = load_labels(folder)
    read = {(folder / picture.image).resolve() for picture in pictures}
    if clashes := [path for path in outputs if path.resolve() in read]:
        raise InputError(f"that would overwrite {clashes[0]}, which is being read")
    for picture in pictures:
        try:
            yield LabelledImage(load_image(folder / picture.image), picture)
        except InputError as error:
            faults.append(error)


def run_on_rounds(
    rounds: int, first_seed: int, models: Path | None, crops: Path | None, as_json: bool
) -> None:
    trial, score = (
        RoundTrial(play, models, load_photographed_sprites(crops) if crops else None),
        RoundScore(),
    )
    with progress_bar(transient=True) as progress:
        task = progress.add_task("playing", total=rounds)
        for table_score in trial.score_tables(rounds, first_seed):
            score.merge(table_score)
            progress.update(task, completed=score.counts["rounds"])
    print_result(score, as_json)
