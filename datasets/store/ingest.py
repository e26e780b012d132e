"""Bringing pictures into a dataset, pre-labelled."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from paigow.datasets.store.dataset import Dataset, Origin
from paigow.datasets.store.prelabel import prelabel_picture, score_doubt
from paigow.vision.arrays import Pixels
from paigow.vision.detect.reader import Reader
from paigow.vision.sources.frames import load_still_frame, video_frames


def add_picture(
    dataset: Dataset, reader: Reader, image_rgb: Pixels, origin: Origin, min_doubt: float = 0
) -> tuple[int, bool]:
    """Its number and True, or the number of its near-duplicate and False."""
    if twin := dataset.find_duplicate(image_rgb):
        with dataset.transaction() as change:
            change.raise_doubt(twin.number, min_doubt)
        return twin.number, False
    tiles, saved = prelabel_picture(reader, image_rgb), dataset.save_file(image_rgb)
    if not (origin.recording or origin.split):
        origin = replace(origin, recording=dataset.find_similar_recording(saved))
    with dataset.transaction() as change:
        return change.add(saved, origin, "proposed", tiles, score_doubt(tiles) + min_doubt), True


def iter_pictures(path: Path, every_s: float) -> Iterator[tuple[Pixels, Origin]]:
    if picture := load_still_frame(path):
        yield picture.image_rgb, Origin(path.stem, "file")
        return
    # Phones number their videos from 1 again and again, so the size tells two recordings apart.
    recording = f"{path.stem[:30]}-{path.stat().st_size}"
    for frame in video_frames(path, 1 / every_s):
        yield frame.image_rgb, Origin(f"{path.stem[:30]}-{frame.time_s:07.1f}", "video", recording)
