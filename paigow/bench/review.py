"""Timing the review page on a large dataset, in a browser."""

from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from paigow.bench.common import FRAME_SIZE_WH, browser_page, run_server
from paigow.bench.gauges import format_ms
from paigow.datasets.render.scenes.full_sets import full_set_scene
from paigow.datasets.store.dataset import Dataset, Origin
from paigow.datasets.store.prelabel import prelabel_picture
from paigow.models.registry.shipped import SHIPPED_MODELS
from paigow.vision.detect.reader import Reader

_DISTINCT_PICTURES = 4
_PICTURES_PER_RECORDING = 50
_OPENINGS = 10
_STEPS = 100
_GLANCE_MS = 200  # a quick reviewer's, at each picture

# Each gives the page's own clock at the first frame drawn after a new picture is in place.
_NOTE_PICTURES = """
window.drawn = () => new Promise((resolve) => new MutationObserver((_, observer) => {
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
}).observe(document, { subtree: true, attributeFilter: ["data-number"] }));
window.opened = drawn();
"""
_ACCEPT = """async () => {
    const [began, ended] = [performance.now(), drawn()];
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
    return await ended - began;
}"""


@dataclass(frozen=True, slots=True)
class ReviewTimes:
    """The figures of `bench review`. A step is accepting a picture, and drawing the next."""

    pictures: int
    first_open_seconds: float  # in a browser that has only just started
    median_open_seconds: float
    median_step_seconds: float
    p95_step_seconds: float

    def to_json(self) -> object:
        return asdict(self)

    def describe(self) -> str:
        first = format_ms(self.first_open_seconds)
        opening = format_ms(self.median_open_seconds)
        step = format_ms(self.median_step_seconds)
        slow_step = format_ms(self.p95_step_seconds)
        return (
            f"{self.pictures} pictures at 1080p, with 32 tiles each\n"
            f"opening the page: median {opening}, and {first} in a browser just started\n"
            f"accepting and drawing the next: median {step}, 95th percentile {slow_step}"
        )


def time_review(pictures: int) -> ReviewTimes:
    """Fill a dataset, and time opening its review page and stepping through it."""
    openings_s = []
    steps_s = []
    with browser_page() as page, TemporaryDirectory() as scratch:
        dataset = Dataset(Path(scratch, "dataset"), create=True)
        _fill_dataset(dataset, pictures)
        with run_server("dataset", "review", dataset.folder, "--home", scratch) as server:
            page.add_init_script(_NOTE_PICTURES)
            for _ in range(_OPENINGS):
                page.goto(server.address)
                openings_s.append(page.evaluate("opened") / 1000)
                page.evaluate(_ACCEPT)  # so that the next opening is on another picture
                page.wait_for_timeout(_GLANCE_MS)
            for _ in range(_STEPS):
                page.wait_for_timeout(_GLANCE_MS)
                steps_s.append(page.evaluate(_ACCEPT) / 1000)
    median_step_s, p95_step_s = np.percentile(steps_s, [50, 95]).tolist()
    return ReviewTimes(
        pictures=pictures,
        first_open_seconds=openings_s[0],
        median_open_seconds=float(np.median(openings_s[1:])),
        median_step_seconds=median_step_s,
        p95_step_seconds=p95_step_s,
    )


def _fill_dataset(dataset: Dataset, pictures: int) -> None:
    """Add a few pictures over and over. The browser still sees each under its own address."""
    rng = np.random.default_rng(0)
    reader = Reader(SHIPPED_MODELS)
    distinct = []
    for _ in range(_DISTINCT_PICTURES):
        image_rgb = full_set_scene(rng, size_wh=FRAME_SIZE_WH).image_rgb
        distinct.append((dataset.save_file(image_rgb), prelabel_picture(reader, image_rgb)))
    with dataset.transaction() as change:
        for index in range(pictures):
            saved, tiles = distinct[index % _DISTINCT_PICTURES]
            recording = str(index // _PICTURES_PER_RECORDING)
            change.add(
                saved, Origin(str(index), "file", recording), "proposed", tiles, rng.random()
            )
