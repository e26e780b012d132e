"""`paigow dataset`."""

import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click
from click import Choice, argument, option

from paigow.commands.groups import options
from paigow.commands.groups.options import PATH
from paigow.commands.output import BAD_INPUT, CHECK_FAILED, DONE, print_error, print_result
from paigow.common.errors import InputError
from paigow.common.files import is_folder

if TYPE_CHECKING:
    from paigow.evidence.log.postgres import PostgresUrl

group = click.Group("dataset", help="Gather, label and exchange your own pictures.")

_folder = argument("folder", metavar="DIR", type=PATH)
_FORMATS = Choice(["yolo-obb", "yolo", "coco", "cvat", "label-studio"], case_sensitive=False)


@group.command("add")
@_folder
@argument("files", metavar="IMAGE...", nargs=-1, required=True, type=PATH)
@option(
    "--every",
    type=options.NumberRange(0.1, 3600),
    default=2.0,
    help="Seconds between a video's frames.",
)
@option("--recording", default="", help="Names them as one recording, which stays in one split.")
@options.models
def _add(folder: Path, files: tuple[Path, ...], every: float, recording: str, models: Path) -> None:
    """Add pictures, videos or folders of pictures, pre-labelled. Near-duplicates are dropped."""
    from paigow.commands.progress import progress_bar
    from paigow.datasets.store.dataset import Dataset
    from paigow.datasets.store.ingest import add_picture, iter_pictures
    from paigow.vision.detect.reader import Reader
    from paigow.vision.sources.folder import list_pictures

    reader, dataset, status = Reader(models), Dataset(folder, create=True), DONE
    paths = [each for path in files for each in (is_folder(path) and list_pictures(path)) or [path]]
    counts: Counter[bool] = Counter()
    with progress_bar(transient=True) as progress:
        for path in progress.track(paths, description="reading"):
            try:
                for image_rgb, origin in iter_pictures(path, every):
                    origin = replace(origin, recording=recording or origin.recording)
                    counts[add_picture(dataset, reader, image_rgb, origin)[1]] += 1
            except InputError as error:
                print_error(error)
                status = BAD_INPUT
    print(f"added: {counts[True]}, near-duplicates dropped: {counts[False]}")
    sys.exit(status)


@group.command("review")
@_folder
@options.host
@options.port
@options.models
@options.home
def _review(folder: Path, host: str, port: int, models: Path, home: Path) -> None:
    """Serve the review page, with no camera."""
    from paigow.api.http.server import ServerOptions
    from paigow.commands.serve import LearningOptions, review

    review(
        LearningOptions(models, not options.is_on_command_line("models"), folder),
        ServerOptions(host, port, home),
    )


@group.command("check")
@_folder
@options.as_json
def _check(folder: Path, as_json: bool) -> None:
    """Count the faces, and list labels that cannot be right and leaks between the splits."""
    from paigow.datasets.store.dataset import Dataset
    from paigow.datasets.store.validation import validate_dataset

    print_result(findings := validate_dataset(Dataset(folder)), as_json)
    sys.exit(CHECK_FAILED if findings.faults else DONE)


@group.command("export")
@_folder
@argument("out", type=PATH)
@option("--format", "format_name", type=_FORMATS, required=True)
@option("--unreviewed", is_flag=True, help="Also the pictures that nobody has confirmed.")
def _export(folder: Path, out: Path, format_name: str, unreviewed: bool) -> None:
    """Write the confirmed pictures and their labels to the new folder OUT."""
    from paigow.datasets.formats.exporting import export_dataset
    from paigow.datasets.store.dataset import Dataset

    pictures = export_dataset(Dataset(folder), out, format_name, unreviewed=unreviewed)
    splits = Counter(picture.split for picture in pictures)
    print(f"{out}: pictures to train on: {splits['train']}, held back: {splits['val']}")
    if len(splits) == 1 and format_name.startswith("yolo"):
        print_error("one split is empty, so data.yaml validates on the pictures that it trains on")


@group.command("import")
@_folder
@argument("source", type=PATH)
@option("--unreviewed", is_flag=True, help="Take the labels as a model's, to be reviewed.")
@option("--replace", "overrule", is_flag=True, help="Also over labels that were confirmed here.")
def _import(folder: Path, source: Path, unreviewed: bool, overrule: bool) -> None:
    """Read a folder, ZIP or label file of any format that export writes: all of it, or nothing."""
    from paigow.datasets.formats.importing import import_labels

    counts = import_labels(folder, source, overrule=overrule, unreviewed=unreviewed)
    print("added: {added}, relabelled: {relabelled}, left as they were: {kept}".format(**counts))
    if counts["kept"] and not overrule:
        print("Labels that were confirmed here give way only to --replace.")


@group.command("keep")
@_folder
@argument("label", metavar="ROUND")
@options.store
@options.database
@options.home
def _keep(
    folder: Path, label: str, store: Path | None, database: "PostgresUrl | None", home: Path
) -> None:
    """Keep a stored round, as corrected, as a test that `evaluate DIR` replays."""
    from paigow.datasets.store.dataset import Dataset
    from paigow.evidence.export.training_data import keep_round
    from paigow.evidence.log.store_reader import StoreReader

    with StoreReader.open(options.store_folder(store, home), database) as archive:
        print(keep_round(archive, label, Dataset(folder, create=True).folder))
