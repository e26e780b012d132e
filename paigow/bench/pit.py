"""Timing a pit: from when a table should log an event until the pit's stream shows it."""

import gc
import json
import shutil
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from dataclasses import asdict, dataclass
from http.client import HTTPException
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import NamedTuple

import numpy as np
from rich.progress import Progress
from sqlalchemy import func, select

from paigow.bench.common import fetch, run_server
from paigow.bench.postgres import find_postgres_programs, local_postgres
from paigow.bench.simulated_tables import (
    ROUND_S,
    Script,
    SimulatedTable,
    record_script,
    schedule_steps,
)
from paigow.commands.progress import progress_bar
from paigow.common.errors import InputError
from paigow.evidence.log import schema
from paigow.evidence.log.chain import Head
from paigow.evidence.log.database import Database
from paigow.evidence.log.postgres import PostgresUrl
from paigow.evidence.pit.files import LogReplica
from paigow.evidence.pit.roster import add_table
from paigow.evidence.pit.uplink.pass_file import PitPass

_CATCH_UP_TIMEOUT_S = 120.0
_PLAYER_THREADS = 8  # that play the tables, so that one's wait for the disk holds up few others
_OPEN_FILES_PER_TABLE = 8  # its store, its lock and its sockets
_SPARE_OPEN_FILES = 256


@dataclass(frozen=True, slots=True)
class PitTimes:
    """The figures of `bench pit`. Its times are None if no event was due."""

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


class _AwaitedEvent(NamedTuple):
    seq: int
    due_s: float  # by the monotonic clock


class _Viewer:
    """Follows the pit's stream as its page does, and notes how late each event is shown."""

    def __init__(self, address: str, tables: int) -> None:
        self.shown_seqs = [0] * tables
        self._awaited = [deque[_AwaitedEvent]() for _ in range(tables)]
        self._delays_s: list[float] = []
        Thread(target=self._follow, args=(address,), daemon=True).start()

    def expect(self, table_index: int, seq: int, due_s: float) -> None:
        self._awaited[table_index].append(_AwaitedEvent(seq, due_s))

    def delays_s(self) -> list[float]:
        """Return every expected event's delay. One not yet shown has waited at least until now."""
        now_s = time.monotonic()
        unshown_s = [now_s - event.due_s for awaited in self._awaited for event in awaited]
        return self._delays_s + unshown_s

    def _follow(self, address: str) -> None:
        with suppress(OSError, HTTPException), fetch(f"{address}api/events") as stream:
            for line in stream:
                now_s = time.monotonic()
                if not line.startswith(b"data:"):
                    continue
                state = json.loads(line.removeprefix(b"data:"))
                for table in state.get("tables", ()):
                    seq = Head.parse(table["head"]).seq if table["head"] else 0
                    self._note_shown(table["table"] - 1, seq, now_s)

    def _note_shown(self, table_index: int, seq: int, now_s: float) -> None:
        self.shown_seqs[table_index] = seq
        awaited = self._awaited[table_index]
        while awaited and awaited[0].seq <= seq:
            self._delays_s.append(now_s - awaited.popleft().due_s)


def time_pit(table_count: int, seconds: float, media_megabytes: float) -> PitTimes:
    """Play simulated tables into a real pit for some seconds, and measure how it keeps up."""
    rounds = table_count * seconds / ROUND_S
    with TemporaryDirectory() as scratch, ExitStack() as stack:
        folder = Path(scratch)
        _check_disk_space(folder, table_count, rounds * media_megabytes)
        _raise_open_file_limit(table_count)
        script = record_script(folder / "script")

        programs = find_postgres_programs()
        postgres = stack.enter_context(local_postgres(programs)) if programs else None
        url = PostgresUrl.parse(postgres.url()) if postgres else None
        database = stack.enter_context(closing(Database(url or folder / "pit.db")))
        database.migrate()
        database_option = [f"--database={url.shown}"] if url else []
        pit = stack.enter_context(run_server("pit", "serve", "--home", folder, *database_option))

        tables: list[SimulatedTable] = []
        stack.callback(_close_tables, tables)
        progress = stack.enter_context(progress_bar(transient=True))
        media_bytes = round(media_megabytes * 1e6)
        for index in progress.track(range(table_count), description="opening tables"):
            pit_pass = _admit_table(database, f"Table {index + 1}", pit.address)
            store_folder = folder / "tables" / str(index)
            tables.append(SimulatedTable(store_folder, pit_pass, script, media_bytes))
        viewer = _Viewer(pit.address, table_count)
        _wait_until_caught_up(viewer, tables, database)
        gc.freeze()

        pit_before = pit.usage()
        began_cpu_s = time.process_time()
        began_s = time.monotonic()
        _play_tables(tables, script, began_s, seconds, viewer, progress)
        _wait_until_caught_up(viewer, tables, database)
        pit_after = pit.usage()
        tables_cpu_s = time.process_time() - began_cpu_s
        took_s = max(time.monotonic() - began_s, seconds)

        lost_events, lost_files = _count_losses(tables, database)
        delays_s = viewer.delays_s()
        record_bytes = _measure_record_bytes(database) if postgres else None

    return PitTimes(
        p95_seconds=_percentile(delays_s, 95),
        lost=lost_events,
        lost_files=lost_files,
        median_seconds=_percentile(delays_s, 50),
        slowest_seconds=_percentile(delays_s, 100),
        tables=table_count,
        events=len(delays_s),
        rounds=round(rounds, 1),
        media_megabytes=media_megabytes,
        database="postgresql" if postgres else "sqlite",
        pit_cores=round((pit_after.cpu_s - pit_before.cpu_s) / took_s, 3),
        database_cores=round(postgres.cpu_s / took_s, 3) if postgres else None,
        tables_cores=round(tables_cpu_s / took_s, 3),
        pit_megabytes=round(max(pit_before.resident_megabytes, pit_after.resident_megabytes)),
        record_kilobytes=None if record_bytes is None else round(record_bytes / rounds / 1e3, 1),
    )


