"""Timing a pit: from when a table should log an event until the pit's stream shows it."""

import gc
import json
import resource
import shutil
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import asdict, dataclass
from http.client import HTTPException
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

import numpy as np
from sqlalchemy import func, select

from paigow.bench.common import fetch, fetch_metrics, parse_process_metric, run_server
from paigow.bench.postgres import find_postgres_programs, local_postgres
from paigow.bench.simulated_tables import ROUND_S, SimulatedTable, record_script, timetable
from paigow.commands.progress import progress_bar
from paigow.common.errors import InputError
from paigow.evidence.log import schema
from paigow.evidence.log.chain import Head
from paigow.evidence.log.database import Database
from paigow.evidence.log.postgres import PostgresUrl
from paigow.evidence.pit.files import LogReplica
from paigow.evidence.pit.roster import add_table
from paigow.evidence.pit.uplink.pass_file import PitPass

_SETTLE_S = 120.0
_PLAYERS = 8  # threads that play the tables, so that one's wait for the disk holds up few others
_FILES_EACH = 8  # open at once for a table: its store, its lock and its sockets


@dataclass(frozen=True, slots=True)
class PitTimes:
    p95_seconds: float | None
    lost: int  # events that the pit's copy lacks, or holds in another form
    lost_files: int
    median_seconds: float | None
    slowest_seconds: float | None
    tables: int
    events: int
    rounds: float
    media_megabytes: float  # of a round
    database: str
    pit_cores: float
    database_cores: float | None  # None where it runs within the pit
    tables_cores: float
    pit_megabytes: float
    record_kilobytes: float | None  # of a round in PostgreSQL, with its indexes and without media

    def to_json(self) -> object:
        return asdict(self)

    def describe(self) -> str:
        values = ((name.replace("_", " "), value) for name, value in asdict(self).items())
        return "\n".join(f"{name}: {value}" for name, value in values if value is not None)


class _Viewer:
    """Follows the stream as the pit's page does."""

    def __init__(self, address: str, tables: int) -> None:
        self.awaited = [deque[tuple[int, float]]() for _ in range(tables)]  # seqs, and when due
        self.shown, self.delays_s = [0] * tables, list[float]()
        Thread(target=self._follow, args=(address,), daemon=True).start()

    def _follow(self, address: str) -> None:
        with suppress(OSError, HTTPException), fetch(f"{address}api/events") as stream:
            for line in map(bytes.decode, stream):
                now_s = time.monotonic()
                for table in json.loads(line[5:]).get("tables", ()) if line[:5] == "data:" else ():
                    place = table["table"] - 1
                    self.shown[place] = Head.parse(table["head"]).seq if table["head"] else 0
                    awaited = self.awaited[place]
                    while awaited and awaited[0][0] <= self.shown[place]:
                        self.delays_s.append(now_s - awaited.popleft()[1])


