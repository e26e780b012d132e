"""The server's dataset, and the pictures that it gathers by itself: unsure or corrected ones."""

import logging
from collections.abc import Callable, Collection, Iterable
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from functools import cached_property
from pathlib import Path

from paigow.common.errors import InputError
from paigow.datasets.store.dataset import Dataset, Origin
from paigow.datasets.store.ingest import add_picture
from paigow.evidence.export.training_data import frames_showing
from paigow.evidence.log.store_reader import StoreReader
from paigow.table.session.session import Session
from paigow.vision.arrays import Pixels
from paigow.vision.detect.reader import Reader
from paigow.vision.sources.frames import Frame
from paigow.vision.sources.images import load_image

MAX_QUEUED_PICTURES = 500
_DOUBTS = {"unsure": 1.0, "corrected": 2.0}  # so that these head the queue


def camera_origin(source: str) -> Origin:
    """A day at a table is one recording."""
    now = datetime.now()
    return Origin(f"{source}-{now:%Y%m%d-%H%M%S}", source, f"camera-{now:%Y%m%d}")


class PictureCollector:
    """With no `archive` it gathers nothing unasked."""

    def __init__(self, folder: Path, reader: Reader, archive: StoreReader | None = None) -> None:
        self._folder, self._reader, self._archive = folder, reader, archive
        self._worker = ThreadPoolExecutor(1, "collector")
        self._serial = -1
        self._seats: set[tuple[str, str]] = set()  # already gathered in this round, and why

    @cached_property
    def dataset(self) -> Dataset:
        """Made when it is first wanted."""
        return Dataset(self._folder, create=True)

    def update(self, session: Session, frame: Frame) -> None:
        report, entry = session.report, session.latest_entry
        if not (self._archive and report and entry):
            return
        if report.serial != self._serial:
            self._serial, self._seats = report.serial, set()
        seats = () if report.is_over else (report.banker, *report.players)
        unsure = (e.seat for e in seats if e.reason and not all(t.sure for t in e.reading.tiles))
        if self._new(unsure, "unsure"):
            self._worker.submit(self._gather, "unsure", lambda: [frame.image_rgb])
        if entered := self._new(entry.entered, "corrected"):
            self.collect_corrected(entry.label, entered)

    def collect_corrected(self, label: str, seats: Collection[str]) -> None:
        if (archive := self._archive) and seats:
            self._worker.submit(
                self._gather,
                "corrected",
                lambda: map(load_image, frames_showing(archive, label, seats)),
            )

    def close(self) -> None:
        self._worker.shutdown()

    def _new(self, seats: Iterable[str], why: str) -> list[str]:
        new = [seat for seat in seats if (seat, why) not in self._seats]
        self._seats.update((seat, why) for seat in new)
        return new

    def _gather(self, why: str, pictures: Callable[[], Iterable[Pixels]]) -> None:
        try:
            if len(self.dataset.queue()) < MAX_QUEUED_PICTURES:
                for image_rgb in pictures():
                    add_picture(
                        self.dataset, self._reader, image_rgb, camera_origin(why), _DOUBTS[why]
                    )
        except InputError as error:
            logging.getLogger(__name__).warning("a picture was not kept for labelling: %s", error)
