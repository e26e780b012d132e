"""`paigow train`."""

from pathlib import Path

from paigow.commands.progress import progress_bar
from paigow.common.errors import InputError
from paigow.common.text import quote_text, suggest_choices
from paigow.vision.detect.networks import NETWORK_NAMES


def run(folder: Path, only: list[str] | None, steps: int | None, seed: int) -> None:
    for name in only or ():
        if name not in NETWORK_NAMES:
            raise InputError(
                f"no network {quote_text(name)}. {suggest_choices(name, NETWORK_NAMES)}"
            )
    try:
        (folder / "checkpoints").mkdir(parents=True, exist_ok=True)
        for name in only or NETWORK_NAMES:
            _train(name, folder, steps, seed)
    except ModuleNotFoundError as error:
        raise missing_extra_error(error.name) from None
    except OSError as error:
        raise InputError(f"{folder}: cannot be written: {error.strerror}") from error
    print(f"Saved in {folder}. To use these models, pass --models {folder}")


def missing_extra_error(module: str | None, job: str = "training") -> InputError:
    return InputError(f'{job} needs {module}: in the checkout, pip install ".[train]"')


def _train(name: str, folder: Path, steps: int | None, seed: int) -> None:
    from paigow.models.train.onnx_export import update_manifest
    from paigow.models.train.trainer import RECIPES, Trainer

    training = Trainer(RECIPES[name], folder / "checkpoints" / f"{name}.pt", seed)
    total = max(steps or training.recipe.steps, training.step)
    if training.step:
        print(f"{name}: resuming at step {training.step}")
    with progress_bar(transient=False) as progress:
        task = progress.add_task(name, total=total, completed=training.step)
        for loss in training.run(total):
            progress.update(task, advance=1, description=f"{name}, loss {loss:6.3f}")
    training.export(name, folder)
    update_manifest(folder, name, seed, training.step)
