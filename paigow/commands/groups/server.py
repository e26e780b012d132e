"""The commands that serve the dashboard, and say who may log in to it."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click
from click import IntRange, argument, option

from paigow.commands.groups import options
from paigow.commands.groups.options import PATH, Command
from paigow.common.errors import InputError
from paigow.common.text import parse_choice

if TYPE_CHECKING:
    from paigow.api.auth.users import UserStore
    from paigow.evidence.log.postgres import PostgresUrl

group = click.Group()


@group.command("serve")
@option("--source", help="A USB camera's number, an address, `phone`, a video or a picture folder.")
@option("--table", type=PATH, help="The table file, in place of the one saved from the page.")
@option("--rules", help="Start with no table file, and with these rules.")
@options.models
@options.host
@options.port
@option(
    "--phone-port", type=options.PORT, default=8443, help="Opened only while a phone is the source."
)
@options.security
@options.store
@options.database
@option("--no-store", is_flag=True, help="Keep no evidence, and forget the evening on stopping.")
@option(
    "--keep-days",
    type=options.NumberRange(0.01, 36500),
    default=90.0,
    help="Then a round is deleted.",
)
@option(
    "--keep-gigabytes",
    type=options.NumberRange(0.001, 1e6),
    default=20.0,
    help="The oldest go first.",
)
@option("--pit", type=PATH, help="Forward the store to the pit that gave this pass.")
@options.dataset
@option("--no-collect", is_flag=True, help="Add no unsure or corrected pictures to the dataset.")
@options.home
def _serve(
    source: str | None,
    table: Path | None,
    rules: str | None,
    models: Path,
    host: str,
    port: int,
    phone_port: int,
    login: bool,
    cert: Path | None,
    key: Path | None,
    store: Path | None,
    database: "PostgresUrl | None",
    no_store: bool,
    keep_days: float,
    keep_gigabytes: float,
    pit: Path | None,
    dataset: Path | None,
    no_collect: bool,
    home: Path,
) -> None:
    """Watch a table, and serve the dashboard.

    A camera's password may be given in PAIGOW_CAMERA_PASSWORD, to keep it off the command line.
    """
    from paigow.api.http.server import ServerOptions
    from paigow.api.http.tls import certificate_from_options
    from paigow.commands.serve import LearningOptions, run
    from paigow.evidence.rounds.retention import RetentionPolicy

    if (store or pit) and no_store:
        raise InputError(f"give {'--store' if store else '--pit'} or --no-store, not both")
    # A recording that is tried twice should not carry its bank on from the first time.
    resumes = bool(store) or not (source and os.path.isfile(source))  # noqa: PTH113
    folder = options.store_folder(store, home)
    keeping = RetentionPolicy(folder, keep_days, keep_gigabytes, resumes, database, pit)
    network = ServerOptions(host, port, home, login, certificate_from_options(cert, key))
    password = os.environ.get("PAIGOW_CAMERA_PASSWORD", "")
    own = dataset or options.home_dataset()
    learning = LearningOptions(
        models, not options.is_on_command_line("models"), own, not no_collect
    )
    run(
        source, password, table, rules, learning, network, phone_port, None if no_store else keeping
    )


@group.command("demo")
@option("--seed", type=IntRange(0), help="Chooses another table, and other deals.")
@option("--rules", default="traditional", help="Or casino, or family.")
@options.models
@options.host
@options.port
@options.home
def _demo(seed: int | None, rules: str, models: Path, host: str, port: int, home: Path) -> None:
    """Play rendered rounds through the models into the dashboard."""
    from paigow.api.http.server import ServerOptions
    from paigow.commands.demo import run

    run(seed, rules, models, ServerOptions(host, port, home))


def user_options(roles: str) -> Callable[[Command], Command]:
    def add(command: Command) -> Command:
        command = option("--remove", is_flag=True)(command)
        command = option("--role", help=f"{roles}. Asks for the user's new password.")(command)
        return argument("name", required=False)(command)

    return add


@group.command("user")
@user_options("viewer, dealer or supervisor")
@options.home
def _user(name: str | None, role: str | None, remove: bool, home: Path) -> None:
    """List the dashboard's users, or add, change or remove one."""
    from paigow.api.auth.users import HomeUsers

    change_users(HomeUsers(home), name, role, remove=remove)


def change_users(users: "UserStore", name: str | None, role: str | None, *, remove: bool) -> None:
    if bool(name) != (bool(role) != remove) or (role and remove):
        raise InputError("give a name with either --role or --remove, or nothing to list the users")
    if name and role:
        users.put(name, parse_choice(role, users.roles, "no role"), _new_password())
    elif name:
        users.remove(name)
    for each, user in users.all().items():
        print(f"{each}: {user.role}")


def _new_password() -> str:
    if sys.stdin.isatty():
        return str(click.prompt("Password", hide_input=True, confirmation_prompt=True))
    return sys.stdin.readline().rstrip("\r\n")
