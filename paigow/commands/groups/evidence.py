"""The commands that check, export and copy an evidence store. All work while a table is served."""

import re
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import TYPE_CHECKING, BinaryIO, cast

import click
from click import Choice, IntRange, argument, option

from paigow.commands.groups import options
from paigow.commands.groups.options import PATH, store_folder
from paigow.commands.output import CHECK_FAILED, DONE, print_result
from paigow.common.errors import InputError
from paigow.common.files import is_folder, read_text, refuse_existing
from paigow.common.text import normalize_text, quote_text

if TYPE_CHECKING:
    from paigow.evidence.log.postgres import PostgresUrl

group = click.Group()


@group.command("verify")
@argument("bundle", type=PATH, required=False)
@options.store
@options.database
@option("--head", help="A head that was copied earlier, or a file that holds it.")
@option("--key", help="The public key that it must be signed with.")
@options.home
@options.as_json
def _verify(
    bundle: Path | None,
    store: Path | None,
    database: "PostgresUrl | None",
    head: str | None,
    key: str | None,
    home: Path,
    as_json: bool,
) -> None:
    """Check a store, or an exported round's ZIP file, and name the first thing altered."""
    from paigow.evidence.log.chain import Head
    from paigow.evidence.log.verify import verify_store

    if key is not None and not re.fullmatch(
        "[0-9a-f]{64}", key := "".join(normalize_text(key).split())
    ):
        raise InputError(f"--key is 64 hexadecimal digits, not {quote_text(key)}")
    if bundle and is_folder(bundle) and not store:
        bundle, store = None, bundle
    if bundle and (store or head):
        raise InputError("a ZIP file is verified alone, without --store or --head")
    if bundle:
        from paigow.evidence.export.bundle import verify_bundle

        result = verify_bundle(bundle, key)
    else:
        if head and not re.match(r"\s*\d+\s*:", normalize_text(head)):
            head = read_text(Path(head), 1).split()[-1]  # a file may gather one a line
        copied = None if head is None else Head.parse(head)
        result = verify_store(store_folder(store, home), copied, key, database)
    print_result(result, as_json)
    sys.exit(CHECK_FAILED if result.altered else DONE)


@group.command("head")
@options.store
@options.database
@options.home
def _head(store: Path | None, database: "PostgresUrl | None", home: Path) -> None:
    """Print the log's head. A copy kept elsewhere shows if the log is later cut or rewritten."""
    from paigow.evidence.log.store_reader import StoreReader

    with StoreReader.open(store_folder(store, home), database) as archive:
        print(archive.head())


@group.command("export")
@argument("label", metavar="ROUND")
@option("--out", type=PATH, help="The ZIP file, in place of round-ROUND.zip.")
@options.store
@options.database
@options.home
def _export(
    label: str, out: Path | None, store: Path | None, database: "PostgresUrl | None", home: Path
) -> None:
    """Write a round's report, media and signatures as one ZIP file."""
    from paigow.evidence.export.bundle import write_bundle
    from paigow.evidence.log.event_log import parse_round_label
    from paigow.evidence.log.store_reader import StoreReader

    with StoreReader.open(store_folder(store, home), database) as archive:
        out = out or Path(f"round-{parse_round_label(label)}.zip")
        _write_new(out, lambda file: write_bundle(archive, label, file))
    print(out)


@group.command("csv")
@argument("what", type=Choice(["rounds", "accounts"], case_sensitive=False))
@option("--evening", type=IntRange(1, 10**9), help="Only this evening's.")
@option("--out", type=PATH, help="A file, in place of standard output.")
@options.store
@options.database
@options.home
def _csv(
    what: str,
    evening: int | None,
    out: Path | None,
    store: Path | None,
    database: "PostgresUrl | None",
    home: Path,
) -> None:
    """Write the stored rounds or accounts for a spreadsheet."""
    from paigow.evidence.export.spreadsheets import accounts_csv, rounds_csv
    from paigow.evidence.log.store_reader import StoreReader

    with StoreReader.open(store_folder(store, home), database) as archive:
        parts = map(
            str.encode, (rounds_csv if what == "rounds" else accounts_csv)(archive, evening)
        )
        if out:
            _write_new(out, lambda file: file.writelines(parts))
        else:
            sys.stdout.buffer.writelines(parts)


@group.command("backup")
@argument("copy", type=PATH)
@options.store
@options.database
@options.home
def _backup(copy: Path, store: Path | None, database: "PostgresUrl | None", home: Path) -> None:
    """Copy the store, with its signing key, to a new folder, and verify the copy."""
    _copy(store_folder(store, home), database, copy, None)


@group.command("restore")
@argument("copy", type=PATH)
@options.store
@options.database
@options.home
def _restore(copy: Path, store: Path | None, database: "PostgresUrl | None", home: Path) -> None:
    """Make the store anew from a backup. An existing store is never overwritten."""
    _copy(copy, None, store_folder(store, home), database)


def _copy(
    source: Path, source_url: "PostgresUrl | None", target: Path, target_url: "PostgresUrl | None"
) -> None:
    from paigow.evidence.export.backups import copy_store
    from paigow.evidence.log.store_reader import StoreReader

    with StoreReader.open(source, source_url) as archive:
        result = copy_store(archive, target, target_url)
    print(f"Copied to {target}.\n{result.describe()}")
    sys.exit(CHECK_FAILED if result.altered else DONE)


def _write_new(path: Path, write: Callable[[BinaryIO], None]) -> None:
    """An earlier export may be the only proof of how things stood, so none is overwritten."""
    refuse_existing(path)
    try:
        with NamedTemporaryFile(dir=path.parent, suffix=".part", delete=False) as part:
            try:
                write(cast(BinaryIO, part))
                part.close()
                Path(part.name).replace(path)
            finally:
                part.close()
                Path(part.name).unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None
