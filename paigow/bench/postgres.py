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
from typing import Any
from urllib.parse import quote

import psycopg

from paigow.common.errors import InputError

_START_S = 60


def find_postgres_programs() -> Path | None:
    """Their folder. Debian keeps them off the PATH."""
    if found := shutil.which("initdb"):
        return Path(found).resolve().parent
    debian = Path("/usr/lib/postgresql").glob("[1-9][0-9]/bin/initdb")
    return max((path.parent for path in debian), default=None)


class LocalPostgres:
    def __init__(self, programs: Path, folder: Path, settings: dict[str, str]) -> None:
        self._programs, self._folder = programs, folder
        self._settings = {
            "listen_addresses": "",
            "unix_socket_directories": str(folder),
            **settings,
        }
        self._as: dict[str, Any] = {"cwd": folder}
        self.process: subprocess.Popen[bytes] | None = None
        if os.geteuid() == 0:  # as whom it refuses to run
            shutil.chown(folder, "nobody")
            self._as["user"] = "nobody"
        options = "--no-sync", "--auth=trust", "--username=paigow", "--encoding=UTF8", "--locale=C"
        made = subprocess.run(
            [programs / "initdb", *options, "data"], capture_output=True, **self._as
        )
        if made.returncode:
            raise InputError(
                f"PostgreSQL could not be set up: {made.stderr.decode(errors='replace')}"
            )

    def url(self, name: str = "postgres") -> str:
        return f"postgresql://paigow@/{name}?host={quote(str(self._folder))}"

    def start(self) -> None:
        settings = (f"--{name}={value}" for name, value in self._settings.items())
        command = [str(self._programs / "postgres"), "-D", "data", *settings]
        deadline_s = time.monotonic() + _START_S
        while True:
            # After a crash it gives up for as long as any of its old processes lives.
            if self.process is None or self.process.poll() is not None:
                self.process = subprocess.Popen(command, stderr=subprocess.DEVNULL, **self._as)
            try:
                psycopg.connect(self.url()).close()
                return
            except psycopg.OperationalError as error:
                if time.monotonic() > deadline_s:
                    raise InputError(f"PostgreSQL did not start: {error}") from None
                time.sleep(0.02)

    def stop(self) -> None:
        if self.process:
            self.process.send_signal(signal.SIGQUIT)
            self.process.wait()


@contextmanager
def local_postgres(programs: Path, **settings: str) -> Iterator[LocalPostgres]:
    with TemporaryDirectory(prefix="pg") as folder:
        server = LocalPostgres(programs, Path(folder), settings)
        try:
            server.start()
            yield server
        finally:
            server.stop()
