"""Is a new model no worse than the one in use? Both read the same held-back pictures."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from paigow.common.text import format_columns
from paigow.datasets.render.sampling import SeedStream
from paigow.datasets.render.scenes.full_sets import full_set_scene
from paigow.datasets.render.scenes.training import training_scene
from paigow.datasets.store.annotations import TRUSTED
from paigow.datasets.store.dataset import Dataset
from paigow.datasets.store.validation import find_leaks
from paigow.models.evaluate.conditions import LabelledImage
from paigow.models.evaluate.kept_rounds import KeptRoundsScore, replay_kept_rounds
from paigow.models.evaluate.picture_scores import PictureScore
from paigow.table.session.playback import Play
from paigow.vision.detect.reader import Reader

_SPREADS, _BARE_TABLES = 40, 30
# Of the rendered tiles, since a few doubtful ones fall either way by chance.
_RENDERED_SLACK = 0.005
OWN, RENDERED = "your held-back pictures", "usual tiles, rendered"

Pair = tuple[PictureScore, PictureScore]


@dataclass(slots=True)
class Comparison:
    scores: dict[str, Pair] = field(default_factory=dict)  # before and after
    rounds: tuple[KeptRoundsScore, KeptRoundsScore] | None = None
    only_own_tiles: bool = False  # the usual ones may then be missed, but never misread

    @property
    def faults(self) -> list[str]:
        faults = []
        for name, (before, after) in self.scores.items():
            slack = _RENDERED_SLACK * before.tiles if name == RENDERED else 0
            may_miss = self.only_own_tiles and name == RENDERED and OWN in self.scores
            checks = {
                "more sure and wrong": after.sure_wrong > before.sure_wrong,
                "more tiles invented for sure": after.sure_phantoms > before.sure_phantoms + slack,
                "fewer read right": after.right < before.right - slack and not may_miss,
                "fewer sure": after.sure_right < before.sure_right - slack and not may_miss,
            }
            faults += [f"{name}: {fault}" for fault, is_so in checks.items() if is_so]
        if self.rounds:
            old, new = self.rounds
            if new.count("wrong") > old.count("wrong") or new.count("right") < old.count("right"):
                faults.append("kept rounds: more judged wrongly, or fewer rightly")
        return faults

    def to_json(self) -> object:
        def both(pair: Pair | tuple[KeptRoundsScore, KeptRoundsScore]) -> object:
            return {"before": pair[0].to_json(), "after": pair[1].to_json()}

        keys = {OWN: "own", RENDERED: "rendered"}
        parts = {keys[name]: both(pair) for name, pair in self.scores.items()}
        rounds = {"rounds": both(self.rounds)} if self.rounds else {}
        return {**parts, **rounds, "no_worse": not self.faults, "faults": self.faults}

    def describe(self) -> str:
        counts = {"right": "read right", "sure_right": "sure and right"}
        counts |= {"sure_wrong": "sure and wrong", "sure_phantoms": "invented for sure"}
        rows = []
        for name, pair in self.scores.items():
            rows.append([f"{name}: {pair[0].tiles} tiles", "before", "after"])
            rows += [[f"  {counts[k]}", *(str(getattr(each, k)) for each in pair)] for k in counts]
        for kind in ("right", "wrong") if self.rounds else ():
            rows.append([f"kept rounds {kind}", *(str(e.count(kind)) for e in self.rounds or ())])
        verdict = "".join(f"\nWorse on {fault}." for fault in self.faults)
        on_what = " on your tiles" if self.only_own_tiles else ""
        return format_columns(rows) + (verdict or f"\nThe new model is no worse{on_what}.")


def compare_models(before: Path, after: Path, dataset: Dataset | None, play: Play) -> Comparison:
    readers, comparison = (Reader(before), Reader(after)), Comparison()
    for name, shots in (
        (OWN, load_validation_images(dataset) if dataset else ()),
        (RENDERED, _rendered()),
    ):
        if (pair := _scored(readers, shots))[0].pictures:
            comparison.scores[name] = pair
    if dataset and (old := replay_kept_rounds(dataset.folder, readers[0], play)).results:
        comparison.rounds = old, replay_kept_rounds(dataset.folder, readers[1], play)
    return comparison


def load_validation_images(dataset: Dataset) -> Iterator[LabelledImage]:
    """Without any whose near-duplicate is trained on."""
    pictures = list(dataset.pictures(TRUSTED))
    train, val = ({p.number for p in pictures if p.split == split} for split in ("train", "val"))
    val -= {picture.number for picture, _ in find_leaks(dataset, train, val)}
    return (LabelledImage.from_picture(picture) for picture in pictures if picture.number in val)


def _rendered() -> Iterator[LabelledImage]:
    for nth in range(_SPREADS + _BARE_TABLES):
        rng = SeedStream.PROMOTION.rng(nth)
        scene = (
            full_set_scene(rng)
            if nth < _SPREADS
            else training_scene(rng, (400, 300), 28, tiles=False)
        )
        yield LabelledImage.from_scene(scene, f"rendered {nth}")


def _scored(readers: tuple[Reader, Reader], shots: Iterable[LabelledImage]) -> Pair:
    pair = PictureScore(), PictureScore()
    for shot in shots:
        for score, reader in zip(pair, readers, strict=True):
            score.add(shot.labels, reader.read(shot.image_rgb))
    return pair
