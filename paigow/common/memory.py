"""Keeping a long run's memory flat."""

import ctypes
import platform

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # from malloc.h
_LARGE_BYTES, _SPARE_BYTES = 256 << 10, 2 << 20


def limit_heap_growth() -> None:
    """Left alone, glibc soon serves frames from its heap, where they leave ever more holes."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_THRESHOLD, _LARGE_BYTES)
        libc.mallopt(_M_TRIM_THRESHOLD, _SPARE_BYTES)
