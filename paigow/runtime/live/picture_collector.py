"""Adding unsure and corrected frames of live play to the server's dataset."""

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
    """Name a picture from the camera. A day at a table counts as one recording."""
    now = datetime.now()
    return Origin(f"{source}-{now:%Y%m%d-%H%M%S}", source, f"camera-{now:%Y%m%d}")


class PictureCollector:
    """Collects pictures for labelling on its own thread. With no `store` it collects none."""

    def __init__(self, folder: Path, reader: Reader, store: StoreReader | None = None) -> None:
        self._folder = folder
        self._reader = reader
        self._store = store
        self._worker = ThreadPoolExecutor(1, "collector")
        self._round_number = -1
        self._seats: set[tuple[str, str]] = set()  # already gathered in this round, and why

    @cached_property
    def dataset(self) -> Dataset:
        """The dataset, which is created when it is first wanted."""
        return Dataset(self._folder, create=True)

    def update(self, session: Session, frame: Frame) -> None:
        """Collect this frame if a tile is unsure, and a seat's frames if it was corrected."""
        report, entry = session.state.report, session.state.latest_entry
        if not (self._store and report and entry):
            return
        if report.number != self._round_number:
            self._round_number = report.number
            self._seats = set()
        seats = () if report.is_over else (report.banker, *report.players)
        unsure = (
            seat.seat
            for seat in seats
            if seat.reason and not all(tile.sure for tile in seat.reading.tiles)
        )
        if self._not_yet_collected(unsure, "unsure"):
            self._worker.submit(self._collect, "unsure", lambda: [frame.image_rgb])
        if entered := self._not_yet_collected(entry.entered, "corrected"):
            self.collect_corrected(entry.label, entered)

    def collect_corrected(self, label: str, seats: Collection[str]) -> None:
        if (store := self._store) and seats:
            self._worker.submit(
                self._collect,
                "corrected",
                lambda: map(load_image, frames_showing(store, label, seats)),
            )

    def close(self) -> None:
        self._worker.shutdown()

    def _not_yet_collected(self, seats: Iterable[str], why: str) -> list[str]:
        new = [seat for seat in seats if (seat, why) not in self._seats]
        self._seats.update((seat, why) for seat in new)
        return new

    def _collect(self, why: str, pictures: Callable[[], Iterable[Pixels]]) -> None:
        try:
            if len(self.dataset.queue()) < MAX_QUEUED_PICTURES:
                for image_rgb in pictures():
                    add_picture(
                        self.dataset, self._reader, image_rgb, camera_origin(why), _DOUBTS[why]
                    )
        except InputError as error:
            logging.getLogger(__name__).warning("a picture was not kept for labelling: %s", error)
