"""Scoring one model on many kinds of picture."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from numpy.random import Generator

from paigow.common.text import columns
from paigow.datasets.render.sampling import Stream
from paigow.datasets.render.scene import Scene
from paigow.datasets.render.scenes.full_sets import spread_scene
from paigow.datasets.render.scenes.held_out_styles import UNSEEN
from paigow.datasets.render.scenes.single_tiles import (
    bare_scene,
    close_up_scene,
    half_covered_scene,
)
from paigow.datasets.render.scenes.training import jumbled_scene
from paigow.datasets.store.annotations import UNREADABLE
from paigow.models.evaluate import conditions
from paigow.models.evaluate.conditions import CONDITIONS, Shot
from paigow.models.evaluate.picture_scores import Miss, PictureScore
from paigow.vision.detect.reader import Reader


@dataclass(slots=True)
class Scores:
    rows: dict[str, PictureScore] = field(default_factory=dict)

    def add(self, row: str, reader: Reader, shot: Shot) -> list[Miss]:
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
        return columns([titles, *(line(*each) for each in self.rows.items())])


def under_conditions(shots: Iterable[Shot]) -> Iterator[tuple[str, Shot]]:
    return ((name, change(shot)) for shot in shots for name, change in CONDITIONS.items())


def _half_covered(rng: Generator) -> Shot:
    shot = Shot.of_scene(half_covered_scene(rng), "")
    tiles = tuple(tile.model_copy(update={"face": UNREADABLE}) for tile in shot.labels.tiles)
    return replace(shot, labels=shot.labels.model_copy(update={"tiles": tiles}))


def rendered_styles(count: int) -> Iterator[tuple[str, Shot]]:
    """`count` pictures of each whole set, and five times as many of what is smaller."""
    sets = {"usual sets": spread_scene}
    sets |= {
        f"never trained on: {n}": partial(spread_scene, look=look) for n, look in UNSEEN.items()
    }
    small: dict[str, Callable[[Generator], Scene] | None] = {
        "jumbles": partial(jumbled_scene, size_wh=(360, 300), tile_px=28),
        "one tile close up": close_up_scene,
        "bare surfaces": bare_scene,
        "things that are not tiles": partial(
            jumbled_scene, size_wh=(400, 300), tile_px=28, tiles=False
        ),
        "half covered": None,
    }
    for place, (name, scene) in enumerate([*sets.items(), *small.items()]):
        for nth in range(count if name in sets else 5 * count):
            rng = Stream.STYLES.rng(place, nth)
            yield name, Shot.of_scene(scene(rng), name) if scene else _half_covered(rng)


SWEEPS: Mapping[str, tuple[Callable[[Shot, float], Shot], Sequence[float]]] = {
    "tile width (px)": (conditions.narrowed, (8, 10, 12, 14, 17, 20, 28)),
    "added tilt (degrees)": (conditions.tilted, (0, 20, 30, 40, 50, 60)),
    "blur (sigma, in tile widths)": (conditions.blurred, (0, 0.03, 0.06, 0.09, 0.12, 0.15, 0.2)),
    "light (share of pixel values)": (conditions.lit, (0.05, 0.1, 0.2, 0.4, 1, 1.6, 2.5)),
}
Sweeps = dict[str, dict[float, PictureScore]]


def swept(reader: Reader, shots: Iterable[Shot]) -> Sweeps:
    """Tiles of any width count here."""
    scores = {
        name: {level: PictureScore(least_width_px=0) for level in levels}
        for name, (_, levels) in SWEEPS.items()
    }
    for shot in (shot for shot in shots if shot.labels.tiles):
        for name, (change, levels) in SWEEPS.items():
            for level in levels:
                changed = change(shot, level)
                scores[name][level].add(changed.labels, reader.read(changed.image_rgb))
    return scores
