"""Using more than one core, but only while the machine has one to spare."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import median_low

import torch

_SHORTEST_REST, _LONGEST_REST = 4, 256  # in steps
_CREDIT = 20  # steps' worth of time saved that may be set against a later hiccup


@contextmanager
def torch_threads(threads: int) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(threads)
    try:
        yield
    finally:
        torch.set_num_threads(before)


class SpareCores:
    """Times a step that comes again and again, and gives it more threads while they pay.

    Threads wait for each other by spinning. On a crowded machine that makes them twenty times
    slower than one thread, so after a loss this rests on one, for longer each time.
    """

    def __init__(self, threads: int) -> None:
        self._threads = threads
        self._resting: list[float] = []  # this rest's steps
        self._alone = 0.0  # the usual step of the last rest: a shared machine's speed drifts
        self._saved = 0.0
        self._rest = self._next_rest = _SHORTEST_REST

    def threads(self) -> int:
        return 1 if self._rest else self._threads

    def took(self, seconds: float) -> None:
        if self._rest:
            self._resting.append(seconds)
            self._rest -= 1
            if not self._rest:
                self._alone, self._resting = median_low(self._resting), []
            return
        self._saved += self._alone - seconds
        if self._saved >= _CREDIT * self._alone:
            self._saved, self._next_rest = _CREDIT * self._alone, _SHORTEST_REST
        elif self._saved < -3 * self._alone:
            self._next_rest = min(2 * self._next_rest, _LONGEST_REST)
            self._saved, self._rest = 0.0, self._next_rest

    @contextmanager
    def borrowed(self) -> Iterator[None]:
        began = time.perf_counter()
        with torch_threads(self.threads()):
            yield
        self.took(time.perf_counter() - began)
