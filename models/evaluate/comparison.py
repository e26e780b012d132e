"""Checking that a new model is no worse than the one in use, on the same held-back pictures."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from paigow.common.json_types import JsonObject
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

# The rendered pictures that both models read.
_SPREADS = 40  # of a whole set
_BARE_TABLES = 30  # with other things on them, but no tiles
_RENDERED_SLACK_SHARE = 0.005  # of their tiles, since a few doubtful ones fall either way by chance

OWN = "your held-back pictures"
RENDERED = "usual tiles, rendered"
_JSON_KEYS = {OWN: "own", RENDERED: "rendered"}
_COUNT_TITLES = {
    "right": "read right",
    "sure_right": "sure and right",
    "sure_wrong": "sure and wrong",
    "sure_phantoms": "invented for sure",
}

BeforeAndAfter = tuple[PictureScore, PictureScore]


@dataclass(slots=True)
class Comparison:
    """Two models' scores, on the OWN and RENDERED pictures and on the kept rounds."""

    scores: dict[str, BeforeAndAfter] = field(default_factory=dict)
    rounds: tuple[KeptRoundsScore, KeptRoundsScore] | None = None
    only_own_tiles: bool = False  # the usual ones may then be missed, but never misread

    @property
    def faults(self) -> list[str]:
        """List the ways in which the new model is worse."""
        faults = []
        for name, (before, after) in self.scores.items():
            slack = _RENDERED_SLACK_SHARE * before.tiles if name == RENDERED else 0
            may_miss = self.only_own_tiles and name == RENDERED and OWN in self.scores
            checks = {
                "more sure and wrong": after.sure_wrong > before.sure_wrong,
                "more tiles invented for sure": after.sure_phantoms > before.sure_phantoms + slack,
                "fewer read right": after.right < before.right - slack and not may_miss,
                "fewer sure": after.sure_right < before.sure_right - slack and not may_miss,
            }
            faults += [f"{name}: {fault}" for fault, is_worse in checks.items() if is_worse]
        if self.rounds:
            old, new = self.rounds
            if new.count("wrong") > old.count("wrong") or new.count("right") < old.count("right"):
                faults.append("kept rounds: more judged wrongly, or fewer rightly")
        return faults

    def to_json(self) -> JsonObject:
        parts: dict[str, JsonObject] = {}
        for name, (before, after) in self.scores.items():
            parts[_JSON_KEYS[name]] = {"before": before.to_json(), "after": after.to_json()}
        if self.rounds:
            old, new = self.rounds
            parts["rounds"] = {"before": old.to_json(), "after": new.to_json()}
        return {**parts, "no_worse": not self.faults, "faults": self.faults}

    def describe(self) -> str:
        rows = []
        for name, (before, after) in self.scores.items():
            rows.append([f"{name}: {before.tiles} tiles", "before", "after"])
            for key, title in _COUNT_TITLES.items():
                rows.append([f"  {title}", str(getattr(before, key)), str(getattr(after, key))])
        if self.rounds:
            old, new = self.rounds
            for grade in ("right", "wrong"):
                rows.append([f"kept rounds {grade}", str(old.count(grade)), str(new.count(grade))])
        lines = [format_columns(rows)]
        lines += [f"Worse on {fault}." for fault in self.faults]
        if not self.faults:
            on_what = " on your tiles" if self.only_own_tiles else ""
            lines.append(f"The new model is no worse{on_what}.")
        return "\n".join(lines)


def compare_models(before: Path, after: Path, dataset: Dataset | None, play: Play) -> Comparison:
    """Score two model folders on rendered pictures, and on all that the dataset holds back."""
    old_reader = Reader(before)
    new_reader = Reader(after)
    comparison = Comparison()
    own_images = load_validation_images(dataset) if dataset else ()
    for name, images in ((OWN, own_images), (RENDERED, _render_images())):
        old_score = PictureScore()
        new_score = PictureScore()
        for image in images:
            old_score.add(image.labels, old_reader.read(image.image_rgb))
            new_score.add(image.labels, new_reader.read(image.image_rgb))
        if old_score.pictures:
            comparison.scores[name] = old_score, new_score
    if dataset:
        old_rounds = replay_kept_rounds(dataset.folder, old_reader, play)
        if old_rounds.results:
            comparison.rounds = old_rounds, replay_kept_rounds(dataset.folder, new_reader, play)
    return comparison


def load_validation_images(dataset: Dataset) -> Iterator[LabelledImage]:
    """Load the held-back pictures one by one, without any whose near-duplicate is trained on."""
    pictures = list(dataset.pictures(TRUSTED))
    train = {picture.number for picture in pictures if picture.split == "train"}
    val = {picture.number for picture in pictures if picture.split == "val"}
    val -= {picture.number for picture, _ in find_leaks(dataset, train, val)}
    return (LabelledImage.from_picture(picture) for picture in pictures if picture.number in val)


def _render_images() -> Iterator[LabelledImage]:
    for index in range(_SPREADS + _BARE_TABLES):
        rng = SeedStream.PROMOTION.rng(index)
        if index < _SPREADS:
            scene = full_set_scene(rng)
        else:
            scene = training_scene(rng, (400, 300), 28, tiles=False)
        yield LabelledImage.from_scene(scene, f"rendered {index}")
