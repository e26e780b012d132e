"""`paigow train`: training the networks from nothing, on rendered scenes."""

from pathlib import Path

from paigow.commands.progress import progress_bar
from paigow.common.errors import InputError
from paigow.common.text import quote_text, suggest_choices
from paigow.vision.detect.networks import NETWORK_NAMES


def run(folder: Path, only: list[str] | None, steps: int | None, seed: int) -> None:
    """Train the networks named in `only`, or else all, each from its checkpoint if it has one."""
    for name in only or ():
        if name not in NETWORK_NAMES:
            suggestion = suggest_choices(name, NETWORK_NAMES)
            raise InputError(f"no network {quote_text(name)}. {suggestion}")
    try:
        (folder / "checkpoints").mkdir(parents=True, exist_ok=True)
        for name in only or NETWORK_NAMES:
            _train_network(name, folder, steps, seed)
    except ModuleNotFoundError as error:
        raise missing_extra_error(error.name) from None
    except OSError as error:
        raise InputError(f"{folder}: cannot be written: {error.strerror}") from error
    print(f"Saved in {folder}. To use these models, pass --models {folder}")


def missing_extra_error(module: str | None, job: str = "training") -> InputError:
    """Return the error for a job that needs a module of the `train` extra."""
    return InputError(f'{job} needs {module}: in the checkout, pip install ".[train]"')


def _train_network(name: str, folder: Path, steps: int | None, seed: int) -> None:
    from paigow.models.train.onnx_export import update_manifest
    from paigow.models.train.trainer import RECIPES, Trainer

    trainer = Trainer(RECIPES[name], folder / "checkpoints" / f"{name}.pt", seed)
    total = max(steps or trainer.recipe.steps, trainer.step)
    if trainer.step:
        print(f"{name}: resuming at step {trainer.step}")
    with progress_bar(transient=False) as progress:
        task = progress.add_task(name, total=total, completed=trainer.step)
        for loss in trainer.run(total):
            progress.update(task, advance=1, description=f"{name}, loss {loss:6.3f}")
    trainer.export(name, folder)
    update_manifest(folder, name, seed, trainer.step)
