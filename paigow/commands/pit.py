"""`paigow pit`: opening the pit's database, and adding, listing and verifying its tables."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from paigow.commands.output import CHECK_FAILED, DONE, PlainResult, print_result
from paigow.common.errors import InputError, prefix_errors
from paigow.common.files import read_text, refuse_existing
from paigow.common.private_files import make_private_folder, write_private_file
from paigow.common.text import format_columns
from paigow.evidence.log.database import Database
from paigow.evidence.log.postgres import PostgresUrl
from paigow.evidence.log.verify import verify_log
from paigow.evidence.pit.files import LogReplica
from paigow.evidence.pit.overview import load_overview
from paigow.evidence.pit.roster import add_table, find_table
from paigow.evidence.pit.uplink.pass_file import PitPass, extract_certificates, parse_pit_address


@contextmanager
def open_database(url: PostgresUrl | None, home: Path) -> Iterator[Database]:
    """Open the pit's database, which by default is pit.db at home, and bring it up to date."""
    if not url:
        make_private_folder(home)
    with closing(Database(url or home / "pit.db", skip_ping=True)) as database:
        database.migrate()
        yield database


def issue_pass(
    url: PostgresUrl | None,
    home: Path,
    name: str,
    address: str,
    out: Path,
    trust: Path | None,
    *,
    new_log: bool,
) -> None:
    """Add a table to the pit, and write to `out` the pass with which it forwards its log."""
    refuse_existing(out)
    address = parse_pit_address(address)
    certificates = _load_certificates(trust, home) if address.startswith("https") else ""

    def write_pass(token: str) -> None:
        write_private_file(out, PitPass(address, token, certificates).to_toml())

    with open_database(url, home) as database:
        add_table(database, name, write_pass, new_log=new_log)
    print(f"Added to the pit in {database.name}.")
    print(f"Move {out} to the table, and there run: paigow serve --pit {out.name}")


def list_tables(url: PostgresUrl | None, home: Path, as_json: bool) -> None:
    """Print each table's name, link and head."""
    with open_database(url, home) as database:
        tables = load_overview(database)["tables"]
    rows = [[table["name"], table["link"], table["head"] or ""] for table in tables]
    text = format_columns(rows) or "No table has been added."
    print_result(PlainResult({"tables": tables}, text), as_json)


def verify_tables(url: PostgresUrl | None, home: Path, name: str | None, as_json: bool) -> int:
    """Verify the pit's copy of the named table's log, or of all, and return the exit status."""
    status = DONE
    with open_database(url, home) as database:
        wanted_id = None if name is None else find_table(database, name)
        tables = [
            table
            for table in load_overview(database)["tables"]
            if table["key"] and wanted_id in (None, table["table"])
        ]
        if not tables:
            raise InputError("the pit has been sent nothing to verify")
        for table in tables:
            replica = LogReplica(database, table["table"])
            result = verify_log(replica, replica.read_file, key=table["key"])
            fields = {"name": table["name"], **result.to_json()}
            print_result(PlainResult(fields, f"{table['name']}: {result.describe()}"), as_json)
            if result.altered:
                status = CHECK_FAILED
    return status


def _load_certificates(trust: Path | None, home: Path) -> str:
    """Return the certificates that a table is to trust: by default, the pit's self-signed one."""
    from paigow.api.http.tls import ensure_self_signed

    path = trust or ensure_self_signed(home).chain
    pem = read_text(path, max_megabytes=1)
    with prefix_errors(path):
        return extract_certificates(pem)