def time_pit(count: int, seconds: float, media_megabytes: float) -> PitTimes:
    rounds = count * seconds / ROUND_S
    with TemporaryDirectory() as name, ExitStack() as stack:
        folder = Path(name)
        _make_room(folder, count, rounds * media_megabytes)
        script = record_script(folder / "script")
        url, database_cpu_s = stack.enter_context(_postgres_if_any())
        database = stack.enter_context(closing(Database(url or folder / "pit.db")))
        database.migrate()
        where = [f"--database={url.shown}"] if url else []
        address = stack.enter_context(run_server("pit", "serve", "--home", folder, *where))
        closer, tables = stack.enter_context(ThreadPoolExecutor(_PLAYERS)), list[SimulatedTable]()
        stack.callback(lambda: list(closer.map(SimulatedTable.close, tables)))
        progress = stack.enter_context(progress_bar(transient=True))
        for place in progress.track(range(count), description="opening tables"):
            add_table(database, f"Table {place + 1}", (tokens := list[str]()).append)
            own, pit = folder / "tables" / str(place), PitPass(address, tokens[0])
            tables.append(SimulatedTable(own, pit, script, round(media_megabytes * 1e6)))
        viewer = _Viewer(address, count)
        _settle(viewer, tables, database)
        gc.freeze()

        samples, own_cpu_s, began_s = (
            [fetch_metrics(address)],
            time.process_time(),
            time.monotonic(),
        )
        task = progress.add_task("playing", total=seconds)
        with ExitStack() as playing:
            players = [playing.enter_context(ThreadPoolExecutor(1)) for _ in range(_PLAYERS)]
            plays, seqs = [], [table.store.last_head.seq for table in tables]
            for at_s, place, number, step in timetable(script, count, seconds):
                time.sleep(max(0, began_s + at_s - time.monotonic()))
                for _ in range(len(step.entries) or 1):
                    seqs[place] += 1
                    viewer.awaited[place].append((seqs[place], began_s + at_s))
                plays.append(players[place % _PLAYERS].submit(tables[place].play, number, step))
                progress.update(task, completed=at_s)
            for play in plays:
                play.result()
        _settle(viewer, tables, database)
        samples.append(fetch_metrics(address))
        own_cpu_s, took_s = (
            time.process_time() - own_cpu_s,
            max(time.monotonic() - began_s, seconds),
        )

        lost, lost_files = _losses(tables, database)
        # What was never shown has waited at least until now.
        unshown_s = [time.monotonic() - due_s for each in viewer.awaited for _, due_s in each]
        record_bytes = _record_bytes(database) if url else None
    delays_s, pit_cpu_s = (
        viewer.delays_s + unshown_s,
        parse_process_metric(samples, "cpu_seconds_total") or [0],
    )
    median, p95, slowest = (
        np.percentile(delays_s, [50, 95, 100]).round(3).tolist() if delays_s else [None] * 3
    )
    return PitTimes(
        *(p95, lost, lost_files, median, slowest, count, len(delays_s), round(rounds, 1)),
        media_megabytes,
        database="postgresql" if url else "sqlite",
        pit_cores=round((pit_cpu_s[-1] - pit_cpu_s[0]) / took_s, 3),
        database_cores=round(database_cpu_s[0] / took_s, 3) if url else None,
        tables_cores=round(own_cpu_s / took_s, 3),
        pit_megabytes=round(
            max(parse_process_metric(samples, "resident_memory_bytes"), default=0) / 1e6
        ),
        record_kilobytes=record_bytes and round(record_bytes / rounds / 1e3, 1),
    )


def _make_room(folder: Path, tables: int, media_megabytes: float) -> None:
    # The media lies at the tables, in the database, and for a while in its write-ahead log.
    needed, free = (
        2.1 * media_megabytes + min(media_megabytes, 1000) + tables + 300,
        shutil.disk_usage(folder).free / 1e6,
    )
    if needed > free:
        raise InputError(
            f"this needs {needed:.0f} MB in {folder.parent}: give less --media-megabytes"
        )
    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    if allowed < (wanted := _FILES_EACH * tables + 256):
        if 0 <= most < wanted:
            raise InputError(
                f"{tables} tables need {wanted} open files, and only {most} are allowed"
            )
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))


@contextmanager
def _postgres_if_any() -> Iterator[tuple[PostgresUrl | None, list[float]]]:
    """The list is given the server's CPU seconds, once it has stopped."""
    cpu_s: list[float] = []
    if (programs := find_postgres_programs()) is None:
        yield None, cpu_s
        return
    with local_postgres(programs) as server:
        yield PostgresUrl.parse(server.url()), cpu_s
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu_s.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


def _settle(viewer: _Viewer, tables: list[SimulatedTable], database: Database) -> None:
    deadline_s = time.monotonic() + _SETTLE_S
    wanted = select(func.count()).where(schema.files.c.state == "wanted")
    while time.monotonic() < deadline_s:
        if viewer.shown == [table.store.last_head.seq for table in tables]:
            with database.reading() as connection:
                if not connection.scalar(wanted):
                    return
        time.sleep(0.1)


def _losses(tables: list[SimulatedTable], database: Database) -> tuple[int, int]:
    events = files = 0
    for place, table in enumerate(tables):
        copy, logged = (
            LogReplica(database, place + 1),
            table.store.fetch(table.store.select_events()),
        )
        events += len(set(logged) - set(copy.fetch(copy.select_events())))
        files += sum(link.kind == "media" for link in logged) - len(copy.kept_media(logged))
    return events, files


def _record_bytes(database: Database) -> int:
    kept = (schema.events, schema.rounds, schema.tags, schema.files)
    with database.reading() as connection:
        sizes = (select(func.pg_total_relation_size(table.name)) for table in kept)
        return sum(connection.execute(size).scalar_one() for size in sizes)
