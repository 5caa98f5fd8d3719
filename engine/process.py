"""Settings of the whole process. Our commands keep them; a call from a user's program puts them back."""

import atexit
import ctypes
import gc
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

# A frame can make and drop thousands of esper's objects. Collecting after each 700, as Python does, doubles its time.
# Full collections walk all that torch and numba have imported, so they are made rarer still.
THRESHOLDS = 50_000, 10, 100
TRIM_THRESHOLD, MMAP_THRESHOLD = -1, -3  # glibc's names for two of its settings.


def claim() -> None:
    """Sets up a process that is ours alone. It is best called before numpy is imported and starts its threads."""
    for pool in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ.setdefault(pool, "1")  # A frame is many small calls, for which these pools cost more than they give.
    gc.set_threshold(*THRESHOLDS)
    atexit.register(gc.freeze)  # Spares the full collections with which Python ends.
    if sys.platform == "linux":  # Mesa frees megabytes after each draw, and faulting them in again is slow.
        ctypes.CDLL(None).mallopt(TRIM_THRESHOLD, 256 << 20)
        ctypes.CDLL(None).mallopt(MMAP_THRESHOLD, 32 << 20)
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):  # A console that lacks a letter shows its code.
            stream.reconfigure(errors="backslashreplace")


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """The commands' garbage collection, for one block or, as a decorator, for one call."""
    before = gc.get_threshold()
    gc.set_threshold(*THRESHOLDS)
    try:
        yield
    finally:
        gc.set_threshold(*before)
