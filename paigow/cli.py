"""The command line. A command's code is imported only when it runs, so that each starts fast."""

import io
import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from paigow.commands.output import BAD_INPUT, complain
from paigow.models.shipped import SHIPPED_MODELS
from paigow.rules import InputError

_app = typer.Typer(
    help="Read Pai Gow tiles through a camera, and judge each round.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

_DEMO_SEED = 28  # green felt
_Json = Annotated[bool, Option("--json", help="Print JSON, and nothing else.")]
_Models = Annotated[
    Path,
    Option(
        help="A folder made by `paigow train`, in place of the shipped models.", show_default=False
    ),
]
_Host = Annotated[str, Option(help="Address to listen on. There is no login.")]
_Port = Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")]


@_app.command("read")
def _read(
    images: Annotated[list[str], Argument(help="JPEG, PNG, WebP, TIFF or BMP.")],
    overlay: Annotated[
        Path | None, Option(help="Save the marked picture to this file, or several to this folder.")
    ] = None,
    models: _Models = SHIPPED_MODELS,
    as_json: _Json = False,
) -> None:
    """List the tiles in pictures."""
    from paigow.commands.read import run

    raise typer.Exit(run(images, overlay, models, as_json))


@_app.command("judge")
def _judge(
    banker: Annotated[str, Option(help='Two hands, such as "6-5 5-1 / 6-6 6-6".')],
    player: Annotated[list[str], Option(help="Two hands. Repeat for each seat.")],
    rules: Annotated[str, Option(help="The rule set.")] = "traditional",
    as_json: _Json = False,
) -> None:
    """Judge typed hands, and say why."""
    from paigow.commands.judge import run

    run(banker, player, rules, as_json)


@_app.command("replay")
def _replay(
    source: Annotated[Path, Argument(help="A video, or a picture of one settled round.")],
    table: Annotated[Path, Option(help="The table file.")],
    models: _Models = SHIPPED_MODELS,
    as_json: _Json = False,
) -> None:
    """Judge every round in a recording."""
    from paigow.commands.replay import run

    run(source, table, models, as_json)


@_app.command("serve")
def _serve(
    source: Annotated[
        str | None, Option(help="A camera's number, an RTSP or HTTP address, a video or a picture.")
    ] = None,
    table: Annotated[
        Path | None, Option(help="The table file. Without it nothing is judged.")
    ] = None,
    models: _Models = SHIPPED_MODELS,
    host: _Host = "127.0.0.1",
    port: _Port = 8000,
) -> None:
    """Show a table on the dashboard."""
    from paigow.commands.serve import run

    run(source, table, models, host, port)


@_app.command("demo")
def _demo(
    seed: Annotated[
        int, Option(min=0, help="Chooses the table, the tiles and the deals.")
    ] = _DEMO_SEED,
    models: _Models = SHIPPED_MODELS,
    host: _Host = "127.0.0.1",
    port: _Port = 8000,
) -> None:
    """Play rendered rounds through the models into the dashboard."""
    from paigow.commands.demo import run

    run(seed, models, host, port)


@_app.command("train")
def _train(
    folder: Annotated[Path, Argument(help="For the models and their checkpoints.")] = Path(
        "runs/models"
    ),
    only: Annotated[list[str] | None, Option(help="finder, pips or faces. May repeat.")] = None,
    steps: Annotated[
        int | None, Option(min=1, help="For each network, in place of its own.")
    ] = None,
    seed: Annotated[int, Option(min=0, max=2**32, help="Chooses the scenes.")] = 0,
) -> None:
    """Train the models on rendered scenes. Run it again to resume."""
    from paigow.commands.train import run

    run(folder, only, steps, seed)


@_app.command("evaluate")
def _evaluate(
    folder: Annotated[Path | None, Argument(help="Pictures with a labels.jsonl.")] = None,
    sheet: Annotated[Path, Option(help="Where a folder's contact sheet of misses goes.")] = Path(
        "misses.png"
    ),
    rounds: Annotated[
        int | None, Option(min=1, help="Film and judge this many rounds instead.")
    ] = None,
    seed: Annotated[int, Option(min=0, help="The first film's seed.")] = 1000,
    models: _Models = SHIPPED_MODELS,
    as_json: _Json = False,
) -> None:
    """Measure on labelled pictures or on rendered rounds."""
    from paigow.commands import evaluate

    if folder is not None and rounds is None:
        raise typer.Exit(evaluate.run_on_pictures(folder, sheet, models, as_json))
    if folder is not None or rounds is None:
        raise InputError("give either a folder of labelled pictures or --rounds")
    evaluate.run_on_rounds(rounds, seed, models, as_json)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name that the terminal cannot show must not cost a verdict.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        _app(prog_name="paigow")
    except InputError as error:
        complain(error)
        sys.exit(BAD_INPUT)
