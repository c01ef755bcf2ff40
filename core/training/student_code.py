"""A student's own file of PyTorch, as text. Nothing here runs it."""

import ast
import hashlib
import warnings
from collections.abc import Iterator
from functools import lru_cache
from importlib.util import decode_source
from pathlib import Path
from typing import NamedTuple

from ticketlab.core.errors import LabError
from ticketlab.core.system.locations import typed_path

MOST_BYTES = 200_000
# The settings that each part decides for itself, if the file has that part. Averaging is only
# ever the built-in trainer's.
_SETTINGS_OF_PART = {
    "make_network": ("hidden", "dropout", "word_dropout"),
    "make_optimizer": ("lr", "weight_decay"),
}


class StudentCode(NamedTuple):
    path: str
    source: str

    @classmethod
    def read(cls, path: str | Path) -> "StudentCode":
        file = typed_path(path).absolute()
        try:
            if not file.is_file():
                raise LabError(f"There is no file {path}. To make one: ticketlab code new")
            if file.stat().st_size > MOST_BYTES:
                raise LabError(
                    f"{path} is too long for a router's code: over {MOST_BYTES:,} bytes."
                )
            return cls(str(file), decode_source(file.read_bytes()))
        except OSError as error:
            raise LabError(f"Cannot read {path}: {error.strerror}.") from None
        except (SyntaxError, ValueError):
            raise LabError(f"{path} is not Python text. Save it as UTF-8.") from None

    @property
    def name(self) -> str:
        return Path(self.path).name

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.source.encode()).hexdigest()

    @property
    def unused_settings(self) -> frozenset[str]:
        """The settings that change nothing, because the file decides these things itself."""
        written = (names for part, names in _SETTINGS_OF_PART.items() if self.lines_of(part))
        return frozenset({"averaging"}).union(*written)

    def lines_of(self, part: str) -> range:
        """Where `predict` or `EarlyStopping.restore` is, from line 1. Empty if it is not found."""
        return _places(self.source).get(part, range(0))


@lru_cache(maxsize=8)
def _places(source: str) -> dict[str, range]:
    try:
        with warnings.catch_warnings(action="ignore"):
            return dict(_definitions(ast.parse(source).body))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return {}


def _definitions(statements: list[ast.stmt], prefix: str = "") -> Iterator[tuple[str, range]]:
    for node in statements:
        end = (node.end_lineno or node.lineno) + 1
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            start = min(each.lineno for each in (node, *node.decorator_list))
            yield prefix + node.name, range(start, end)
        if isinstance(node, ast.ClassDef):
            yield from _definitions(node.body, f"{node.name}.")
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
            yield prefix + node.targets[0].id, range(node.lineno, end)
