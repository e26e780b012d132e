"""Writing to a store. What `append` has returned is on the disk."""

import json
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from threading import RLock

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from sqlalchemy import Connection, delete, insert, select

from paigow.common.errors import InputError
from paigow.common.json_types import Json
from paigow.common.private_files import write_private_file
from paigow.evidence.log import schema
from paigow.evidence.log.chain import (
    FORMAT_VERSION,
    NO_ROUND,
    Head,
    LoggedEvent,
    PendingEvent,
    sign_event,
    sign_text,
)
from paigow.evidence.log.database import DamagedError, UnwritableError
from paigow.evidence.log.index import BatchWriter
from paigow.evidence.log.media_folder import SCRATCH_FOLDER
from paigow.evidence.log.postgres import PostgresUrl
from paigow.evidence.log.schema import events
from paigow.evidence.log.store_reader import (
    KEY_FILE,
    POINTER_FILE,
    SQLITE_FILE,
    StoreReader,
    is_store,
)

_OWN_FILES = ("lock", "alive", SCRATCH_FOLDER, KEY_FILE)


class Store(StoreReader):
    def __init__(
        self, folder: Path, url: PostgresUrl | None = None, clock: Callable[[], int] = time.time_ns
    ) -> None:
        super().__init__(folder, url)
        self.write_lock = RLock()
        self.on_append: Callable[[], None] = lambda: None
        self.forwarded_seq: int | None = None  # how much of it a pit is known to have, if any
        self._clock = clock
        self._in_doubt: list[
            tuple[PendingEvent, LoggedEvent]
        ] = []  # of a commit that was not answered
        self._landed: list[PendingEvent] = []
        try:
            self._claim()
            self._check_is_its_database()
            self.database.migrate()
            self._key = self._own_key()
            self.last_head = self._checked_head()
            if not self.last_head.seq:
                public = self._key.public_key().public_bytes_raw().hex()
                first = {"version": FORMAT_VERSION, "public_key": public}
                self.append([PendingEvent(NO_ROUND, "store", first)])
            self.save_database_pointer()
        except BaseException:
            self.close()
            raise

    def _claim(self) -> None:
        folder = self.folder
        try:
            folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            foreign = (path for path in folder.iterdir() if path.name not in _OWN_FILES)
            if not is_store(folder) and any(foreign):
                raise InputError(f"{folder}: not an evidence store, and not empty")
            self.lock()
            self.media.clear_scratch()
        except OSError as error:
            raise InputError(f"{folder}: cannot be a store: {error.strerror}") from None

    def _check_is_its_database(self) -> None:
        """A mistyped name must not begin a new log under a new key, or join another store's."""
        if not self.url:
            return
        has_log = self.database.revision() is not None and self._has_events()
        if (self.folder / POINTER_FILE).exists() and not has_log:
            raise InputError(f"{self.database.name} does not hold the log of {self.folder}")
        if has_log and not (self.folder / KEY_FILE).exists() and not is_store(self.folder):
            raise InputError(
                f"{self.database.name} holds another store's log. Give that store's folder as"
                f" --store, or an empty database, or no --database to keep it in {SQLITE_FILE}"
            )

    def _has_events(self) -> bool:
        return bool(self.fetch(self.select_events().limit(1)) or self.head().seq)

    def _own_key(self) -> Ed25519PrivateKey:
        if not self._has_events():
            new = Ed25519PrivateKey.generate()
            pem = new.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
            write_private_file(self.folder / KEY_FILE, pem.decode())
        return self.load_private_key()

    def _checked_head(self) -> Head:
        """Writing on after a cut would sign for it."""
        last = self.fetch(self.select_events().order_by(events.c.seq.desc()).limit(1))
        with self.reading() as connection:
            signed = connection.scalar(
                select(schema.head.c.signature).where(self.owns(schema.head))
            )
        head = last[0].head if last else Head(0, "")
        if signed != (self.sign_head(head) if last else None):
            raise DamagedError(f"{self.folder}: the log's end was changed: run `paigow verify`")
        return head

    def sign_head(self, head: Head) -> str:
        return sign_text(self._key, f"head {head}")

    def now_us(self) -> int:
        return self._clock() // 1000

    def append(
        self,
        entries: Sequence[PendingEvent],
        session_state: Json | None = None,
        also: Callable[[Connection], object] | None = None,
    ) -> list[LoggedEvent]:
        """All or nothing, together with the desk's state if that is given."""
        with self.write_lock:
            links: list[LoggedEvent] = []
            try:
                with self.database.writing() as connection:
                    self._settle_doubt(connection)
                    links = self._append(connection, entries) if entries else []
                    if session_state is not None:
                        connection.execute(delete(schema.desk))
                        connection.execute(
                            insert(schema.desk), {"state": json.dumps(session_state)}
                        )
                    if also:
                        also(connection)
            except UnwritableError:
                self._in_doubt = list(zip(entries, links, strict=False)) or self._in_doubt
                raise
            if links:
                self.last_head = links[-1].head
                self.on_append()
            return links

    def _append(self, connection: Connection, entries: Sequence[PendingEvent]) -> list[LoggedEvent]:
        index = BatchWriter(connection, self.number, {entry.round for entry in entries})
        head, links = self.last_head, []
        for entry in entries:
            timed = entry._replace(time_us=entry.time_us or self.now_us())
            links.append(
                link := sign_event(self._key, head, timed, index.event_count(entry.round) + 1)
            )
            index.add(link, entry.fields)
            head = link.head
        index.save(self.sign_head(head))
        return links

    def take_late_commits(self) -> list[PendingEvent]:
        """Entries whose `append` failed, but only in that the commit's answer was lost."""
        with self.write_lock:
            if self._in_doubt:
                with self.database.writing() as connection:
                    self._settle_doubt(connection)
            landed, self._landed = self._landed, []
        return landed

    def _settle_doubt(self, connection: Connection) -> None:
        if self._in_doubt:
            # Locking the row waits for that commit, should it still be under way.
            query = select(schema.head.c.hash).where(self.owns(schema.head)).with_for_update()
            if connection.scalar(query) == (last := self._in_doubt[-1][1]).hash:
                self.last_head = last.head
                self._landed += (entry for entry, _ in self._in_doubt)
            self._in_doubt = []
