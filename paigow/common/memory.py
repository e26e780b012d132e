"""Tuning the C allocator, so that a long run's memory stays flat."""

import ctypes
import platform

MMAP_THRESHOLD_BYTES = 256 * 1024  # a larger block, such as a frame, is mapped apart from the heap
TRIM_THRESHOLD_BYTES = 2 * 1024 * 1024  # free space over this at the heap's top is given back

# The numbers of those two settings, from malloc.h.
_M_MMAP_THRESHOLD = -3
_M_TRIM_THRESHOLD = -1


def limit_heap_growth() -> None:
    """Keep frames off glibc's heap. Left alone, it soon puts them there, and they leave holes."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_THRESHOLD, MMAP_THRESHOLD_BYTES)
        libc.mallopt(_M_TRIM_THRESHOLD, TRIM_THRESHOLD_BYTES)
