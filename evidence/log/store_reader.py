"""Reading a store: a folder with its key and media, and its log there or in PostgreSQL.

Any number of processes may read, while one writes.
"""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import load_pem_private_key
from filelock import FileLock, Timeout

from paigow.common.errors import InputError
from paigow.common.files import is_folder, read_text
from paigow.common.private_files import write_private_file
from paigow.common.toml_files import load_toml, parse_section
from paigow.evidence.log import schema
from paigow.evidence.log.database import DamagedError, Database
from paigow.evidence.log.event_log import EventLog
from paigow.evidence.log.media_folder import MediaFolder
from paigow.evidence.log.postgres import PostgresUrl

SQLITE_FILE, POINTER_FILE, KEY_FILE = "evidence.db", "database.toml", "signing-key.pem"
_POINTER_VERSION = 1


class StoreReader(EventLog):
    def __init__(self, folder: Path, url: PostgresUrl | None = None) -> None:
        """Without a `url`, the log is where the folder last had it."""
        if url and is_folder(folder) and (folder / SQLITE_FILE).exists():
            raise InputError(
                f"{folder}: its log is in {SQLITE_FILE}. To move it to PostgreSQL, run"
                " `paigow backup`, and then `paigow restore --database` to a new folder"
            )
        self.folder, self.url = folder, url or _pointed_to(folder)
        self.media = MediaFolder(folder)
        self._lock = FileLock(folder / "lock", thread_local=False)
        super().__init__(Database(self.url or folder / SQLITE_FILE))

    @staticmethod
    @contextmanager
    def open(folder: Path, url: PostgresUrl | None = None) -> Iterator["StoreReader"]:
        if not is_store(folder):
            raise InputError(f"{folder}: not an evidence store: it has no {SQLITE_FILE}")
        with closing(StoreReader(folder, url)) as archive:
            if (revision := archive.database.revision()) is None:
                raise DamagedError(f"{archive.database.name} holds no log")
            if revision != schema.REVISION:
                archive.lock()
                archive.database.migrate()
                archive._lock.release()
            yield archive

    def lock(self) -> None:
        """Against any other writer, until it is closed."""
        try:
            self._lock.acquire(timeout=0)
        except Timeout:
            raise InputError(
                f"{self.folder}: another paigow is writing to this store. Stop it, or give --store"
            ) from None
        except OSError as error:
            raise InputError(f"{self.folder}: cannot be written: {error.strerror}") from None

    def close(self) -> None:
        self.database.close()
        self._lock.release()

    def save_database_pointer(self) -> None:
        """So that later commands need only the folder. The password is left out."""
        import tomli_w

        if self.url:
            pointer = {"version": _POINTER_VERSION, "database": self.url.shown}
            write_private_file(self.folder / POINTER_FILE, tomli_w.dumps(pointer))

    def load_private_key(self) -> Ed25519PrivateKey:
        path = self.folder / KEY_FILE
        try:
            key = load_pem_private_key(read_text(path, 1).encode(), None)
        except (ValueError, TypeError) as error:
            raise InputError(f"{path}: missing or damaged: restore it from a backup") from error
        if not isinstance(key, Ed25519PrivateKey):
            raise InputError(f"{path}: not an Ed25519 key")
        if self.head().seq and key.public_key().public_bytes_raw().hex() != self.public_key:
            raise InputError(f"{path}: not the key that this log was signed with")
        return key


def is_store(folder: Path) -> bool:
    return is_folder(folder) and any((folder / n).is_file() for n in (SQLITE_FILE, POINTER_FILE))


def _pointed_to(folder: Path) -> PostgresUrl | None:
    if not (is_folder(folder) and (folder / POINTER_FILE).is_file()):
        return None
    return load_toml(
        folder / POINTER_FILE,
        _POINTER_VERSION,
        lambda section: PostgresUrl.parse(str(parse_section(section, ["database"])["database"])),
    )
