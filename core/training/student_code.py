"""A student's own file of PyTorch, as text. Holding it never runs it."""

from typing import NamedTuple


class StudentCode(NamedTuple):
    path: str
    source: str
