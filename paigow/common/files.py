"""Opening users' files, with errors that name the cause."""

import codecs
import os
from pathlib import Path
from typing import BinaryIO

from paigow.common.errors import InputError
from paigow.common.text import quote_text


def is_folder(path: Path) -> bool:
    try:
        return path.is_dir()
    except OSError:
        return False  # opening it will name the cause


def refuse_existing(path: Path) -> None:
    if os.path.lexists(path):
        raise InputError(f"{path}: it exists already. Give --out another name")


def open_file(path: Path) -> BinaryIO:
    if "\0" in str(path):
        raise InputError(f"{quote_text(path)} is not a file's name")
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path}: {'a folder, ' if path.is_dir() else ''}not a file")
        return path.open("rb")
    except FileNotFoundError:
        raise InputError(f"{path}: no such file") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from error


def read_text(path: Path, max_megabytes: int, *, may_be_empty: bool = False) -> str:
    """Text as any editor saves it: UTF-8 or UTF-16, any line ends. Lines end in a newline."""
    most_bytes = max_megabytes * 1_000_000
    with open_file(path) as file:
        is_over = os.fstat(file.fileno()).st_size > most_bytes
        raw = b"" if is_over else file.read(most_bytes + 1)
    if is_over or len(raw) > most_bytes:
        raise InputError(f"{path}: the file is over {max_megabytes} MB")
    wide = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = raw.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8 text: save it as UTF-8") from None
    if not (text.strip() or may_be_empty):
        raise InputError(f"{path}: the file is empty")
    return text.replace("\r\n", "\n").replace("\r", "\n")
