"""Opening a ZIP file from elsewhere, within limits."""

import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from paigow.common.errors import InputError
from paigow.common.files import BYTES_PER_MEGABYTE, open_file

MAX_FILES = 100_000
MAX_DIRECTORY_BYTES = 400 * MAX_FILES  # of the archive's list of its files

# What zipfile raises for damage, a password, or a feature that it lacks.
ZIP_ERRORS = (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError)


class _LimitedReader(io.FileIO):
    """Refuses huge reads: zipfile reads its list of files at once, whatever its stated size."""

    def read(self, size: int | None = -1) -> bytes:
        if size is not None and size > MAX_DIRECTORY_BYTES:
            raise InputError(f"it holds over {MAX_FILES:,} files")
        return super().read(-1 if size is None else size)


@contextmanager
def open_zip(path: Path, max_megabytes: int) -> Iterator[ZipFile]:
    """Open a ZIP file, unless it holds too many files or unpacks to over `max_megabytes`."""
    with open_file(path) as file:
        try:
            archive = ZipFile(_LimitedReader(file.fileno(), closefd=False))
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        except (*ZIP_ERRORS, OSError):
            raise InputError(f"{path}: not a ZIP file, or cut off") from None
        members = archive.infolist()
        if len(members) > MAX_FILES:
            raise InputError(f"{path}: it holds over {MAX_FILES:,} files")
        if sum(member.file_size for member in members) > max_megabytes * BYTES_PER_MEGABYTE:
            raise InputError(f"{path}: it unpacks to over {max_megabytes:,} MB")
        # Python unpacks the other methods in steps of unbounded size.
        if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in members):
            raise InputError(f"{path}: only plain ZIP compression (deflate) is read")
        yield archive
