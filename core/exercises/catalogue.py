"""The exercises, the starter file, and what a check can find. It needs no torch."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from ticketlab.core.training.student_code import StudentCode

DEFAULT_FILE = "my_router.py"
MOST_PRINTED = 10_000  # characters that are kept of a flood of output
CHECK_NAMES = (
    "learns",
    "zero_grad",
    "dropout",
    "train_mode",
    "eval_mode",
    "no_grad",
    "decay",
    "stops",
    "restores",
)


@dataclass(frozen=True)
class Result:
    """What one check found."""

    check: str
    passed: bool | None  # None: the file leaves that part out, or the check is `blocked`
    why: str
    line: int | None = None  # of an error in the student's file
    blocked: str = ""  # the check whose failure kept this one from being made

    @classmethod
    def blocked_by(cls, check: str, other: str) -> "Result":
        return cls(check, None, f"Not checked yet: first mend what {other} found.", blocked=other)


@dataclass(frozen=True)
class Report:
    """All the checks, on one version of a file."""

    code: StudentCode
    results: tuple[Result, ...]
    printed: str = ""

    @property
    def passed(self) -> frozenset[str]:
        return frozenset(result.check for result in self.results if result.passed)

    @property
    def failures(self) -> list[Result]:
        return [result for result in self.results if result.passed is False]

    def cause_of(self, result: Result) -> Result:
        """The failure that blocked it, or else itself."""
        return next((each for each in self.results if each.check == result.blocked), result)

    def of(self, exercise: "Exercise") -> Result:
        """The one that says most about it: a failure, before a check not made, before a pass."""
        own = (result for result in self.results if result.check in exercise.checks)
        return min(own, key=lambda r: (r.passed is not False, not r.blocked, not r.passed))


@dataclass(frozen=True)
class Exercise:
    title: str
    checks: list[str]
    parts: list[str]  # the functions that it is about
    task: str
    hints: list[str]  # the last one is a solution

    def lines_in(self, code: StudentCode) -> list[int]:
        return sorted({line for part in self.parts for line in code.lines_of(part)})

    def line_to_edit(self, code: StudentCode) -> int:
        """Its own TODO, while the file still has that."""
        text, own = code.source.split("\n"), self.lines_in(code)
        mark = f"TODO {EXERCISES.index(self) + 1}:"
        marked = [number for number, line in enumerate(text, 1) if mark in line]
        return [*marked, *own, 1][0]


def starter() -> str:
    return _text_of("starter.py.txt")


def _text_of(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


EXERCISES = tuple(
    Exercise(**each) for each in tomllib.loads(_text_of("exercises.toml"))["exercise"]
)
