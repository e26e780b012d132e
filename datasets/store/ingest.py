"""Bringing pictures into a dataset, pre-labelled."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from paigow.datasets.store.dataset import Dataset, Origin
from paigow.datasets.store.prelabel import doubt_of, propose
from paigow.vision.arrays import Pixels
from paigow.vision.detect.reader import Reader
from paigow.vision.sources.frames import still_picture, video_frames


def add_picture(
    dataset: Dataset, reader: Reader, image_rgb: Pixels, origin: Origin, least_doubt: float = 0
) -> tuple[int, bool]:
    """Its number and True, or the number of its near-duplicate and False."""
    if twin := dataset.twin_of(image_rgb):
        with dataset.changing() as change:
            change.raise_doubt(twin.number, least_doubt)
        return twin.number, False
    tiles, saved = propose(reader, image_rgb), dataset.save_file(image_rgb)
    if not (origin.recording or origin.split):
        origin = replace(origin, recording=dataset.recording_like(saved))
    with dataset.changing() as change:
        return change.add(saved, origin, "proposed", tiles, doubt_of(tiles) + least_doubt), True


def pictures_of(path: Path, every_s: float) -> Iterator[tuple[Pixels, Origin]]:
    if picture := still_picture(path):
        yield picture.image_rgb, Origin(path.stem, "file")
        return
    # Phones number their videos from 1 again and again, so the size tells two recordings apart.
    recording = f"{path.stem[:30]}-{path.stat().st_size}"
    for frame in video_frames(path, 1 / every_s):
        yield frame.image_rgb, Origin(f"{path.stem[:30]}-{frame.time_s:07.1f}", "video", recording)
