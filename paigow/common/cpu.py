"""Counting the CPU cores that this process may use."""

import os


def count_usable_cores() -> int:
    """Return how many cores this process may use: in a container, fewer than the machine has."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
