"""Unpacking a ZIP file of labels and pictures."""

import shutil
from pathlib import Path, PureWindowsPath
from zipfile import ZipInfo

from paigow.common.archives import ZIP_ERRORS, open_zip
from paigow.common.errors import InputError
from paigow.common.text import quote_text

_MOST_MEGABYTES = 20_000
# Pictures hardly shrink, and labels by about ten times.
_MOST_GROWTH, _ANY_GROWTH_BYTES = 50, 100_000_000


def unpack(path: Path, folder: Path) -> None:
    with open_zip(path, _MOST_MEGABYTES) as archive:
        _check(path, archive.infolist(), shutil.disk_usage(folder).free)
        try:
            for member in archive.infolist():
                member.filename = member.filename.replace("\\", "/")
                if member.filename:
                    # No member is read past its stated size, and a link becomes a plain file.
                    archive.extract(member, folder)
        except ZIP_ERRORS as error:
            raise InputError(f"{path}: it is damaged, or locked by a password") from error
        except OSError as error:
            raise InputError(f"{path}: cannot be unpacked: {error.strerror}") from error


def _check(path: Path, members: list[ZipInfo], free_bytes: int) -> None:
    size = sum(member.file_size for member in members)
    if size > max(_ANY_GROWTH_BYTES, _MOST_GROWTH * path.stat().st_size):
        raise InputError(f"{path}: it would unpack to over {_MOST_GROWTH} times its size")
    if size > free_bytes / 2:
        raise InputError(f"{path}: there is not room to unpack it")
    for member in members:
        name = PureWindowsPath(member.filename)
        if name.anchor or ".." in name.parts:
            raise InputError(f"{path}: {quote_text(member.filename)} points outside the archive")
