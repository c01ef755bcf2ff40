"""Runs side by side, but only as many as the machine has cores and memory to spare for."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from ticketlab.core.system.limits import memory_limit

_MEASURED_SECONDS = 0.5
_SHORTEST_REST, _LONGEST_REST = 1.0, 16.0  # in seconds
_CROWDED, _ROOMY = 0.6, 0.2  # cores that the runs ask for and do not get
_SHARING_GIGABYTES = 0.4  # more runs than cores save a few seconds, which is worth no more memory


class CoreBudget:
    """How many runs may compute at once, from the processor time that they really get.

    On a crowded machine a second run only takes time from other users. So the budget falls to
    one, and rests there, for longer each time, before it tries two again.
    """

    def __init__(self, most: int) -> None:
        self.cores = self._most = most
        self._rest, self._resting = _SHORTEST_REST, 0.0

    def note(self, seconds: float, processor_seconds: float) -> None:
        """Of a stretch of time in which `cores` runs were computing."""
        missing = self.cores - processor_seconds / seconds
        self._resting -= seconds
        if self.cores > 1 and missing > _CROWDED:
            self.cores -= 1
            self._resting, self._rest = self._rest, min(2 * self._rest, _LONGEST_REST)
        elif self.cores == self._most:
            self._rest = _SHORTEST_REST
        elif missing < _ROOMY and self._resting <= 0:
            self.cores += 1


class Turns:
    """A queue of threads, one for each run. Those at its head compute, and the others sleep."""

    def __init__(self, most_cores: int) -> None:
        self._most_cores, self._budget = most_cores, CoreBudget(most_cores)
        self._changed = threading.Condition()
        self._queue: dict[int, float] = {}  # thread -> the gigabytes that its run needs
        self._since = _clocks()

    def room(self, unfinished: int) -> int:
        """How many of that many runs should be under way.

        The last three share two cores, so that no core idles while one run finishes alone.
        """
        cores = self._budget.cores
        return unfinished if cores > 1 and unfinished == cores + 1 else cores

    @contextmanager
    def joined(self, gigabytes: float) -> Iterator[None]:
        def fits() -> bool:
            limit = memory_limit()
            if len(self._queue) >= self._most_cores:
                limit = min(limit, _SHARING_GIGABYTES)
            return not self._queue or sum(self._queue.values()) + gigabytes <= limit

        with self._changed:
            self._changed.wait_for(fits)
            self._queue[threading.get_ident()], self._since = gigabytes, _clocks()
            self._wait_for_turn()
        try:
            yield
        finally:
            with self._changed:
                del self._queue[threading.get_ident()]
                self._changed.notify_all()

    def after_batch(self) -> None:
        with self._changed:
            now = _clocks()
            seconds, processor_seconds = now[0] - self._since[0], now[1] - self._since[1]
            if seconds >= _MEASURED_SECONDS:
                self._since = now
                if len(self._queue) >= self._budget.cores:
                    self._budget.note(seconds, processor_seconds)
                    self._changed.notify_all()
            self._wait_for_turn()

    def after_epoch(self) -> None:
        """Go to the back of the queue."""
        with self._changed:
            self._queue[threading.get_ident()] = self._queue.pop(threading.get_ident())
            self._changed.notify_all()
            self._wait_for_turn()

    def _wait_for_turn(self) -> None:
        me = threading.get_ident()
        self._changed.wait_for(lambda: list(self._queue).index(me) < self._budget.cores)


def _clocks() -> tuple[float, float]:
    return time.monotonic(), time.process_time()
