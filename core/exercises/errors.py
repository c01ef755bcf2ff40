"""What goes wrong in a student's code, with its place in their file."""

from ticketlab.core.errors import LabError
from ticketlab.core.training.student_code import StudentCode


class CodeError(LabError):
    line: int | None = None

    @classmethod
    def at(cls, code: StudentCode, line: int | None, problem: str) -> "CodeError":
        error = cls(f"{code.name}, line {line}: {problem}" if line else f"{code.name}: {problem}")
        error.line = line
        return error
