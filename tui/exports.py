"""Files that the user asks for. None replaces another, and a spreadsheet opens them safely."""

import csv
import os
import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import TextIO

from ticketlab.core.errors import LabError


def free_name(folder: Path, stem: str, *suffixes: str) -> str:
    """The stem, with a number if need be, so that no file with these suffixes has it yet."""
    names = (stem if n == 1 else f"{stem}.{n}" for n in count(1))
    return next(n for n in names if not any(os.path.lexists(folder / (n + s)) for s in suffixes))


@contextmanager
def new_file(path: Path, encoding: str = "utf-8") -> Iterator[TextIO]:
    """Appears whole or not at all, is private like the runs, and never replaces a file."""
    partial = path.parent / f".{secrets.token_hex(4)}.part"
    try:
        if os.path.lexists(path):
            raise LabError(f"{path} exists already. Choose another name, or remove it first.")
        partial.touch(mode=0o600, exist_ok=False)
        try:
            with partial.open("w", encoding=encoding, errors="replace", newline="") as file:
                yield file
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise LabError(f"Cannot write {path}: {error.strerror}.") from None


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> int:
    """Gives the number of rows."""
    written = 0
    with new_file(path, "utf-8-sig") as file:  # without the mark, Excel assumes Windows-1252
        writer = csv.writer(file)
        writer.writerow(header)
        for row in rows:
            writer.writerow(map(_spreadsheet_text, row))
            written += 1
    return written


def _spreadsheet_text(cell: object) -> object:
    """A spreadsheet runs a text that starts like a formula, unless an apostrophe comes first."""
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_formula else cell
