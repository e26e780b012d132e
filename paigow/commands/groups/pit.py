"""`paigow pit`."""

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click
from click import argument, option

from paigow.commands.groups import options
from paigow.commands.groups.options import PATH, Command
from paigow.commands.groups.server import change_users, user_options
from paigow.commands.output import CHECK_FAILED, DONE, PlainResult, print_result
from paigow.common.errors import InputError, prefix_errors
from paigow.common.text import format_columns

if TYPE_CHECKING:
    from paigow.evidence.log.database import Database
    from paigow.evidence.log.postgres import PostgresUrl

group = click.Group("pit", help="Gather many tables in one view and one database.")


def _database_options(command: Command) -> Command:
    words = "A PostgreSQL URL, in place of pit.db in the home folder."
    return options.database_option("PAIGOW_PIT_DATABASE", words)(options.home(command))


@contextmanager
def _opened(url: "PostgresUrl | None", home: Path) -> Iterator["Database"]:
    from paigow.common.private_files import make_private_folder
    from paigow.evidence.log.database import Database

    if not url:
        make_private_folder(home)
    with closing(Database(url or home / "pit.db", skip_ping=True)) as database:
        database.migrate()
        yield database


@group.command("serve")
@options.host
@option("--port", type=options.PORT, default=8100, help="0 takes any free port.")
@options.security
@option(
    "--keep-days",
    type=options.NumberRange(0.01, 36500),
    default=30.0,
    help="Then media is deleted.",
)
@_database_options
def _serve(
    host: str,
    port: int,
    login: bool,
    cert: Path | None,
    key: Path | None,
    keep_days: float,
    database: "PostgresUrl | None",
    home: Path,
) -> None:
    """Take the tables' events and media, and serve the pit's pages."""
    from paigow.api.http.server import ServerOptions
    from paigow.api.http.tls import certificate_from_options
    from paigow.api.pit.app import serve_pit

    network = ServerOptions(host, port, home, login, certificate_from_options(cert, key))
    with _opened(database, home) as opened:
        serve_pit(opened, network, keep_days)


@group.command("add")
@argument("name")
@option("--address", required=True, help="Where the table reaches the pit.")
@option("--out", type=PATH, default="pass.toml", help="The pass, for the table's `serve --pit`.")
@option("--trust", type=PATH, help="The pit's certificate or its authority's, if you gave it one.")
@option("--new-log", is_flag=True, help="A revoked table has a new store: keep the old copy apart.")
@_database_options
def _add(
    name: str,
    address: str,
    out: Path,
    trust: Path | None,
    new_log: bool,
    database: "PostgresUrl | None",
    home: Path,
) -> None:
    """Add a table, or give a revoked one a new credential, and write its pass."""
    from paigow.api.http.tls import ensure_self_signed
    from paigow.common.files import read_text, refuse_existing
    from paigow.common.private_files import write_private_file
    from paigow.evidence.pit.roster import add_table
    from paigow.evidence.pit.uplink.pass_file import (
        PitPass,
        extract_certificates,
        parse_pit_address,
    )

    refuse_existing(out)
    address, trusted = parse_pit_address(address), ""
    if address.startswith("https"):
        pem = read_text(trust := trust or ensure_self_signed(home).chain, 1)
        with prefix_errors(trust):
            trusted = extract_certificates(pem)

    def hand_out(token: str) -> None:
        write_private_file(out, PitPass(address, token, trusted).to_toml())

    with _opened(database, home) as opened:
        add_table(opened, name, hand_out, new_log=new_log)
    print(f"Added to the pit in {opened.name}.")
    print(f"Move {out} to the table, and there run: paigow serve --pit {out.name}")


@group.command("revoke")
@argument("name")
@_database_options
def _revoke(name: str, database: "PostgresUrl | None", home: Path) -> None:
    """Refuse a table from now on. What it has sent stays."""
    from paigow.evidence.pit.roster import revoke_table

    with _opened(database, home) as opened:
        revoke_table(opened, name)
    print(f"Revoked: {name}")


@group.command("tables")
@_database_options
@options.as_json
def _tables(database: "PostgresUrl | None", home: Path, as_json: bool) -> None:
    """List the tables, each with the head of the pit's copy of its log."""
    from paigow.evidence.pit.overview import load_overview

    with _opened(database, home) as opened:
        tables = load_overview(opened)["tables"]
    rows = [[each["name"], each["link"], each["head"] or ""] for each in tables]
    print_result(
        PlainResult({"tables": tables}, format_columns(rows) or "No table has been added."), as_json
    )


@group.command("verify")
@argument("name", required=False)
@_database_options
@options.as_json
def _verify(name: str | None, database: "PostgresUrl | None", home: Path, as_json: bool) -> None:
    """Check the pit's copy of one table's log and media, or of every table's."""
    from paigow.evidence.log.verify import verify_log
    from paigow.evidence.pit.files import LogReplica
    from paigow.evidence.pit.overview import load_overview
    from paigow.evidence.pit.roster import find_table

    status = DONE
    with _opened(database, home) as opened:
        only = None if name is None else find_table(opened, name)
        tables = [
            e for e in load_overview(opened)["tables"] if e["key"] and only in (None, e["table"])
        ]
        if not tables:
            raise InputError("the pit has been sent nothing to verify")
        for table in tables:
            copy = LogReplica(opened, table["table"])
            result = verify_log(copy, copy.read_file, key=table["key"])
            about = {"name": table["name"], **result.to_json()}
            print_result(PlainResult(about, f"{table['name']}: {result.describe()}"), as_json)
            status = CHECK_FAILED if result.altered else status
    sys.exit(status)


@group.command("user")
@user_options("viewer or supervisor")
@_database_options
def _user(
    name: str | None, role: str | None, remove: bool, database: "PostgresUrl | None", home: Path
) -> None:
    """List the pit's users, or add, change or remove one."""
    from paigow.api.pit.logins import PitUsers

    with _opened(database, home) as opened:
        change_users(PitUsers(opened), name, role, remove=remove)
