"""Gives the memory of dropped tables and models back to the system."""

import ctypes
import gc
import sys
import threading
from contextlib import suppress

_SWEEP_SECONDS = 3.0
_sweep_is_due = threading.Lock()


def collect_seldom() -> None:
    """Makes garbage collections rarer, because each one stops every thread."""
    gc.set_threshold(20_000)  # one request for parts makes this many objects, and frees them unaided


def sweep_soon() -> None:
    """Schedules a full collection. Lessons hold reference cycles, and Python counts objects, not bytes."""
    if _sweep_is_due.acquire(blocking=False):
        timer = threading.Timer(_SWEEP_SECONDS, _sweep)
        timer.daemon = True
        timer.start()


def _sweep() -> None:
    _sweep_is_due.release()
    gc.collect()
    if sys.platform == "linux":
        with suppress(AttributeError):  # glibc keeps freed pages until it is told
            ctypes.CDLL(None).malloc_trim(0)
