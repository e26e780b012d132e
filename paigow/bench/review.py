"""Timing the review page on a large dataset, in a browser."""

from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from paigow.bench.common import browser_page, run_server
from paigow.datasets.render.scenes.full_sets import full_set_scene
from paigow.datasets.store.dataset import Dataset, Origin
from paigow.datasets.store.prelabel import prelabel_picture
from paigow.models.registry.shipped import SHIPPED_MODELS
from paigow.vision.detect.reader import Reader

_SCENES, _OPENINGS, _STEPS = 4, 10, 100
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
    pictures: int
    first_open_seconds: float  # in a browser that has only just started
    median_open_seconds: float
    median_step_seconds: float
    p95_step_seconds: float

    def to_json(self) -> object:
        return asdict(self)

    def describe(self) -> str:
        first, opening, step, slow = (f"{s * 1000:.0f} ms" for s in list(asdict(self).values())[1:])
        return (
            f"{self.pictures} pictures at 1080p, with 32 tiles each\n"
            f"opening the page: median {opening}, and {first} in a browser just started\n"
            f"accepting and drawing the next: median {step}, 95th percentile {slow}"
        )


def time_review(pictures: int) -> ReviewTimes:
    with browser_page() as page, TemporaryDirectory() as scratch:
        _fill(dataset := Dataset(Path(scratch, "dataset"), create=True), pictures)
        with run_server("dataset", "review", dataset.folder, "--home", scratch) as address:
            page.add_init_script(_NOTE_PICTURES)
            openings, steps = [], []
            for _ in range(_OPENINGS):
                page.goto(address)
                openings.append(page.evaluate("opened") / 1000)
                page.evaluate(_ACCEPT)  # so that the next opening is on another picture
                page.wait_for_timeout(200)
            for _ in range(_STEPS):
                page.wait_for_timeout(200)  # a quick reviewer's glance
                steps.append(page.evaluate(_ACCEPT) / 1000)
    median, p95 = np.percentile(steps, [50, 95]).tolist()
    return ReviewTimes(pictures, openings[0], float(np.median(openings[1:])), median, p95)


def _fill(dataset: Dataset, pictures: int) -> None:
    """A few pictures stand for all, though the browser sees each under its own address."""
    rng, reader = np.random.default_rng(0), Reader(SHIPPED_MODELS)
    images = [full_set_scene(rng, size_wh=(1920, 1080)).image_rgb for _ in range(_SCENES)]
    scenes = [
        (dataset.save_file(image_rgb), prelabel_picture(reader, image_rgb)) for image_rgb in images
    ]
    with dataset.transaction() as change:
        for nth in range(pictures):
            saved, tiles = scenes[nth % _SCENES]
            change.add(
                saved, Origin(str(nth), "file", str(nth // 50)), "proposed", tiles, rng.random()
            )
