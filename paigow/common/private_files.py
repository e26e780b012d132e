"""Writing the server's own files: atomically, and for their owner alone."""

import os
import tempfile
from pathlib import Path

from paigow.common.errors import InputError


def make_private_folder(folder: Path) -> None:
    """Make a folder that only its owner can enter. One that exists is left as it is."""
    try:
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    except OSError as error:
        raise InputError(f"{folder}: cannot be made: {error.strerror}") from None


def write_private_file(path: Path, text: str) -> None:
    """Replace a file whole or not at all, with one that only its owner can read."""
    make_private_folder(path.parent)
    try:
        # A temporary file is private from the start, and the rename keeps its mode.
        with tempfile.NamedTemporaryFile(dir=path.parent, suffix=".part", delete=False) as part:
            part.write(text.encode())
            part.flush()
            os.fsync(part.fileno())
        Path(part.name).replace(path)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None
