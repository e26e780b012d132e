"""Files that the server writes: replaced whole or not at all, and only for their owner."""

import os
import tempfile
from pathlib import Path

from paigow.common.errors import InputError


def make_private_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    except OSError as error:
        raise InputError(f"{folder}: cannot be made: {error.strerror}") from None


def write_private_file(path: Path, text: str) -> None:
    make_private_folder(path.parent)
    try:
        with tempfile.NamedTemporaryFile(dir=path.parent, suffix=".part", delete=False) as part:
            part.write(text.encode())
            part.flush()
            os.fsync(part.fileno())
        Path(part.name).replace(path)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None
