"""Training further, on a user's pictures and rendered scenes together."""

import hashlib
import json
import multiprocessing
import os
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from queue import Empty
from typing import Any

import cv2
from numpy.random import Generator

from paigow.common.cpu import count_usable_cores
from paigow.common.errors import InputError
from paigow.datasets.render.sampling import pick
from paigow.datasets.render.scene import Scene
from paigow.datasets.render.scenes.training import training_scene
from paigow.datasets.store.annotations import TileMark
from paigow.datasets.store.cutouts import DatasetStyle
from paigow.datasets.store.dataset import Picture
from paigow.datasets.store.prelabel import prelabel_box
from paigow.datasets.store.training_crops import TrainingPicture
from paigow.datasets.store.validation import pips_match_face
from paigow.vision.arrays import Pixels
from paigow.vision.detect.networks import MANIFEST, read_manifest
from paigow.vision.detect.reader import Reader
from paigow.vision.sources.images import load_image

# Steps, and the share of its first learning rate. Each line has a core to itself.
PLAN = (
    {"finder": (1400, 0.25)},
    {"faces": (900, 0.25), "pips": (900, 0.25)},
)
_WEIGHTS = {"usual": 9, "cut out": 9, "window": 2}
_MOST_PICTURES = 150  # held in memory, by each process


@dataclass(frozen=True, slots=True)
class TrainingProgress:
    network: str
    done: int
    total: int
    loss: float


@dataclass(frozen=True, slots=True)
class FineTuner:
    start: Path
    pictures: Sequence[Picture]
    out: Path
    steps: int | None = None  # for each network, in place of the plan's
    seed: int = 0

    def run(self) -> Iterator[TrainingProgress]:
        """`out` then holds a whole model folder. The same call resumes one that was stopped."""
        manifest = read_manifest(self.start)
        self._checkpoints.mkdir(parents=True, exist_ok=True)
        (self.out / MANIFEST).unlink(missing_ok=True)  # or a half-made folder could be promoted
        context = multiprocessing.get_context("spawn")
        news: Any = context.Queue()
        workers = [
            context.Process(target=self._work, args=(part, news), daemon=True) for part in PLAN
        ]
        for worker in workers:
            worker.start()
        try:
            while any(worker.is_alive() for worker in workers) or not news.empty():
                if any(worker.exitcode for worker in workers):
                    break
                try:
                    step = news.get(timeout=0.2)
                except Empty:
                    continue
                if isinstance(step, Exception):
                    raise step
                yield step
        finally:
            for worker in workers:
                worker.kill()
        if any(worker.exitcode for worker in workers):
            raise InputError("training stopped, perhaps for want of memory: run it again")
        shutil.copyfile(self.start / "dice.onnx", self.out / "dice.onnx")
        tuned = {"pictures": len(self.pictures), "seed": self.seed, "steps": self.totals}
        (self.out / MANIFEST).write_text(json.dumps(manifest | {"tuned": tuned}, indent=2) + "\n")

    @property
    def totals(self) -> dict[str, int]:
        return {name: self.steps or steps for part in PLAN for name, (steps, _) in part.items()}

    @property
    def _checkpoints(self) -> Path:
        """One run's own, so that other labels or another start never resume from them."""
        inputs = [(each.path.name, each.tiles) for each in self.pictures], self.totals, self.seed
        starts = ((self.start / f"{name}.onnx").read_bytes() for name in self.totals)
        key = hashlib.sha256(repr(inputs).encode() + b"".join(starts))
        return self.out / "checkpoints" / key.hexdigest()[:12]

    def _work(self, part: dict[str, tuple[int, float]], news: Any) -> None:
        os.environ["OMP_NUM_THREADS"] = str(max(1, min(count_usable_cores(), 8) // len(PLAN)))
        cv2.setNumThreads(1)
        try:
            from paigow.models.train.onnx_export import find_trainable_file
            from paigow.models.train.trainer import RECIPES, Trainer

            own, parent = self._own_pictures(), multiprocessing.parent_process()
            look = DatasetStyle(own)
            for name, (_, rate) in part.items():
                usable = [each for each in own if name != "pips" or each.has_every_pip]
                recipe, total = RECIPES[name], self.totals[name]
                recipe = replace(
                    recipe,
                    scene=partial(recipe.scene, draw=partial(_mixed_scene, look, usable)),
                    learning_rate=recipe.learning_rate * rate,
                )
                checkpoint, start = (
                    self._checkpoints / f"{name}.pt",
                    find_trainable_file(self.start, name),
                )
                training = Trainer(recipe, checkpoint, self.seed, start)
                for loss in training.run(total):
                    if parent and not parent.is_alive():
                        os._exit(1)
                    news.put(TrainingProgress(name, training.step, total, loss))
                training.export(name, self.out)
        except (InputError, OSError, ModuleNotFoundError) as error:
            news.put(error)
        except KeyboardInterrupt:
            pass

    def _own_pictures(self) -> list[TrainingPicture]:
        reader, own = Reader(self.start, threads=1), []
        for picture in self.pictures[:: (len(self.pictures) - 1) // _MOST_PICTURES + 1]:
            image_rgb = load_image(picture.path)
            tiles = [_with_pips(reader, image_rgb, mark) for mark in picture.tiles]
            own.append(TrainingPicture.from_full_size(image_rgb, tiles))
        return own


def _with_pips(reader: Reader, image_rgb: Pixels, mark: TileMark) -> TileMark:
    """Labels from other tools seldom have pips, so those found are taken if they fit the face."""
    if mark.tile is None or pips_match_face(mark):
        return mark
    found = mark.model_copy(update={"pips": prelabel_box(reader, image_rgb, mark.box).pips})
    return found if pips_match_face(found) else mark


def _mixed_scene(
    look: DatasetStyle,
    pictures: Sequence[TrainingPicture],
    rng: Generator,
    size_wh: tuple[int, int],
    tile_px: float,
) -> Scene:
    kind = pick(rng, list(_WEIGHTS), list(_WEIGHTS.values()))
    if kind == "cut out" and look.has_tiles:
        return training_scene(rng, size_wh, tile_px, look)
    if kind != "usual" and pictures:
        return pick(rng, pictures).random_crop(rng, size_wh, tile_px)
    return training_scene(rng, size_wh, tile_px)