def _check_disk_space(folder: Path, table_count: int, media_megabytes: float) -> None:
    # The media lies at the tables, in the database, and for a while in its write-ahead log.
    write_ahead_megabytes = min(media_megabytes, 1000)
    needed_megabytes = 2.1 * media_megabytes + write_ahead_megabytes + table_count + 300
    if needed_megabytes > shutil.disk_usage(folder).free / 1e6:
        raise InputError(
            f"this needs {needed_megabytes:.0f} MB in {folder.parent}: give less --media-megabytes"
        )


def _raise_open_file_limit(table_count: int) -> None:
    """Let this process, and the pit that it starts, open enough files, where Unix limits them."""
    try:
        import resource  # psutil cannot set limits on macOS
    except ImportError:
        return
    needed = _OPEN_FILES_PER_TABLE * table_count + _SPARE_OPEN_FILES
    soft_limit, hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft_limit >= needed:
        return
    if 0 <= hard_limit < needed:
        raise InputError(
            f"{table_count} tables need {needed} open files, and only {hard_limit} are allowed"
        )
    resource.setrlimit(resource.RLIMIT_NOFILE, (needed, hard_limit))


def _admit_table(database: Database, name: str, pit_address: str) -> PitPass:
    tokens: list[str] = []
    add_table(database, name, tokens.append)
    return PitPass(pit_address, tokens[0])


def _close_tables(tables: list[SimulatedTable]) -> None:
    with ThreadPoolExecutor(_PLAYER_THREADS) as pool:
        list(pool.map(SimulatedTable.close, tables))


def _play_tables(
    tables: list[SimulatedTable],
    script: Script,
    began_s: float,
    seconds: float,
    viewer: _Viewer,
    progress: Progress,
) -> None:
    """Play each table's steps when they are due, and tell the viewer which events to expect."""
    task = progress.add_task("playing", total=seconds)
    seqs = [table.store.last_head.seq for table in tables]
    with ExitStack() as stack:
        # A table always plays on the same thread, which keeps its steps in order.
        players = [stack.enter_context(ThreadPoolExecutor(1)) for _ in range(_PLAYER_THREADS)]
        plays = []
        for scheduled in schedule_steps(script, len(tables), seconds):
            index = scheduled.table_index
            due_s = began_s + scheduled.time_s
            time.sleep(max(0, due_s - time.monotonic()))
            for _ in range(scheduled.step.event_count):
                seqs[index] += 1
                viewer.expect(index, seqs[index], due_s)
            player = players[index % _PLAYER_THREADS]
            plays.append(player.submit(tables[index].play, scheduled.round_number, scheduled.step))
            progress.update(task, completed=scheduled.time_s)
        for play in plays:
            play.result()


def _wait_until_caught_up(
    viewer: _Viewer, tables: list[SimulatedTable], database: Database
) -> None:
    """Wait until the pit shows every event and has every file, or until the time is up."""
    deadline_s = time.monotonic() + _CATCH_UP_TIMEOUT_S
    count_wanted_files = select(func.count()).where(schema.files.c.state == "wanted")
    while time.monotonic() < deadline_s:
        if viewer.shown_seqs == [table.store.last_head.seq for table in tables]:
            with database.reading() as connection:
                if not connection.scalar(count_wanted_files):
                    return
        time.sleep(0.1)


def _count_losses(tables: list[SimulatedTable], database: Database) -> tuple[int, int]:
    """Count the events, and the files, that the tables have and the pit does not."""
    lost_events = 0
    lost_files = 0
    for table_id, table in enumerate(tables, start=1):
        replica = LogReplica(database, table_id)
        logged = table.store.fetch(table.store.select_events())
        copied = replica.fetch(replica.select_events())
        lost_events += len(set(logged) - set(copied))
        saved_files = sum(event.kind == "media" for event in logged)
        lost_files += saved_files - len(replica.kept_media(logged))
    return lost_events, lost_files


def _measure_record_bytes(database: Database) -> int:
    """Return PostgreSQL's size of all but the media, with its indexes."""
    sql_tables = (schema.events, schema.rounds, schema.tags, schema.files)
    with database.reading() as connection:
        queries = (select(func.pg_total_relation_size(table.name)) for table in sql_tables)
        return sum(connection.execute(query).scalar_one() for query in queries)


def _percentile(delays_s: list[float], percent: int) -> float | None:
    return float(np.percentile(delays_s, percent).round(3)) if delays_s else None
