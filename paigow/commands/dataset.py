"""`paigow dataset add`, `export` and `import`. Each loads only the libraries that it needs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from paigow.commands.output import BAD_INPUT, DONE, print_error
from paigow.common.errors import InputError
from paigow.common.files import is_folder
from paigow.datasets.store.dataset import Dataset


def add_files(
    folder: Path, files: Sequence[Path], every_s: float, recording: str, models: Path
) -> int:
    """Add pre-labelled pictures, going on past any bad file, and return the exit status."""
    from paigow.commands.progress import progress_bar
    from paigow.datasets.store.ingest import add_picture, iter_pictures
    from paigow.vision.detect.reader import Reader

    reader = Reader(models)
    dataset = Dataset(folder, create=True)
    paths = _expand_folders(files)
    status = DONE
    added = dropped = 0
    with progress_bar(transient=True) as progress:
        for path in progress.track(paths, description="reading"):
            try:
                for image_rgb, origin in iter_pictures(path, every_s):
                    if recording:
                        origin = replace(origin, recording=recording)
                    _, is_new = add_picture(dataset, reader, image_rgb, origin)
                    if is_new:
                        added += 1
                    else:
                        dropped += 1
            except InputError as error:
                print_error(error)
                status = BAD_INPUT
    print(f"added: {added}, near-duplicates dropped: {dropped}")
    return status


def run_export(folder: Path, out: Path, format_name: str, *, unreviewed: bool) -> None:
    """Export a dataset, and say how many pictures each split has."""
    from paigow.datasets.formats.exporting import export_dataset

    pictures = export_dataset(Dataset(folder), out, format_name, unreviewed=unreviewed)
    splits = Counter(picture.split for picture in pictures)
    print(f"{out}: pictures to train on: {splits['train']}, held back: {splits['val']}")
    if len(splits) == 1 and format_name.startswith("yolo"):
        print_error("one split is empty, so data.yaml validates on the pictures that it trains on")


def run_import(folder: Path, source: Path, *, overrule: bool, unreviewed: bool) -> None:
    """Import labels into a dataset, and say what became of them."""
    from paigow.datasets.formats.importing import import_labels

    counts = import_labels(folder, source, overrule=overrule, unreviewed=unreviewed)
    print("added: {added}, relabelled: {relabelled}, left as they were: {kept}".format(**counts))
    if counts["kept"] and not overrule:
        print("Labels that were confirmed here give way only to --replace.")


def _expand_folders(files: Sequence[Path]) -> list[Path]:
    """Replace each folder by its pictures. One with none stays, to be refused by name."""
    from paigow.vision.sources.folder import list_pictures

    paths: list[Path] = []
    for path in files:
        pictures = list_pictures(path) if is_folder(path) else []
        paths.extend(pictures or [path])
    return paths
