"""`paigow evaluate`."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from PIL.Image import Image

from paigow.commands.output import BAD_INPUT, CHECK_FAILED, DONE, complain, show
from paigow.commands.progress import progress_bar
from paigow.datasets.labels import load_labels
from paigow.datasets.own.store import Dataset, is_dataset
from paigow.datasets.play.sprites import photographed_sprites
from paigow.models.comparison import held_back
from paigow.models.conditions import Shot
from paigow.models.contact_sheet import MOST_CELLS, contact_sheet, miss_cell
from paigow.models.film_trials import Trial
from paigow.models.kept_rounds import KeptScore, replay_kept_rounds
from paigow.models.picture_scores import PictureScore
from paigow.models.round_scores import RoundScore
from paigow.rules import InputError
from paigow.vision.images import check_saveable, load_image, save_image
from paigow.vision.reader import Reader


@dataclass(frozen=True, slots=True)
class _Scores:
    pictures: PictureScore
    rounds: KeptScore

    def to_json(self) -> object:
        kept = {"kept_rounds": self.rounds.to_json()} if self.rounds.results else {}
        return {**self.pictures.to_json(), **kept}

    def describe(self) -> str:
        return f"{self.pictures.describe()}\n{self.rounds.describe()}".strip()


def run_on_pictures(folder: Path, sheet: Path, models: Path, as_json: bool) -> int:
    check_saveable(sheet)
    faults: list[InputError] = []
    shots = held_back(Dataset(folder)) if is_dataset(folder) else _listed(folder, sheet, faults)
    reader, score = Reader(models), PictureScore()
    cells: list[Image] = []
    with progress_bar(transient=True) as progress:
        for shot in progress.track(shots, description="reading"):
            misses = score.add(shot.labels, reader.read(shot.image_rgb))[: MOST_CELLS - len(cells)]
            cells += [miss_cell(shot.image_rgb, shot.labels.image, miss) for miss in misses]
    rounds = replay_kept_rounds(folder, reader)
    if not (score.pictures or rounds.results or faults):
        raise InputError(f"{folder}: it has no confirmed picture held back, and no kept round")
    for fault in faults:
        complain(fault)
    show(_Scores(score, rounds), as_json)
    save_image(sheet, contact_sheet(cells))
    if not as_json:
        print(f"contact sheet of {len(cells)} misses: {sheet}")
    has_failed = rounds.count("right") < len(rounds.results)
    return BAD_INPUT if faults else CHECK_FAILED if has_failed else DONE


def _listed(folder: Path, sheet: Path, faults: list[InputError]) -> Iterator[Shot]:
    pictures = load_labels(folder)
    if sheet.resolve() in {(folder / picture.image).resolve() for picture in pictures}:
        raise InputError(f"--sheet would overwrite {sheet}, which is being read")
    for picture in pictures:
        try:
            yield Shot(load_image(folder / picture.image), picture)
        except InputError as error:
            faults.append(error)


def run_on_rounds(
    rounds: int, first_seed: int, models: Path | None, crops: Path | None, as_json: bool
) -> None:
    trial, score = Trial(models, photographed_sprites(crops) if crops else None), RoundScore()
    with progress_bar(transient=True) as progress:
        task = progress.add_task("playing", total=rounds)
        for table_score in trial.scores(rounds, first_seed):
            score.merge(table_score)
            progress.update(task, completed=score.counts["rounds"])
    show(score, as_json)
