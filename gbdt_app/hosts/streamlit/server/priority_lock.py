"""A lock that lets one reader's thread compute at a time.

numpy releases the GIL at nearly every call, so threads that compute side by side spend more on
handing it over than on their work.
"""

import heapq
import itertools
import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager


class PriorityLock:
    """Admits urgent threads first. The next in line goes ahead once the last holder exceeds its patience."""

    def __init__(self, urgent_patience: float, patience: float) -> None:
        self._patience = {True: urgent_patience, False: patience}
        self._changed, self._numbers = threading.Condition(), itertools.count()
        self._queue: list[tuple[bool, int]] = []
        self._starts: dict[tuple[bool, int], float] = {}  # when each current holder began, by its ticket

    @contextmanager
    def hold(self, is_urgent: bool = False) -> Iterator[None]:
        def seconds_left() -> float:
            latest_start = max(self._starts.values(), default=-math.inf)
            return latest_start + self._patience[is_urgent] - time.monotonic()

        with self._changed:
            heapq.heappush(self._queue, ticket := (not is_urgent, next(self._numbers)))
            while self._queue[0] != ticket or seconds_left() > 0:
                self._changed.wait(seconds_left() if self._queue[0] == ticket else None)
            self._starts[heapq.heappop(self._queue)] = time.monotonic()
            self._changed.notify_all()
        try:
            yield
        finally:
            with self._changed:
                del self._starts[ticket]
                self._changed.notify_all()


compute_lock = PriorityLock(urgent_patience=0.1, patience=0.5)
