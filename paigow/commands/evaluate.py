"""`paigow evaluate`."""

from pathlib import Path

from PIL.Image import Image

from paigow.commands.output import BAD_INPUT, DONE, complain, show
from paigow.commands.progress import progress_bar
from paigow.datasets.labels import load_labels
from paigow.datasets.play.sprites import photographed_sprites
from paigow.models.contact_sheet import MOST_CELLS, contact_sheet, miss_cell
from paigow.models.film_trials import Trial
from paigow.models.picture_scores import PictureScore
from paigow.models.round_scores import RoundScore
from paigow.rules import InputError
from paigow.vision.images import check_saveable, load_image, save_image
from paigow.vision.reader import Reader


def run_on_pictures(folder: Path, sheet: Path, models: Path, as_json: bool) -> int:
    pictures = load_labels(folder)
    check_saveable(sheet)
    if sheet.resolve() in {(folder / picture.image).resolve() for picture in pictures}:
        raise InputError(f"--sheet would overwrite {sheet}, which is being read")
    reader, score, status = Reader(models), PictureScore(), DONE
    cells: list[Image] = []
    with progress_bar(transient=True) as progress:
        for picture in progress.track(pictures, description="reading"):
            try:
                image_rgb = load_image(folder / picture.image)
            except InputError as error:
                complain(error)
                status = BAD_INPUT
                continue
            misses = score.add(picture, reader.read(image_rgb))[: MOST_CELLS - len(cells)]
            cells += [miss_cell(image_rgb, picture.image, miss) for miss in misses]
    show(score, as_json)
    save_image(sheet, contact_sheet(cells))
    if not as_json:
        print(f"contact sheet of {len(cells)} misses: {sheet}")
    return status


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
