"""Trains a network on freshly rendered scenes, from its checkpoint if there is one.

ultralytics supplies the YOLO models, losses and weight averaging. Its trainer is not used: that
reads square pictures from disk, and these are small crops that never leave memory.
"""

import paigow.models.train.ultralytics_offline  # noqa: F401

# isort: split
import pickle
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from numpy.random import Generator
from ultralytics.utils.torch_utils import ModelEMA

from paigow.common.errors import InputError
from paigow.datasets.render.sampling import SeedStream
from paigow.models.train import dice_samples, networks, tile_samples
from paigow.models.train.onnx_export import export_onnx
from paigow.models.train.onnx_import import load_for_training
from paigow.models.train.tile_samples import Batch

_POOL_SCENES, _TYPICAL_SCENES = 1500, 64
_CHECKPOINT_STEPS = 250
_WARM_UP_STEPS = 200
_COOLING_SHARE = 0.5


@dataclass(frozen=True, slots=True)
class Recipe:
    network: Callable[[], torch.nn.Module]
    scene: Callable[..., Any]  # of a generator
    batch: Callable[[Generator, list[Any]], Batch]  # of those scenes
    batch_size: int
    fresh_scenes: int  # for each step; the rest of a batch is drawn from recent ones
    steps: int
    learning_rate: float


RECIPES = {
    "finder": Recipe(
        networks.build_tile_finder,
        tile_samples.render_finder_scene,
        tile_samples.make_finder_batch,
        16,
        4,
        30500,
        3e-3,
    ),
    "pips": Recipe(
        networks.build_pip_detector,
        tile_samples.render_reader_scene,
        tile_samples.make_pip_batch,
        32,
        2,
        20000,
        6e-3,
    ),
    "faces": Recipe(
        networks.FaceClassifier,
        tile_samples.render_reader_scene,
        tile_samples.make_face_batch,
        64,
        3,
        27000,
        3e-3,
    ),
    "dice": Recipe(
        networks.build_dice_detector,
        dice_samples.render_dice_scene,
        dice_samples.make_dice_batch,
        24,
        6,
        12000,
        6e-3,
    ),
}


class Trainer:
    """It begins from nothing, or from the exported network `start`."""

    def __init__(
        self, recipe: Recipe, checkpoint: Path, seed: int, start: Path | None = None
    ) -> None:
        torch.manual_seed(seed)
        self.recipe, self.checkpoint, self.seed = recipe, checkpoint, seed
        self.step = 0
        self._model: Any = recipe.network().train()
        if start:
            load_for_training(self._model, start, self.typical_images)
        self._model.to(memory_format=torch.channels_last)
        weights = list(self._model.parameters())
        self._optimiser = torch.optim.AdamW(
            [
                {"params": [weight for weight in weights if weight.ndim > 1], "weight_decay": 0.03},
                {"params": [weight for weight in weights if weight.ndim <= 1], "weight_decay": 0},
            ],
            fused=True,
        )
        self._average = ModelEMA(self._model, decay=0.998, tau=1000)
        if checkpoint.exists():
            self._resume()

    @property
    def network(self) -> torch.nn.Module:
        """The running average of the weights, which reads better than the latest."""
        network: torch.nn.Module = self._average.ema
        return network

    @cached_property
    def typical_images(self) -> torch.Tensor:
        rng = SeedStream.TRAINING.rng(self.seed)
        scenes = [self.recipe.scene(rng) for _ in range(_TYPICAL_SCENES)]
        return _tensors(self.recipe.batch(rng, scenes))["img"]

    def export(self, name: str, folder: Path) -> None:
        export_onnx(name, self.network, folder, lambda: self.typical_images)

    def run(self, steps: int) -> Iterator[float]:
        """Go on until `steps` are done in all, yielding each step's loss."""
        recipe = self.recipe
        rng = SeedStream.TRAINING.rng(self.seed, self.step)
        pool: deque[object] = deque(maxlen=_POOL_SCENES)
        pool.extend(recipe.scene(rng) for _ in range(min(steps - self.step, _POOL_SCENES // 4)))
        while self.step < steps:
            pool.extend(recipe.scene(rng) for _ in range(recipe.fresh_scenes))
            drawn = [pool[index] for index in rng.integers(len(pool), size=recipe.batch_size)]
            cooling = (steps - self.step) / (steps * _COOLING_SHARE)
            rate = recipe.learning_rate * min((self.step + 1) / _WARM_UP_STEPS, 1, cooling)
            loss = self._learn(recipe.batch(rng, drawn), rate)
            self.step += 1
            if self.step % _CHECKPOINT_STEPS == 0 or self.step == steps:
                self._save()
            yield loss

    def _learn(self, batch: Batch, rate: float) -> float:
        for group in self._optimiser.param_groups:
            group["lr"] = rate
        self._optimiser.zero_grad()
        loss = self._model.loss(_tensors(batch))[0].sum() / self.recipe.batch_size
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self._model.parameters(), 10)
        self._optimiser.step()
        self._average.update(self._model)
        return float(loss.detach())

    def _parts(self) -> dict[str, Any]:
        return {"model": self._model, "average": self._average.ema, "optimiser": self._optimiser}

    def _save(self) -> None:
        state = {name: part.state_dict() for name, part in self._parts().items()}
        unfinished = self.checkpoint.with_suffix(".partial")
        torch.save({"version": 1, "step": self.step, "seed": self.seed, **state}, unfinished)
        unfinished.replace(self.checkpoint)

    def _resume(self) -> None:
        try:
            state = torch.load(self.checkpoint, weights_only=True)
            for name, part in self._parts().items():
                part.load_state_dict(state[name])
        except (RuntimeError, KeyError, EOFError, OSError, pickle.UnpicklingError) as error:
            raise InputError(
                f"{self.checkpoint}: not a checkpoint of this network. Remove it to start afresh."
            ) from error
        if state["seed"] != self.seed:
            raise InputError(f"{self.checkpoint}: was started with seed {state['seed']}")
        self.step = self._average.updates = state["step"]


def _tensors(batch: Batch) -> dict[str, torch.Tensor]:
    tensors = {name: torch.from_numpy(values) for name, values in batch.items()}
    return tensors | {"img": tensors["img"].permute(0, 3, 1, 2) / 255}
