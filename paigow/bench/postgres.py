"""A throwaway PostgreSQL server, which listens only on a socket in a private folder."""

import os
import shutil
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

import psycopg

from paigow.common.errors import InputError

_START_TIMEOUT_S = 60
_INITDB_OPTIONS = [
    "--no-sync",
    "--auth=trust",
    "--username=paigow",
    "--encoding=UTF8",
    "--locale=C",
]


def find_postgres_programs() -> Path | None:
    """Return the folder of PostgreSQL's programs, or None if no server can be run here."""
    if not hasattr(os, "geteuid"):  # this one relies on Unix's users, signals and sockets
        return None
    if found := shutil.which("initdb"):
        return Path(found).resolve().parent
    # Debian keeps them off the PATH.
    debian = Path("/usr/lib/postgresql").glob("[1-9][0-9]/bin/initdb")
    return max((path.parent for path in debian), default=None)


class LocalPostgres:
    """A server with its data and its socket in `folder`."""

    def __init__(self, programs: Path, folder: Path, settings: dict[str, str]) -> None:
        self.process: subprocess.Popen[bytes] | None = None
        self.cpu_s = 0.0  # known once it has been stopped
        self._programs = programs
        self._folder = folder
        self._settings = {
            "listen_addresses": "",
            "unix_socket_directories": str(folder),
            **settings,
        }
        self._user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
        if self._user:
            shutil.chown(folder, self._user)
        command = [str(programs / "initdb"), *_INITDB_OPTIONS, "data"]
        initdb = subprocess.run(command, capture_output=True, cwd=folder, user=self._user)
        if initdb.returncode:
            cause = initdb.stderr.decode(errors="replace")
            raise InputError(f"PostgreSQL could not be set up: {cause}")

    def url(self, name: str = "postgres") -> str:
        return f"postgresql://paigow@/{name}?host={quote(str(self._folder))}"

    def start(self) -> None:
        """Start the server, or start it again after a crash, and wait until it answers."""
        settings = (f"--{name}={value}" for name, value in self._settings.items())
        command = [str(self._programs / "postgres"), "-D", "data", *settings]
        deadline_s = time.monotonic() + _START_TIMEOUT_S
        while True:
            # After a crash it gives up for as long as any of its old processes lives.
            if self.process is None or self.process.poll() is not None:
                self.process = subprocess.Popen(
                    command, stderr=subprocess.DEVNULL, cwd=self._folder, user=self._user
                )
            try:
                psycopg.connect(self.url()).close()
                return
            except psycopg.OperationalError as error:
                if time.monotonic() > deadline_s:
                    raise InputError(f"PostgreSQL did not start: {error}") from None
                time.sleep(0.02)

    def stop(self) -> None:
        """Stop the server at once, and note the CPU time that it used."""
        if self.process:
            # A child's time, with its own children's, is counted once it has been waited for.
            before_s = _children_cpu_s()
            self.process.send_signal(signal.SIGQUIT)
            self.process.wait()
            self.cpu_s = _children_cpu_s() - before_s


def _children_cpu_s() -> float:
    times = os.times()
    return times.children_user + times.children_system


@contextmanager
def local_postgres(programs: Path, **settings: str) -> Iterator[LocalPostgres]:
    """Run a new, empty server for as long as the block lasts."""
    with TemporaryDirectory(prefix="pg") as folder:
        server = LocalPostgres(programs, Path(folder), settings)
        try:
            server.start()
            yield server
        finally:
            server.stop()
