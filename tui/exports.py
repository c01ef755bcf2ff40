"""Files that the user asks for. None replaces another, and a spreadsheet opens them safely."""

import csv
import io
import os
import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import BinaryIO, TextIO

from ticketlab.core.errors import LabError


def free_name(folder: Path, stem: str, *suffixes: str) -> str:
    """The stem, with a number if need be, so that no file with these suffixes has it yet."""
    names = (stem if n == 1 else f"{stem}.{n}" for n in count(1))
    return next(n for n in names if not any(os.path.lexists(folder / (n + s)) for s in suffixes))


def check_free(path: Path) -> None:
    """Call it before long work too, so that a refusal does not come at the end."""
    if os.path.lexists(path):
        raise LabError(f"{path} exists already. Choose another name, or remove it first.")
    if not os.path.isdir(path.parent):  # noqa: PTH112 - must not raise
        raise LabError(f"Cannot write {path}: there is no folder {path.parent}.")


@contextmanager
def new_binary_file(path: Path) -> Iterator[BinaryIO]:
    """Appears whole or not at all, with the umask's permissions, and never replaces a file."""
    check_free(path)
    partial = path.parent / f".{secrets.token_hex(4)}.part"
    try:
        file = partial.open("xb")
        try:
            with file:
                yield file
            _give_name(partial, path)
        finally:
            partial.unlink(missing_ok=True)
    except FileExistsError:
        raise LabError(
            f"{path} has appeared meanwhile, and was left as it is. Choose another name."
        ) from None
    except OSError as error:
        raise LabError(f"Cannot write {path}: {error.strerror}.") from None


@contextmanager
def new_file(path: Path, encoding: str = "utf-8") -> Iterator[TextIO]:
    """Like `new_binary_file`, for text."""
    with (
        new_binary_file(path) as file,
        io.TextIOWrapper(file, encoding, errors="replace", newline="") as text,
    ):
        yield text


def _give_name(partial: Path, path: Path) -> None:
    """Raises FileExistsError if the name is taken, where a plain rename would replace."""
    try:
        path.hardlink_to(partial)
    except FileExistsError:
        raise
    except OSError:  # USB sticks and some network shares have no links: claim the name first
        path.touch(exist_ok=False)
        partial.replace(path)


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
