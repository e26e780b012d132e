"""`paigow enrol`, `train --dataset`, `promote` and `rollback`."""

import shlex
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from paigow.commands.output import BAD_INPUT, CHECK_FAILED, DONE, print_error, print_result
from paigow.commands.progress import progress_bar
from paigow.commands.train import missing_extra_error
from paigow.common.errors import InputError, prefix_errors
from paigow.datasets.store.annotations import TRUSTED, Split, TileMark
from paigow.datasets.store.dataset import Dataset, Origin
from paigow.datasets.store.full_set_labels import label_full_set
from paigow.models.evaluate.comparison import (
    OWN,
    Comparison,
    compare_models,
    load_validation_images,
)
from paigow.models.evaluate.plots import plot_confusions, plot_losses
from paigow.models.registry.promoted import ModelRegistry
from paigow.models.train.fine_tune import FineTuner
from paigow.runtime.replay import play
from paigow.vision.arrays import Pixels
from paigow.vision.detect.networks import load_networks
from paigow.vision.detect.reader import Reader
from paigow.vision.sources.images import load_image

MAX_ENROLLED = 12


def enrol(
    images: Sequence[Path], folder: Path, out: Path, start: Path, steps: int | None, as_json: bool
) -> int:
    if not 2 <= len(images) <= MAX_ENROLLED:
        raise InputError(f"give 2 to {MAX_ENROLLED} pictures: the last is held back, to measure by")
    _check_trainable(out, start)
    reader, labelled = Reader(start), []
    for path in images:
        try:
            image_rgb = load_image(path)
            with prefix_errors(path):
                labelled.append((path, image_rgb, label_full_set(reader, image_rgb)))
        except InputError as error:
            print_error(error)
    if len(labelled) < 2:
        raise InputError(
            "two good pictures are needed. Or label these yourself: `paigow dataset add`,"
            " `paigow dataset review`, then `paigow train --dataset`"
        )
    dataset = Dataset(folder, create=True)
    for nth, (path, image_rgb, tiles) in enumerate(labelled, start=1):
        _keep(dataset, path.stem, image_rgb, tiles, "val" if nth == len(labelled) else "train")
    status = tune(dataset, out, start, steps, 0, as_json)
    return BAD_INPUT if len(labelled) < len(images) else status


def _keep(
    dataset: Dataset, name: str, image_rgb: Pixels, tiles: list[TileMark], split: Split
) -> None:
    twin = dataset.find_duplicate(image_rgb)
    if twin and twin.status in TRUSTED:
        return
    saved = dataset.save_file(image_rgb)
    with dataset.transaction() as change:
        if twin:  # unreviewed, and perhaps on the other side of the split
            change.set_labels(twin.number, twin.revision, "discarded", twin.tiles)
        recording = f"enrolled-{saved.file[:8]}"
        change.add(saved, Origin(name, "enrolment", recording, split), "enrolled", tiles, 0)


def tune(
    dataset: Dataset, out: Path, start: Path, steps: int | None, seed: int, as_json: bool
) -> int:
    _check_trainable(out, start)
    pictures = [picture for picture in dataset.pictures(TRUSTED) if picture.split == "train"]
    if not pictures or next(load_validation_images(dataset), None) is None:
        raise InputError(
            f"{dataset.folder}: it needs confirmed pictures both to train on and held back."
            " Confirm some from another recording, or of the tiles laid another way"
        )
    tuning = FineTuner(start, pictures, out, steps, seed)
    losses: dict[str, dict[int, float]] = defaultdict(dict)
    try:
        with progress_bar(transient=False) as progress:
            tasks = {name: progress.add_task(name, total=n) for name, n in tuning.totals.items()}
            for step in tuning.run():
                losses[step.network][step.done] = step.loss
                title = f"{step.network}, loss {step.loss:6.3f}"
                progress.update(tasks[step.network], completed=step.done, description=title)
    except OSError as error:
        raise InputError(f"{out}: cannot be written: {error.strerror}") from None
    comparison = _compared(start, out, dataset, as_json)
    before, after = comparison.scores[OWN]
    plot_confusions({"before": before.confusion, "after": after.confusion}, out / "confusion.png")
    if losses:
        plot_losses(losses, out / "losses.png")
    if not as_json:
        print(f"Saved in {out}, with losses.png and confusion.png.")
        _advise(comparison, out, dataset)
    return CHECK_FAILED if comparison.faults else DONE


def _advise(comparison: Comparison, folder: Path, dataset: Dataset) -> None:
    line = shlex.join(["paigow", "promote", str(folder), "--dataset", str(dataset.folder)])
    if not comparison.faults:
        print(f"To put it to use: {line}")
    elif not replace(comparison, only_own_tiles=True).faults:
        print(f"If no other tiles are played at this table: {line} --only-my-tiles")


def promote(
    folder: Path,
    dataset: Dataset | None,
    shelf: ModelRegistry,
    as_json: bool,
    *,
    only_own_tiles: bool,
) -> int:
    comparison = _compared(shelf.in_use, folder, dataset, as_json, only_own_tiles=only_own_tiles)
    outcome = "Not promoted." if comparison.faults else f"Promoted, as {shelf.promote(folder)}."
    if not as_json:
        print(outcome)
        if comparison.faults and dataset:
            _advise(comparison, folder, dataset)
    return CHECK_FAILED if comparison.faults else DONE


def _compared(
    before: Path,
    after: Path,
    dataset: Dataset | None,
    as_json: bool,
    *,
    only_own_tiles: bool = False,
) -> Comparison:
    with progress_bar(transient=True) as progress:
        progress.add_task("comparing", total=None)
        comparison = replace(
            compare_models(before, after, dataset, play), only_own_tiles=only_own_tiles
        )
    print_result(comparison, as_json)
    return comparison


def _check_trainable(out: Path, start: Path) -> None:
    for module in ("torch", "ultralytics", "onnx"):
        if not find_spec(module):
            raise missing_extra_error(module)
    if out.resolve() == start.resolve():
        raise InputError(f"{out}: training starts from these models, so name another folder")
    load_networks(start)  # so that a missing or damaged one is named before any work
