"""From an exception to the line of the student's file that caused it."""

import traceback

from ticketlab.core.exercises.errors import CodeError
from ticketlab.core.system.limits import MEMORY_VARIABLE, memory_limit
from ticketlab.core.training.student_code import StudentCode


class BrokenContract(Exception):
    """A part gave something other than what the lab needs. The message says what."""


def as_code_error(error: BaseException, code: StudentCode, part: str = "") -> CodeError:
    """At the innermost line of the file, or else where that part starts."""
    if isinstance(error, CodeError):
        return error
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == code.name]
    if isinstance(error, SyntaxError) and error.filename == code.name and error.lineno:
        lines.append(error.lineno)
    return CodeError.at(code, lines[-1] if lines else code.lines_of(part).start, _in_words(error))


def _in_words(error: BaseException) -> str:
    said = str(error.msg if isinstance(error, SyntaxError) else error).strip()[:400]
    if isinstance(error, BrokenContract):
        return said
    if isinstance(error, SystemExit):
        return "The code tried to exit. Return instead: the lab decides when to end."
    if isinstance(error, EOFError) and "reading a line" in said:
        return "input() cannot work here: the keyboard belongs to the lab."
    if isinstance(error, MemoryError) or "can't allocate memory" in said:
        return f"Out of memory: the limit is {memory_limit():g} GB ({MEMORY_VARIABLE})."
    return f"{type(error).__name__}: {said}".removesuffix(": ")
