"""Work that is too slow for the screen's thread, done once and remembered."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from ticketlab.core.errors import LabError

Result = TypeVar("Result")
# `Lab.compute`: a job for another thread, and who is told of its result or of its error.
Compute = Callable[[Callable[[], Any], Callable[[Any], None], Callable[[LabError], None]], None]


class Remembered(Generic[Result]):
    """The result of the latest job. Ask for it at every draw: the lab redraws when it is there.

    One job runs at a time. So a key that is held down starts no pile of them.
    """

    def __init__(self, compute: Compute) -> None:
        self._compute = compute
        self._inputs: tuple[object, ...] | None = None
        self.working = False
        self.latest: Result | None = None  # perhaps for earlier inputs
        self.error: LabError | None = None

    def get(self, job: Callable[..., Result], *inputs: object) -> Result | None:
        """`job(*inputs)`, or None until it is there, and if it failed."""
        if self.working:
            return None
        if inputs == self._inputs:
            return self.latest
        self._inputs, self.working, self.error = inputs, True, None
        self._compute(lambda: job(*inputs), self._finish, self._fail)
        return None

    def _finish(self, result: Result | None) -> None:
        self.latest, self.working = result, False

    def _fail(self, error: LabError) -> None:
        self.error = error
        self._finish(None)
