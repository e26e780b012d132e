"""Scoring one model on many kinds of picture."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from numpy.random import Generator

from paigow.common.text import format_columns
from paigow.datasets.render.sampling import SeedStream
from paigow.datasets.render.scene import Scene
from paigow.datasets.render.scenes.full_sets import full_set_scene
from paigow.datasets.render.scenes.held_out_styles import HELD_OUT_STYLES
from paigow.datasets.render.scenes.single_tiles import (
    close_up_scene,
    empty_scene,
    half_covered_scene,
)
from paigow.datasets.render.scenes.training import training_scene
from paigow.datasets.store.annotations import UNREADABLE
from paigow.models.evaluate import conditions
from paigow.models.evaluate.conditions import CONDITIONS, LabelledImage
from paigow.models.evaluate.picture_scores import Miss, PictureScore
from paigow.vision.detect.reader import Reader


@dataclass(slots=True)
class ScoreTable:
    rows: dict[str, PictureScore] = field(default_factory=dict)

    def add(self, row: str, reader: Reader, shot: LabelledImage) -> list[Miss]:
        return self.rows.setdefault(row, PictureScore()).add(
            shot.labels, reader.read(shot.image_rgb)
        )

    def to_json(self) -> dict[str, dict[str, int]]:
        return {row: score.to_json() for row, score in self.rows.items()}

    def describe(self) -> str:
        def line(row: str, s: PictureScore) -> list[str]:
            shares = (
                f"{part / s.tiles:.1%}" if s.tiles else "" for part in (s.right, s.sure_right)
            )
            counts = s.sure_wrong, s.phantoms, s.sure_phantoms
            return [row, str(s.pictures), str(s.tiles), *shares, *map(str, counts)]

        titles = [
            "",
            "pictures",
            "tiles",
            "right",
            "sure",
            "sure and wrong",
            "phantoms",
            "sure ones",
        ]
        return format_columns([titles, *(line(*each) for each in self.rows.items())])


def apply_conditions(shots: Iterable[LabelledImage]) -> Iterator[tuple[str, LabelledImage]]:
    return ((name, change(shot)) for shot in shots for name, change in CONDITIONS.items())


def _half_covered(rng: Generator) -> LabelledImage:
    shot = LabelledImage.from_scene(half_covered_scene(rng), "")
    tiles = tuple(tile.model_copy(update={"face": UNREADABLE}) for tile in shot.labels.tiles)
    return replace(shot, labels=shot.labels.model_copy(update={"tiles": tiles}))


def render_style_samples(count: int) -> Iterator[tuple[str, LabelledImage]]:
    """`count` pictures of each whole set, and five times as many of what is smaller."""
    sets = {"usual sets": full_set_scene}
    sets |= {
        f"never trained on: {n}": partial(full_set_scene, style=look)
        for n, look in HELD_OUT_STYLES.items()
    }
    small: dict[str, Callable[[Generator], Scene] | None] = {
        "jumbles": partial(training_scene, size_wh=(360, 300), tile_px=28),
        "one tile close up": close_up_scene,
        "bare surfaces": empty_scene,
        "things that are not tiles": partial(
            training_scene, size_wh=(400, 300), tile_px=28, tiles=False
        ),
        "half covered": None,
    }
    for place, (name, scene) in enumerate([*sets.items(), *small.items()]):
        for nth in range(count if name in sets else 5 * count):
            rng = SeedStream.STYLES.rng(place, nth)
            yield name, LabelledImage.from_scene(scene(rng), name) if scene else _half_covered(rng)


SWEEPS: Mapping[str, tuple[Callable[[LabelledImage, float], LabelledImage], Sequence[float]]] = {
    "tile width (px)": (conditions.resize_to_tile_width, (8, 10, 12, 14, 17, 20, 28)),
    "added tilt (degrees)": (conditions.tilt, (0, 20, 30, 40, 50, 60)),
    "blur (sigma, in tile widths)": (conditions.blur, (0, 0.03, 0.06, 0.09, 0.12, 0.15, 0.2)),
    "light (share of pixel values)": (conditions.relight, (0.05, 0.1, 0.2, 0.4, 1, 1.6, 2.5)),
}
Sweeps = dict[str, dict[float, PictureScore]]


def run_sweeps(reader: Reader, shots: Iterable[LabelledImage]) -> Sweeps:
    """Tiles of any width count here."""
    scores = {
        name: {level: PictureScore(min_width_px=0) for level in levels}
        for name, (_, levels) in SWEEPS.items()
    }
    for shot in (shot for shot in shots if shot.labels.tiles):
        for name, (change, levels) in SWEEPS.items():
            for level in levels:
                changed = change(shot, level)
                scores[name][level].add(changed.labels, reader.read(changed.image_rgb))
    return scores
