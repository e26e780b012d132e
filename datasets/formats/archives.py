"""Unpacking a ZIP file from elsewhere, within limits."""

import shutil
import zipfile
import zlib
from pathlib import Path, PureWindowsPath

from paigow.rules import InputError
from paigow.rules.files import open_file
from paigow.rules.text import quoted

MOST_FILES, MOST_GIGABYTES = 100_000, 20
# Pictures hardly shrink, and labels by about ten times.
_MOST_GROWTH, _ANY_GROWTH_BYTES = 50, 100_000_000


def unpack(path: Path, folder: Path) -> None:
    try:
        with open_file(path) as file, zipfile.ZipFile(file) as archive:
            _check(path, archive.infolist(), shutil.disk_usage(folder).free)
            for member in archive.infolist():
                member.filename = member.filename.replace("\\", "/")
                # No member is read past its stated size, and a link becomes a plain file.
                archive.extract(member, folder)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeError) as error:
        raise InputError(f"{path}: not a ZIP file, or damaged, or locked by a password") from error
    except OSError as error:
        raise InputError(f"{path}: cannot be unpacked: {error.strerror}") from error


def _check(path: Path, members: list[zipfile.ZipInfo], free_bytes: int) -> None:
    size = sum(member.file_size for member in members)
    if len(members) > MOST_FILES or size > MOST_GIGABYTES * 10**9:
        raise InputError(f"{path}: it holds over {MOST_FILES:,} files or {MOST_GIGABYTES} GB")
    if size > max(_ANY_GROWTH_BYTES, _MOST_GROWTH * path.stat().st_size):
        raise InputError(f"{path}: it would unpack to over {_MOST_GROWTH} times its size")
    if size > free_bytes / 2:
        raise InputError(f"{path}: there is not room to unpack it")
    for member in members:
        name = PureWindowsPath(member.filename)
        if name.anchor or ".." in name.parts:
            raise InputError(f"{path}: {quoted(member.filename)} points outside the archive")
        # Python unpacks the other methods in steps of unbounded size.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError(f"{path}: only plain ZIP compression (deflate) is read")
