"""Options that several commands share."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click
from click.core import ParameterSource

from paigow.common.text import normalize_text
from paigow.models.registry.promoted import ModelRegistry

# Each reader words its own error for a missing or unreadable file.
PATH = click.Path(path_type=Path, readable=False)
PORT = click.IntRange(0, 65535)

Command = TypeVar("Command", bound=Callable[..., Any])


class NumberRange(click.FloatRange):
    """Click's own lets "nan" through, and takes no full-width point."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        plain: Any = normalize_text(str(value))
        number = super().convert(plain, param, ctx)
        return self.fail("it is not a number", param, ctx) if math.isnan(number) else number


as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON, and nothing else.")
host = click.option(
    "--host", default="127.0.0.1", help="Any other address needs a login and HTTPS."
)
port = click.option("--port", type=PORT, default=8000, help="0 takes any free port.")
store = click.option(
    "--store", type=PATH, help="The evidence store, in place of `evidence` in the home folder."
)
dataset = click.option(
    "--dataset", type=PATH, help="Your pictures, in place of `dataset` in the home folder."
)


def database_option(variable: str, words: str) -> Callable[[Command], Command]:
    def parsed(context: click.Context, _: object, url: str | None) -> object:
        if url is None:
            return None
        from paigow.evidence.log.postgres import PostgresUrl

        return PostgresUrl.parse(url)

    return click.option(
        "--database", metavar="URL", envvar=variable, show_envvar=True, callback=parsed, help=words
    )


def database(command: Command) -> Command:
    words = "A PostgreSQL database for the store's log. The store remembers all but its password."
    return database_option("PAIGOW_DATABASE", words)(command)


def security(command: Command) -> Command:
    for option in (
        click.option("--key", type=PATH, help="Its key, if that is in another file."),
        click.option(
            "--cert", type=PATH, help="A PEM certificate, in place of the self-signed one."
        ),
        click.option(
            "--login", is_flag=True, help="Ask for a login on localhost too, as behind a proxy."
        ),
    ):
        command = option(command)
    return command


def _home_option(*, expose_value: bool) -> Callable[[Command], Command]:
    def note(context: click.Context, _: object, folder: Path) -> Path:
        context.meta["home"] = folder
        return folder

    return click.option(
        "--home",
        type=PATH,
        envvar="PAIGOW_HOME",
        default=click.get_app_dir("paigow"),
        is_eager=True,
        expose_value=expose_value,
        callback=note,
        help="Holds the users, the promoted models, and by default the table, store and dataset.",
    )


def home(command: Command) -> Command:
    return _home_option(expose_value=True)(command)


def models(command: Command) -> Command:
    """Its default lies in the home folder, so it brings `--home` unless `home` stands below it."""

    def or_in_use(context: click.Context, _: object, folder: Path | None) -> Path:
        return folder or ModelRegistry(context.meta["home"]).in_use

    if not any(each.name == "home" for each in getattr(command, "__click_params__", ())):
        command = _home_option(expose_value=False)(command)
    words = "A model folder, in place of the promoted or else the shipped one."
    return click.option("--models", type=PATH, callback=or_in_use, help=words)(command)


def is_on_command_line(name: str) -> bool:
    return click.get_current_context().get_parameter_source(name) == ParameterSource.COMMANDLINE


def home_folder() -> Path:
    return Path(click.get_current_context().meta["home"])


def home_dataset() -> Path:
    return home_folder() / "dataset"


def store_folder(store: Path | None, home: Path) -> Path:
    return store or home / "evidence"
