"""Files that the user asks for. None replaces another, and a spreadsheet opens them safely."""

import csv
import io
import math
import os
import re
import secrets
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, count
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, TextIO

from ticketlab.core.errors import LabError

_NOT_WRITTEN = (".xls", ".xlsm", ".xlsb", ".ods", ".parquet", ".json", ".jsonl", ".gz", ".zip")
_NEGATIVE_NUMBER = re.compile(r"-\d+([.,]\d+)?")
_MOST_IN_A_CELL = 32_767  # characters, in Excel

Rows = Iterable[Sequence[object]]


class Written(NamedTuple):
    rows: int
    shortened: int = 0  # cells that were too long for a workbook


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


def check_table_name(path: Path) -> None:
    """Refuses a name that is taken, or that promises a format which is not written."""
    if path.suffix.lower() in _NOT_WRITTEN:
        raise LabError(f"--out writes .csv, .tsv or .xlsx, not {path.suffix}.")
    check_free(path)


def write_table(path: Path, header: Sequence[str], rows: Rows) -> Written:
    """A workbook or CSV, as the name says."""
    check_table_name(path)
    if path.suffix.lower() == ".xlsx":
        return _write_workbook(path, header, rows)
    return Written(write_csv(path, header, rows))


def with_own_columns(ours: Sequence[str], own: Sequence[str]) -> list[str]:
    """A header in which the user's columns follow ours, and no name comes twice."""
    header, taken = list(ours), {*ours, *own}
    for name in own:
        if name in ours:
            while name in taken:
                name = f"input {name}"
        header.append(name)
    return header


def write_csv(path: Path, header: Sequence[str], rows: Rows) -> int:
    """Gives the number of rows."""
    written = 0
    with new_file(path, "utf-8-sig") as file:  # without the mark, Excel assumes Windows-1252
        writer = csv.writer(file, delimiter="\t" if path.suffix.lower() == ".tsv" else ",")
        writer.writerow(map(_spreadsheet_text, header))
        for row in rows:
            writer.writerow(map(_spreadsheet_text, row))
            written += 1
    return written


def _spreadsheet_text(cell: object) -> object:
    """A spreadsheet runs a text that starts like a formula, unless an apostrophe comes first."""
    if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")):
        return cell if _NEGATIVE_NUMBER.fullmatch(cell) else f"'{cell}"
    return cell


def _write_workbook(path: Path, header: Sequence[str], rows: Rows) -> Written:
    import xlsxwriter  # noqa: PLC0415 - only workbooks need it

    shortened = 0
    with new_binary_file(path) as file, tempfile.TemporaryDirectory() as scratch:
        book = xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": scratch})
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        for number, row in enumerate(chain([header], rows)):
            if number >= sheet.xls_rowmax or len(row) > sheet.xls_colmax:
                raise LabError(f"That is more than a workbook holds. Write {path.stem}.csv.")
            for column, cell in enumerate(row):
                if isinstance(cell, str) and cell:
                    shortened += len(cell) > _MOST_IN_A_CELL
                    _write_text(sheet, number, column, cell[:_MOST_IN_A_CELL])
                elif isinstance(cell, int | float) and math.isfinite(cell):
                    sheet.write_number(number, column, cell)
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None  # the OSError
    return Written(number, shortened)


def _write_text(sheet: Any, row: int, column: int, text: str) -> None:
    text = text.encode(errors="replace").decode()
    if text.startswith("<r>") and text.endswith("</r>"):  # xlsxwriter would take it for its XML
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column, text)
