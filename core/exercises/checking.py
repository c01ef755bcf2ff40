"""Checking a student's file. It runs in a process of its own, so a bad file never raises here."""

import tempfile
from collections.abc import Callable
from typing import Self

from ticketlab.core.exercises.catalogue import CHECK_NAMES, MOST_PRINTED, Report, Result
from ticketlab.core.exercises.errors import CodeError
from ticketlab.core.exercises.process import CodeProcess, Listener
from ticketlab.core.training.student_code import StudentCode

CHECK_SECONDS = 4.0  # for one epoch of a check, or one row of losses; that usually takes 0.02


def check_code(code: StudentCode) -> Report:
    with Checker() as checker:
        return checker.check(code)


class Checker:
    """Checks one file. Made ahead of time, it has loaded torch by the time that the file comes."""

    def __init__(self, waiting: Callable[[], object] = lambda: None) -> None:
        self._printed = ""
        # A rule may save "best.pt". That must not replace the one of a real run.
        self._folder = tempfile.TemporaryDirectory(prefix="ticketlab-", ignore_cleanup_errors=True)
        self._process = CodeProcess(
            "checking:Checking", Listener(self._note, waiting), self._folder.name
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._process.close()
        self._folder.cleanup()

    def check(self, code: StudentCode) -> Report:
        """One mistake fails one check. Others that it gets in the way of are blocked."""
        results: list[Result] = []
        first_with: dict[int | str, str] = {}  # the check that first met an error, by its place
        for name in CHECK_NAMES:
            try:
                if not results:
                    self._process.open(code, seconds=CHECK_SECONDS)
                results.append(self._process.call("check", name, seconds=CHECK_SECONDS))
            except CodeError as error:
                culprit = first_with.setdefault(error.line or str(error), name)
                failure = Result(name, False, str(error), error.line)
                results.append(failure if culprit == name else Result.blocked_by(name, culprit))
                if not self._process.alive:
                    results += [Result.blocked_by(n, culprit) for n in CHECK_NAMES[len(results) :]]
                    break
        return Report(code, tuple(results), self._printed)

    def _note(self, printed: str) -> None:
        self._printed = (self._printed + printed)[-MOST_PRINTED:]
