"""A dataset: a folder with upright JPEG files, and their labels in SQLite."""

import hashlib
import io
import re
import sqlite3
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path
from threading import Lock
from typing import Any

from PIL import Image
from pydantic import TypeAdapter

from paigow.common.errors import InputError
from paigow.common.files import is_folder
from paigow.datasets.store.annotations import WAITING, Split, Status, TileMark
from paigow.datasets.store.duplicates import FingerprintIndex, are_near_duplicates, make_fingerprint
from paigow.vision.arrays import Pixels
from paigow.vision.sources.images import load_image

VERSION = 1
INDEX = "dataset.db"
_HELD_BACK_SHARE = 0.2
_BUSY_S = 10
_TILES = TypeAdapter(tuple[TileMark, ...])
_SCHEMA = (
    "CREATE TABLE recordings (recording TEXT PRIMARY KEY, split TEXT NOT NULL)",
    """CREATE TABLE pictures (
        number INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE COLLATE NOCASE, file TEXT NOT NULL,
        width INTEGER NOT NULL, height INTEGER NOT NULL, recording TEXT NOT NULL,
        source TEXT NOT NULL, status TEXT NOT NULL, doubt REAL NOT NULL,
        revision INTEGER NOT NULL, faces TEXT NOT NULL, sketch BLOB NOT NULL, tiles TEXT NOT NULL
    )""",
    "CREATE INDEX queue ON pictures (status, doubt)",
    "CREATE INDEX frames ON pictures (recording)",
    "CREATE INDEX by_face ON pictures (status, faces)",
    f"PRAGMA user_version = {VERSION}",
)
_PICTURES = """SELECT number, name, file, width, height, recording, split, source, status, revision,
    tiles FROM pictures JOIN recordings USING (recording)"""


class NoSuchPictureError(InputError):
    pass


class StaleRevisionError(InputError):
    pass


@dataclass(frozen=True, slots=True)
class Picture:
    number: int
    name: str  # unique, and safe as a file's stem
    path: Path
    size_wh: tuple[int, int]
    recording: str
    split: Split
    source: str
    status: Status
    revision: int
    tiles: tuple[TileMark, ...]


@dataclass(frozen=True, slots=True)
class SavedFile:
    """A picture's file, which no row may name yet."""

    file: str
    size_wh: tuple[int, int]
    fingerprint: bytes


@dataclass(frozen=True, slots=True)
class Origin:
    name: str
    source: str
    recording: str = ""  # if none, that of a picture of the same scene, or else its own
    split: Split | None = None  # for a recording that is new


def is_dataset(folder: Path) -> bool:
    return is_folder(folder) and (folder / INDEX).is_file()


def sanitize_name(text: str) -> str:
    name = re.sub(r"[^\w.-]+", "_", unicodedata.normalize("NFC", text)).strip("_.-")
    return name.encode()[:150].decode(errors="ignore") or "picture"


