"""The camera and the table file in use: opening them, changing them, and saving the change."""

from dataclasses import replace
from pathlib import Path
from threading import Lock
from typing import Protocol

from paigow.common.files import read_text
from paigow.common.private_files import write_private_file
from paigow.common.text import normalize_text
from paigow.runtime.live.feeds import PHONE, Feed, open_feed
from paigow.runtime.live.table_runtime import TableRuntime
from paigow.table.layout.table import Table
from paigow.table.layout.table_file import table_toml
from paigow.vision.sources.camera_address import parse_address


class PhoneCamera(Protocol):
    """The server to which a phone sends its frames."""

    def open_feed(self) -> Feed: ...
    def links(self) -> list[dict[str, str]]: ...
    def close(self) -> None: ...


class CameraSetup:
    """Switches a live table's source, and saves its table file."""

    def __init__(self, runtime: TableRuntime, table_file: Path, phone: PhoneCamera) -> None:
        self.table_file = table_file
        self.phone = phone
        self._runtime = runtime
        # A table file may be shown or copied, so a camera's password is kept out of it.
        self._secret_file = table_file.with_name(f"{table_file.name}.secret")
        self._lock = Lock()

    def use_saved_source(self, source: str, password: str) -> None:
        """Open a table file's source. A relative path starts from that file's folder."""
        is_path = normalize_text(source) != PHONE and not source.isdecimal() and "://" not in source
        source = str(self.table_file.parent / source) if is_path else source
        self.use_source(source, password=password, resumes=True)

    def use_source(
        self, source: str, user: str = "", password: str = "", *, resumes: bool = False
    ) -> None:
        """Open a source. An address with no login takes the one saved for it, if any.

        A video or a folder is played from its start, unless it `resumes`, as at start-up.
        """
        with self._lock:
            if normalize_text(source) == PHONE:
                self._runtime.start(self.phone.open_feed())
                return
            fitting = (
                secret for secret in self._secrets() if parse_address(secret).redacted_url == source
            )
            source = next(fitting, source)
            position = self._runtime.source_position if resumes else None
            self._runtime.start(open_feed(source, user, password, position))
            self.phone.close()

    def save(self, table: Table) -> None:
        """Save the table with the source in use. The file before is kept, with .old added."""
        with self._lock:
            feed = self._runtime.feed
            path = self.table_file
            table = replace(table, source=feed.display_name or None)
            if old := self._runtime.table:
                table = replace(table, chips=old.chips)  # the set-up page does not ask for them
            self._runtime.check_table(table)
            if path.exists():
                write_private_file(path.with_name(f"{path.name}.old"), read_text(path, 1))
            if feed.secret:
                write_private_file(self._secret_file, feed.secret)
            write_private_file(path, table_toml(table))
            self._runtime.set_table(table)

    def _secrets(self) -> list[str]:
        saved = read_text(self._secret_file, 1).strip() if self._secret_file.exists() else ""
        return [secret for secret in (self._runtime.feed.secret, saved) if secret]
