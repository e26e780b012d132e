"""Measuring time, CPU and memory."""

import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median


@dataclass(frozen=True, slots=True)
class Usage:
    """What a process has used, at one moment."""

    cpu_s: float  # user and system, since it started
    resident_megabytes: float


def time_call(job: Callable[[], object]) -> float:
    """Run a job once, and return the seconds that it took."""
    began_s = time.perf_counter()
    job()
    return time.perf_counter() - began_s


def median_seconds(job: Callable[[], object], repeats: int) -> float:
    """Return a job's median time, after one run that warms it up and is not counted."""
    job()
    return median(time_call(job) for _ in range(repeats))


def format_ms(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms"


def read_usage(pid: int) -> Usage:
    """Return what a process and its living children use, or zeros where that cannot be told."""
    try:
        import psutil
    except ImportError:  # on Linux it needs `resource`, which a benchmark must not
        return Usage(0.0, 0.0)

    # On Windows a virtual environment's python.exe only launches the real one, as its child.
    parent = psutil.Process(pid)
    cpu_s = 0.0
    resident_bytes = 0
    for process in (parent, *parent.children(recursive=True)):
        times = process.cpu_times()
        cpu_s += times.user + times.system
        resident_bytes += process.memory_info().rss
    return Usage(cpu_s, resident_bytes / 1e6)


def peak_megabytes() -> float:
    """Return this process's peak resident memory on Linux, and 0 elsewhere.

    psutil tells no peak there, and getrusage's is inherited from the process that started this.
    """
    status = Path("/proc/self/status")
    if not status.exists():
        return 0.0
    kibibytes = re.search(r"VmHWM:\s*(\d+)", status.read_text())
    return int(kibibytes[1]) * 1024 / 1e6 if kibibytes else 0.0
