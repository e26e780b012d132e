"""Copying a store, even while it is written to. Restoring is the same copy, the other way."""

import shutil
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import insert, select

from paigow.common.errors import InputError
from paigow.evidence.log import schema
from paigow.evidence.log.database import UnwritableError
from paigow.evidence.log.media_folder import MEDIA_FOLDER
from paigow.evidence.log.postgres import PostgresUrl
from paigow.evidence.log.store_reader import KEY_FILE, StoreReader
from paigow.evidence.log.verify import Verification, verify_store

_ROWS_AT_ONCE = 1000


def copy_store(source: StoreReader, target: Path, url: PostgresUrl | None = None) -> Verification:
    """The copy's log is in its folder, unless `url` is given.

    It appears whole or not at all. One that is altered is kept, and said to be so.
    """
    source.load_private_key()
    try:
        if target.exists() and (not target.is_dir() or any(target.iterdir())):
            raise InputError(f"{target}: it is in the way. Name a new folder, or move it aside")
        if source.folder.resolve() in target.resolve().parents:
            raise InputError(f"{target}: a copy cannot lie inside the store")
        target.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=target.parent, prefix=".copying-") as name:
            (part := Path(name) / "store").mkdir(mode=0o700)
            # Media goes both before and after, since retention deletes and play adds meanwhile.
            _copy_new_media(source.folder, part)
            with closing(StoreReader(part, url)) as copy:
                _copy_log(source, copy)
                copy.save_database_pointer()
            _copy_new_media(source.folder, part)
            shutil.copy(source.folder / KEY_FILE, part)
            result = verify_store(part, url=url)
            if target.exists():
                target.rmdir()
            part.rename(target)
    except (OSError, UnwritableError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{target}: cannot be written: {cause}") from None
    return result


def _copy_log(source: StoreReader, copy: StoreReader) -> None:
    copy.database.migrate()
    if copy.head().seq:
        raise InputError(f"{copy.database.name} holds a log already. Name an empty database")
    with source.reading() as original, copy.database.writing() as new:
        for table in (schema.events, schema.head, schema.rounds, schema.tags, schema.desk):
            own = select(table).where(source.owns(table)) if "log" in table.c else select(table)
            rows = original.execute(own.execution_options(yield_per=_ROWS_AT_ONCE))
            for some in rows.mappings().partitions():
                new.execute(insert(table), [dict(row) for row in some])


def _copy_new_media(source: Path, target: Path) -> None:
    for path in (source / MEDIA_FOLDER).glob("*/*/*"):
        copy = target / path.relative_to(source)
        if not copy.exists():
            copy.parent.mkdir(parents=True, exist_ok=True)
            try:
                shutil.copy2(path, copy)
            except FileNotFoundError:
                continue
