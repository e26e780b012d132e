"""A store's pictures and clips, as files that are named by their content."""

import os
import re
import shutil
from contextlib import suppress
from pathlib import Path
from tempfile import mkstemp

from paigow.common.json_types import Json
from paigow.evidence.log.chain import PendingEvent, file_hash
from paigow.evidence.log.database import UnwritableError

MEDIA_FOLDER, SCRATCH_FOLDER = "media", "scratch"
_RESERVE_BYTES = 200_000_000  # pictures stop first, so that the log itself can go on


class MediaFolder:
    def __init__(self, store_folder: Path) -> None:
        self._store, self.scratch = store_folder, store_folder / SCRATCH_FOLDER

    def round_folder(self, label: str) -> Path:
        """A thousand rounds share a parent, since file managers choke on more."""
        return self._store / MEDIA_FOLDER / (re.sub(r"\D", "", label)[:-3] or "0") / label

    def clear_scratch(self) -> None:
        shutil.rmtree(self.scratch, ignore_errors=True)
        self.scratch.mkdir()

    def scratch_file(self, suffix: str) -> Path:
        """On the store's own disk. What is left there is cleared at the next start."""
        try:
            if shutil.disk_usage(self._store).free < _RESERVE_BYTES:
                raise UnwritableError("the disk is nearly full")
            handle, name = mkstemp(suffix, dir=self.scratch)
        except OSError as error:
            raise UnwritableError(str(error.strerror)) from None
        os.close(handle)
        return Path(name)

    def move_in(self, label: str, scratch: Path, fields: Json) -> PendingEvent:
        """Moves a scratch file in. It is evidence once the entry is appended."""
        try:
            with scratch.open("r+b") as file:
                digest = file_hash(file)
                os.fsync(file.fileno())
            folder, size = self.round_folder(label), scratch.stat().st_size
            folder.mkdir(parents=True, exist_ok=True)
            name = scratch.replace(folder / f"{digest[:16]}{scratch.suffix}").name
        except OSError as error:
            raise UnwritableError(str(error.strerror)) from None
        for each in (folder, *folder.parents[:3]):
            with suppress(OSError):  # Windows cannot open a folder
                handle = os.open(each, os.O_RDONLY)
                os.fsync(handle)
                os.close(handle)
        return PendingEvent(
            label, "media", {"file": name, "sha256": digest, "bytes": size, **fields}
        )

    def save(self, label: str, content: bytes, suffix: str, fields: Json) -> PendingEvent:
        scratch = self.scratch_file(suffix)
        try:
            scratch.write_bytes(content)
        except OSError as error:
            scratch.unlink()
            raise UnwritableError(str(error.strerror)) from None
        return self.move_in(label, scratch, fields)
