"""Writing to a store. What `append` has returned is on the disk."""

import json
import os
import shutil
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import mkstemp
from threading import RLock

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from filelock import FileLock, Timeout
from sqlalchemy import Connection, delete, insert, select
from sqlalchemy.exc import SQLAlchemyError

from paigow.evidence import schema
from paigow.evidence.archive import DATABASE, KEY_FILE, Archive, DamagedError
from paigow.evidence.chain import (
    FORMAT_VERSION,
    NO_ROUND,
    Entry,
    Head,
    Json,
    Link,
    file_hash,
    linked,
    signature,
)
from paigow.evidence.index import Index
from paigow.rules import InputError
from paigow.rules.private_files import write_private

_OWN_FILES = ("lock", "alive", "scratch", KEY_FILE)
_RESERVE_BYTES = 200_000_000  # pictures stop first, so that the log itself can go on


class UnwritableError(InputError):
    pass


class Store(Archive):
    def __init__(self, folder: Path, clock: Callable[[], int] = time.time_ns) -> None:
        super().__init__(folder)
        self.writing = RLock()
        self._clock = clock
        self._lock = FileLock(folder / "lock", thread_local=False)
        try:
            self._claim()
            self._migrate()
            self._key = self._own_key()
            self._head = self._checked_head()
            if not self._head.seq:
                public = self._key.public_key().public_bytes_raw().hex()
                first = {"version": FORMAT_VERSION, "public_key": public}
                self.append([Entry(NO_ROUND, "store", first)])
        except BaseException:
            self.close()
            raise

    def _claim(self) -> None:
        folder = self.folder
        try:
            folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            foreign = (path for path in folder.iterdir() if path.name not in _OWN_FILES)
            if not (folder / DATABASE).exists() and any(foreign):
                raise InputError(f"{folder}: not an evidence store, and not empty")
            self._lock.acquire(timeout=0)
            shutil.rmtree(folder / "scratch", ignore_errors=True)
            (folder / "scratch").mkdir()
        except Timeout:
            raise InputError(
                f"{folder}: another paigow is writing to this store. Stop it, or give --store"
            ) from None
        except OSError as error:
            raise InputError(f"{folder}: cannot be a store: {error.strerror}") from None

    def _migrate(self) -> None:
        with self.reading() as connection:
            if self.revision(connection) != schema.REVISION:
                from alembic import command, config

                settings = config.Config(attributes={"connection": connection})
                settings.set_main_option("script_location", "paigow.evidence:migrations")
                command.upgrade(settings, "head")
                connection.commit()

    def _own_key(self) -> Ed25519PrivateKey:
        with self.reading() as connection:
            is_new = connection.scalar(select(schema.events.c.seq).limit(1)) is None
        if is_new and not self.head().seq:
            new = Ed25519PrivateKey.generate()
            pem = new.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
            write_private(self.folder / KEY_FILE, pem.decode())
        return self.private_key()

    def _checked_head(self) -> Head:
        """Writing on after a cut would sign for it."""
        events = schema.events
        with self.reading() as connection:
            last = connection.execute(select(events).order_by(events.c.seq.desc()).limit(1)).first()
            signed = connection.scalar(select(schema.head.c.signature))
        head = Head(last.seq, Link(*last).hash) if last else Head(0, "")
        if signed != (signature(self._key, f"head {head}") if last else None):
            raise DamagedError(f"{self.folder}: the log's end was changed: run `paigow verify`")
        return head

    def close(self) -> None:
        self.engine.dispose()
        self._lock.release()

    def now_us(self) -> int:
        return self._clock() // 1000

    def append(
        self,
        entries: Sequence[Entry],
        desk: Json | None = None,
        also: Callable[[Connection], object] | None = None,
    ) -> list[Link]:
        """All or nothing, together with the desk's state if that is given."""
        with self.writing:
            try:
                with self.engine.begin() as connection:
                    links = self._append(connection, entries) if entries else []
                    if desk is not None:
                        connection.execute(delete(schema.desk))
                        connection.execute(insert(schema.desk), {"state": json.dumps(desk)})
                    if also:
                        also(connection)
            except SQLAlchemyError as error:
                raise UnwritableError(str(getattr(error, "orig", error))) from None
            if links:
                self._head = Head(links[-1].seq, links[-1].hash)
            return links

    def _append(self, connection: Connection, entries: Sequence[Entry]) -> list[Link]:
        index, head, links = Index(connection, {e.round for e in entries}), self._head, []
        for entry in entries:
            timed = entry._replace(time_us=entry.time_us or self.now_us())
            links.append(link := linked(self._key, head, timed, index.count(entry.round) + 1))
            index.note(link, entry.fields)
            head = Head(link.seq, link.hash)
        connection.execute(insert(schema.events), [link._asdict() for link in links])
        connection.execute(delete(schema.head))
        signed = head._asdict() | {"signature": signature(self._key, f"head {head}")}
        connection.execute(insert(schema.head), signed)
        index.save()
        return links

    def scratch_file(self, suffix: str) -> Path:
        """On the store's own disk. What is left there is cleared at the next start."""
        try:
            if shutil.disk_usage(self.folder).free < _RESERVE_BYTES:
                raise UnwritableError("the disk is nearly full")
            handle, name = mkstemp(suffix, dir=self.folder / "scratch")
        except OSError as error:
            raise UnwritableError(str(error.strerror)) from None
        os.close(handle)
        return Path(name)

    def take_media(self, label: str, scratch: Path, fields: Json) -> Entry:
        """Moves a scratch file in. It is evidence once the entry is appended."""
        try:
            with scratch.open("r+b") as file:
                digest = file_hash(file)
                os.fsync(file.fileno())
            folder, size = self.media_folder(label), scratch.stat().st_size
            folder.mkdir(parents=True, exist_ok=True)
            name = scratch.replace(folder / f"{digest[:16]}{scratch.suffix}").name
        except OSError as error:
            raise UnwritableError(str(error.strerror)) from None
        for each in (folder, *folder.parents[:3]):
            with suppress(OSError):  # Windows cannot open a folder
                handle = os.open(each, os.O_RDONLY)
                os.fsync(handle)
                os.close(handle)
        return Entry(label, "media", {"file": name, "sha256": digest, "bytes": size, **fields})

    def save_media(self, label: str, content: bytes, suffix: str, fields: Json) -> Entry:
        scratch = self.scratch_file(suffix)
        try:
            scratch.write_bytes(content)
        except OSError as error:
            scratch.unlink()
            raise UnwritableError(str(error.strerror)) from None
        return self.take_media(label, scratch, fields)
