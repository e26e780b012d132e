"""Opening a ZIP file from elsewhere, within limits."""

import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from paigow.common.errors import InputError
from paigow.common.files import open_file

MAX_FILES = 100_000
# What zipfile raises for damage, a password, or a feature that it lacks.
ZIP_ERRORS = (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError)
_MOST_LIST_BYTES = 400 * MAX_FILES


class _Guarded(io.FileIO):
    """zipfile reads its list of files at once, however long that is said to be."""

    def read(self, size: int | None = -1) -> bytes:
        if size is not None and size > _MOST_LIST_BYTES:
            raise InputError(f"it holds over {MAX_FILES:,} files")
        return super().read(-1 if size is None else size)


@contextmanager
def open_zip(path: Path, most_megabytes: int) -> Iterator[ZipFile]:
    with open_file(path) as file:
        try:
            archive = ZipFile(_Guarded(file.fileno(), closefd=False))
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        except (*ZIP_ERRORS, OSError):
            raise InputError(f"{path}: not a ZIP file, or cut off") from None
        members = archive.infolist()
        if len(members) > MAX_FILES:
            raise InputError(f"{path}: it holds over {MAX_FILES:,} files")
        if sum(member.file_size for member in members) > most_megabytes * 10**6:
            raise InputError(f"{path}: it unpacks to over {most_megabytes:,} MB")
        # Python unpacks the other methods in steps of unbounded size.
        if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in members):
            raise InputError(f"{path}: only plain ZIP compression (deflate) is read")
        yield archive