class Dataset:
    """Threads and processes may share one."""

    def __init__(self, folder: Path, *, create: bool = False) -> None:
        self.folder = folder
        self._sketches, self._sketching = FingerprintIndex(), Lock()
        if not is_dataset(folder):
            if not create:
                raise InputError(f"{folder}: not a dataset. `paigow dataset add` makes one")
            with self._blamed():
                (folder / "pictures").mkdir(parents=True, exist_ok=True)
        with self._connection(writing=create) as database:
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if create and not database.execute("SELECT 1 FROM sqlite_master").fetchone():
                for statement in _SCHEMA:
                    database.execute(statement)
            elif version != VERSION:
                raise InputError(f"{folder}: only datasets of version {VERSION} can be read")

    def picture(self, number: int) -> Picture:
        for picture in self._select("number = ?", number):
            return picture
        raise NoSuchPictureError(f"the dataset has no picture {number}")

    def find_by_name(self, name: str) -> Picture | None:
        return next(iter(self._select("name = ?", sanitize_name(name))), None)

    def pictures(self, statuses: Sequence[Status]) -> Iterator[Picture]:
        numbers = sorted(self.queue(statuses))
        for start in range(0, len(numbers), 200):
            some = numbers[start : start + 200]
            yield from self._select(f"number IN ({_slots(some)}) ORDER BY number", *some)

    def queue(self, statuses: Sequence[Status] = WAITING) -> list[int]:
        """The most doubtful first."""
        query = f"SELECT number FROM pictures WHERE status IN ({_slots(statuses)})"
        return [row[0] for row in self._rows(f"{query} ORDER BY doubt DESC, number", *statuses)]

    def find_by_face(self, face: str, statuses: Sequence[Status]) -> list[int]:
        query = f"SELECT number FROM pictures WHERE status IN ({_slots(statuses)})"
        return sorted(row[0] for row in self._rows(f"{query} AND instr(faces, ?)", *statuses, face))

    def next_frame(self, picture: Picture) -> int | None:
        query = """SELECT number FROM pictures WHERE recording = ? AND number > ?
            AND status != 'discarded' ORDER BY number LIMIT 1"""
        return next((row[0] for row in self._rows(query, picture.recording, picture.number)), None)

    def counts(self) -> dict[Status, int]:
        return dict(self._rows("SELECT status, count(*) FROM pictures GROUP BY status"))

    def fingerprints(self, after: int = 0) -> list[tuple[int, bytes]]:
        return self._rows("SELECT number, sketch FROM pictures WHERE number > ? ORDER BY 1", after)

    def find_duplicate(self, image_rgb: Pixels) -> Picture | None:
        def is_alike(number: int) -> bool:
            path = self.picture(number).path
            return path.exists() and are_near_duplicates(image_rgb, load_image(path))

        with self._fresh_sketches() as sketches:
            number = sketches.find_duplicate(make_fingerprint(image_rgb), is_alike)
        return None if number is None else self.picture(number)

    def save_file(self, image_rgb: Pixels) -> SavedFile:
        Image.fromarray(image_rgb).save(jpeg := io.BytesIO(), "JPEG", quality=95, subsampling=0)
        file = f"{hashlib.sha256(jpeg.getvalue()).hexdigest()[:24]}.jpg"
        with self._blamed():
            (part := self.folder / "pictures" / f"{file}.part").write_bytes(jpeg.getvalue())
            part.replace(part.with_suffix(""))
        return SavedFile(
            file, (image_rgb.shape[1], image_rgb.shape[0]), make_fingerprint(image_rgb)
        )

    def remove_unused(self, files: Sequence[SavedFile]) -> None:
        used = {row[0] for row in self._rows("SELECT file FROM pictures")}
        for file in {each.file for each in files} - used:
            (self.folder / "pictures" / file).unlink(missing_ok=True)

    def find_similar_recording(self, saved: SavedFile) -> str:
        """Loose pictures of one scene must not land on both sides of the split."""
        with self._fresh_sketches() as sketches:
            number = sketches.find_same_scene(saved.fingerprint)
        return "" if number is None else self.picture(number).recording

    @contextmanager
    def transaction(self) -> Iterator["Transaction"]:
        """All that is done with it is kept, or nothing."""
        with self._connection(writing=True) as database:
            yield Transaction(database)

    @contextmanager
    def _fresh_sketches(self) -> Iterator[FingerprintIndex]:
        with self._sketching:
            self._sketches.extend(self.fingerprints(after=max(self._sketches.numbers, default=0)))
            yield self._sketches

    def _select(self, where: str, *values: object) -> list[Picture]:
        return [self._picture(*row) for row in self._rows(f"{_PICTURES} WHERE {where}", *values)]

    def _picture(self, number: int, name: str, file: str, *columns: Any) -> Picture:
        width, height, recording, side, source, status, revision, tiles = columns
        try:
            marks = _TILES.validate_json(tiles)
        except ValueError:
            raise InputError(f"{self.folder}: picture {number}'s labels are damaged") from None
        # A dataset from elsewhere must not lead to files outside itself, here or in an export.
        name, path = sanitize_name(name), self.folder / "pictures" / sanitize_name(file)
        recording = sanitize_name(recording)
        split: Split = "val" if side == "val" else "train"
        return Picture(
            number, name, path, (width, height), recording, split, source, status, revision, marks
        )

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._connection(writing=False) as database:
            return database.execute(query, values).fetchall()

    @contextmanager
    def _connection(self, *, writing: bool) -> Iterator[sqlite3.Connection]:
        with self._blamed(), closing(sqlite3.connect(self.folder / INDEX, _BUSY_S)) as database:
            database.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            with database:
                yield database

    @contextmanager
    def _blamed(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            cause = getattr(error, "strerror", None) or error
            raise InputError(f"{self.folder}: the dataset cannot be used: {cause}") from error


class Transaction:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._run = database.execute

    def add(
        self,
        saved: SavedFile,
        origin: Origin,
        status: Status,
        tiles: Sequence[TileMark],
        doubt: float,
    ) -> int:
        stem = sanitize_name(origin.name)
        names = chain([stem], (f"{stem[:35]}-{nth}" for nth in count(2)))
        query = "SELECT 1 FROM pictures WHERE name = ?"
        name = next(name for name in names if not self._run(query, [name]).fetchone())
        recording = sanitize_name(origin.recording or name)
        if not self._run("SELECT 1 FROM recordings WHERE recording = ?", [recording]).fetchone():
            split = origin.split or self._next_split()
            self._run("INSERT INTO recordings VALUES (?, ?)", (recording, split))
        row = [name, saved.file, *saved.size_wh, recording, origin.source, status, doubt, 1]
        row += [_faces(tiles), saved.fingerprint, _TILES.dump_json(tuple(tiles)).decode()]
        return self._run(f"INSERT INTO pictures VALUES (NULL, {_slots(row)})", row).lastrowid or 0

    def set_labels(
        self, number: int, revision: int, status: Status, tiles: Sequence[TileMark]
    ) -> None:
        """`revision` is the one that these labels were made from."""
        query = """UPDATE pictures SET status = ?, faces = ?, tiles = ?, revision = revision + 1
            WHERE number = ? AND revision = ?"""
        marks = _TILES.dump_json(tuple(tiles)).decode()
        if not self._run(query, (status, _faces(tiles), marks, number, revision)).rowcount:
            raise StaleRevisionError("someone else has changed this picture meanwhile")

    def raise_doubt(self, number: int, doubt: float) -> None:
        self._run("UPDATE pictures SET doubt = max(doubt, ?) WHERE number = ?", (doubt, number))

    def _next_split(self) -> Split:
        """A recording never changes sides, so what is held back was never trained on."""
        query = "SELECT count(*), total(split = 'val') FROM recordings"
        recordings, held_back = self._run(query).fetchone()
        return "val" if held_back < _HELD_BACK_SHARE * recordings else "train"


def _faces(tiles: Sequence[TileMark]) -> str:
    return " ".join(sorted({tile.face for tile in tiles}))


def _slots(values: Sequence[object]) -> str:
    return ", ".join("?" * len(values))
