"""The student's own file in the lab: its latest text, what the checks found, and the hints seen."""

import threading
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from ticketlab.core.errors import LabError
from ticketlab.core.exercises.catalogue import EXERCISES, MOST_PRINTED, Report
from ticketlab.core.training.student_code import StudentCode

_LOOK_SECONDS = 0.5  # a look at the file's date works on network disks too, and takes microseconds


class _Outdated(Exception):
    pass


class Workbench:
    """It runs no file but one that the student has named. A thread checks that after each save."""

    def __init__(self, redraw: Callable[[], None], code: StudentCode | None) -> None:
        self.code = code  # as last saved
        self.report: Report | None = None  # of an earlier text, while a check is under way
        self.problem = ""  # why the file cannot be read or checked
        self.printed = ""  # by the present run
        self.run_error: LabError | None = None
        self.exercise = EXERCISES[0]
        self.hints_seen: Counter[str] = Counter()  # by the exercise's title
        self._hints_shown: Counter[str] = Counter()
        self._redraw, self._path = redraw, code.path if code else ""
        self._seen: object = None  # the version of the file that was last read
        self._editing = self._closed = False
        self._wake = threading.Event()
        self._watcher = threading.Thread(target=self._keep_checking, daemon=True)

    @property
    def checking(self) -> bool:
        checked = self.report.code if self.report else None
        return self.code != checked and not self.problem

    @property
    def hints(self) -> list[str]:
        """Those of the chosen exercise that are on the screen."""
        return self.exercise.hints[: self._hints_shown[self.exercise.title]]

    def use(self, path: str | Path) -> None:
        self.code, self.report, self.problem = StudentCode.read(path), None, ""
        self._path, self._seen = self.code.path, None
        self.watch()
        self._wake.set()

    def watch(self) -> None:
        """From now on. Until the student looks at the checks, they cost nothing."""
        if self.code and self._watcher.ident is None:
            self._watcher.start()

    def set_editing(self, editing: bool) -> None:
        """While the editor is open, a checker stands ready, so a save is checked at once."""
        self._editing = editing
        self._wake.set()

    def close(self) -> None:
        self._closed = True
        self._wake.set()

    def go_to(self, check: str) -> None:
        self.exercise = next(each for each in EXERCISES if check in each.checks)

    def next_hint(self) -> None:
        """After the last, none."""
        shown = (len(self.hints) + 1) % (len(self.exercise.hints) + 1)
        self._hints_shown[self.exercise.title] = shown
        self.hints_seen |= self._hints_shown

    def hide_solution(self) -> None:
        """On a small screen it covers the file."""
        if self.hints == self.exercise.hints:
            self.next_hint()

    def latest(self, code: StudentCode | None) -> StudentCode | None:
        """That file as it is now."""
        return code and StudentCode.read(code.path)

    def forget_run(self) -> None:
        self.printed, self.run_error = "", None

    def add_printed(self, text: str) -> None:
        """From any thread."""
        self.printed = (self.printed + text)[-MOST_PRINTED:]
        self._redraw()

    def _keep_checking(self) -> None:
        from ticketlab.core.exercises.checking import Checker  # noqa: PLC0415 - not at start-up

        ready: Checker | None = None
        while not self._closed:
            self._wake.clear()
            editing = self._editing
            try:
                if code := self._read_if_saved():
                    checker, ready = ready or Checker(self._leave_if_outdated), None
                    with checker, suppress(_Outdated):
                        self.report = checker.check(code)
                    self._redraw()
                    continue
                if editing:
                    ready = ready or Checker(self._leave_if_outdated)
                elif ready:
                    ready.close()
                    ready = None
            except (LabError, OSError) as error:
                self.problem = str(error)
                self._redraw()
            self._wake.wait(_LOOK_SECONDS)
        if ready:
            ready.close()

    def _read_if_saved(self) -> StudentCode | None:
        """The file, if it needs a check."""
        if (version := self._version()) == self._seen:
            return None
        self._seen = version
        self.code, self.problem = StudentCode.read(self._path), ""
        self._redraw()
        return self.code if self.checking else None

    def _leave_if_outdated(self) -> None:
        if self._closed or self._version() != self._seen:
            raise _Outdated

    def _version(self) -> object:
        try:
            file = Path(self._path).stat()
        except OSError as error:
            return self._path, error.errno
        return self._path, file.st_mtime_ns, file.st_size, file.st_ino
