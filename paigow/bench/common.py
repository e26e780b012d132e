"""What the benchmarks share: a film, a server, a browser and gauges."""

import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPResponse
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.request import ProxyHandler, build_opener

from paigow.common.errors import InputError
from paigow.rules import ruleset

if TYPE_CHECKING:
    from playwright.sync_api import Page

    from paigow.datasets.simulate.staged_rounds import StagedRound

FRAMES_PER_S, BITS_PER_FRAME = 30, 200_000


def film_play(folder: Path, count: int) -> list["StagedRound"]:
    """Writes play.mp4, of `casino` rounds at 1080p with no pause between them, and table.toml."""
    from paigow.commands.progress import progress_bar
    from paigow.datasets.simulate.film import Film
    from paigow.datasets.simulate.staged_rounds import stage_rounds
    from paigow.datasets.simulate.staged_table import DEMO_SEED, random_staged_table
    from paigow.models.evaluate.round_scores import make_table_layout
    from paigow.table.layout.table import table_toml
    from paigow.vision.sources.h264_writer import write_h264

    room = random_staged_table(DEMO_SEED, ruleset("casino"))
    rounds = list(islice(stage_rounds(room, 0), count))
    (folder / "table.toml").write_text(table_toml(make_table_layout(room)))
    total = (rounds[-1].start_s + rounds[-1].duration_s) * FRAMES_PER_S
    with progress_bar(transient=True) as progress:
        frames = progress.track(
            Film(room).frames(rounds, FRAMES_PER_S), total, description="filming"
        )
        write_h264(folder / "play.mp4", frames, BITS_PER_FRAME, FRAMES_PER_S)
    return rounds


def fetch(url: str) -> HTTPResponse:
    """Through no proxy, since the server is on this machine."""
    answer: HTTPResponse = build_opener(ProxyHandler({})).open(url)
    return answer


def fetch_metrics(address: str) -> str:
    return fetch(f"{address}metrics").read().decode()


def parse_process_metric(samples: list[str], name: str) -> list[float]:
    """One of the process's own, from texts of /metrics."""
    return [float(value) for value in re.findall(f"^process_{name} (.+)", "".join(samples), re.M)]


def peak_megabytes() -> float:
    """Of this process, on Linux. getrusage's peak is inherited from the one that started it."""
    status = Path("/proc/self/status")
    found = re.search(r"VmHWM:\s*(\d+)", status.read_text()) if status.exists() else None
    return int(found[1]) * 1024 / 1e6 if found else 0.0


@contextmanager
def browser_page() -> Iterator["Page"]:
    browser = next(filter(None, map(shutil.which, ("chromium", "google-chrome"))), None)
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        browser = None
    if browser is None:
        raise InputError("this needs Chromium on PATH, and playwright from the `test` extra")
    with sync_playwright() as tool:
        yield tool.chromium.launch(executable_path=browser).new_page()


@contextmanager
def run_server(*arguments: object) -> Iterator[str]:
    """Runs a command that serves, and gives its address."""
    command = [sys.executable, "-m", "paigow", *map(str, arguments), "--port=0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as run:
        try:
            assert run.stdout
            yield run.stdout.readline().split()[1]
        finally:
            run.terminate()
