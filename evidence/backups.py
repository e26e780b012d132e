"""Copying a store, even while it is written to. Restoring is the same copy, the other way."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from paigow.evidence.archive import DATABASE, KEY_FILE, MEDIA, Archive
from paigow.evidence.verify import Verification, verify_store
from paigow.rules import InputError


def copy_store(source: Path, target: Path) -> Verification:
    """The copy appears whole or not at all. One that is altered is kept, and said to be so."""
    with Archive.opened(source) as archive:
        archive.private_key()
    try:
        if target.exists() and (not target.is_dir() or any(target.iterdir())):
            raise InputError(f"{target}: it is in the way. Name a new folder, or move it aside")
        if source.resolve() in target.resolve().parents:
            raise InputError(f"{target}: a copy cannot lie inside the store")
        target.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=target.parent, prefix=".copying-") as name:
            (part := Path(name) / "store").mkdir(mode=0o700)
            # Media goes both before and after, since retention deletes and play adds meanwhile.
            _copy_new_media(source, part)
            with (
                closing(sqlite3.connect(source / DATABASE)) as original,
                closing(sqlite3.connect(part / DATABASE)) as copy,
            ):
                original.backup(copy)
            _copy_new_media(source, part)
            shutil.copy(source / KEY_FILE, part)
            result = verify_store(part)
            if target.exists():
                target.rmdir()
            part.rename(target)
    except (OSError, sqlite3.Error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{target}: cannot be written: {cause}") from None
    return result


def _copy_new_media(source: Path, target: Path) -> None:
    for path in (source / MEDIA).glob("*/*/*"):
        copy = target / path.relative_to(source)
        if not copy.exists():
            copy.parent.mkdir(parents=True, exist_ok=True)
            try:
                shutil.copy2(path, copy)
            except FileNotFoundError:
                continue
