"""From a file to rows of text cells, whatever its format, encoding and separator."""

import csv
import json
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple, TextIO

import chardet

from ticketlab.core.errors import LabError

MOST_BYTES = 512 * 2**20
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")

_SAMPLE = 2**16
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
_TERMINAL_CODES = bytes.maketrans(b"\a\b\x1b", b"   ")
_MOST_CELLS = 50_000_000
_FILLED_CELL = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>/]*>')


class Row(NamedTuple):
    line: int
    cells: list[str]


def read_sheets(path: Path) -> dict[str, Iterator[Row]]:
    """The rows of each sheet that are not empty, read as they are asked for.

    Only a workbook has more than one sheet.
    """
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        sheets = _workbook(path)
    elif path.suffix.lower() in JSON_SUFFIXES:
        sheets = {"": _json_lines(path)}
    else:
        sheets = {"": _delimited(path)}
    return {
        name: (row for row in rows if any(map(str.strip, row.cells)))
        for name, rows in sheets.items()
    }


def check_size(path: Path, size: int) -> None:
    if size > MOST_BYTES:
        raise LabError(
            f"{path.name} holds {size / 2**20:,.0f} MB of text, and the limit is "
            f"{MOST_BYTES // 2**20} MB. Export fewer tickets or fewer columns."
        )


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    not_text = LabError(
        f"{path.name} is not text in UTF-8, UTF-16 or Windows-1252. Save it as CSV UTF-8 or xlsx."
    )
    try:
        with path.open("rb") as file:
            # ASCII is the same in UTF-8 and Windows-1252, so only another block tells them apart.
            first = file.read(_SAMPLE)
            blocks = chain([first], iter(partial(file.read, _SAMPLE), b""))
            sample = next((block for block in blocks if not block.isascii()), first)
        sample = sample.translate(_TERMINAL_CODES)  # from pasted logs: no sign of a binary file
        encoding = chardet.detect(sample, include_encodings=_ENCODINGS)["encoding"]
        if encoding is None:
            raise not_text
        with path.open(encoding=encoding, newline="") as text:
            yield text
    except UnicodeError:
        raise not_text from None
    except OSError as error:
        raise LabError(f"Cannot read {path}: {error.strerror}.") from None


def _delimited(path: Path) -> Iterator[Row]:
    import clevercsv  # a tenth of a second, which the lab's first frame does not wait for

    csv.field_size_limit(MOST_BYTES)
    with open_text(path) as file:
        sample = file.read(_SAMPLE)
        dialect = clevercsv.Sniffer().sniff(sample, delimiters=list(",;\t|")) if sample else None
        delimiter = (dialect and dialect.delimiter) or ","
        file.seek(0)
        lines: list[str] = []  # those of the row being read

        def remembered() -> Iterator[str]:
            for line in file:
                lines.append(line)
                yield line

        reader = csv.reader(remembered(), delimiter=delimiter, strict=True, skipinitialspace=True)
        while True:
            line = reader.line_num + 1
            lines.clear()
            try:
                yield Row(line, next(reader))
            except StopIteration:
                return
            except csv.Error:
                if delimiter != "\t" or len(lines) > 1:
                    raise LabError(
                        f"{path.name}, line {line:,}: a quotation mark is not closed, or text "
                        'follows it. Inside a quoted cell, write each " as "".'
                    ) from None
                # Many programs write TSV without quoting, so there the mark is just text.
                yield Row(line, lines[0].rstrip("\r\n").split("\t"))


def _json_lines(path: Path) -> Iterator[Row]:
    with open_text(path) as file:
        objects = (
            (line, _json_object(path, line, text))
            for line, text in enumerate(file, 1)
            if text.strip()
        )
        first = list(islice(objects, 1000))
        names = list(dict.fromkeys(name for _, fields in first for name in fields))
        yield Row(0, [_as_text(name) for name in names])
        for line, fields in chain(first, objects):
            yield Row(line, [_as_text(fields.get(name)) for name in names])


def _json_object(path: Path, line: int, text: str) -> dict[str, object]:
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise LabError(
            f"{path.name}, line {line:,}: not a JSON object. "
            'JSON Lines has one ticket on each line: {"text": "…", "team": "…"}.'
        )
    return fields


def _workbook(path: Path) -> dict[str, Iterator[Row]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        _check_workbook(path)
        with CalamineWorkbook.from_path(path) as book:
            sheets = [
                book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names
            ]
    except (zipfile.BadZipFile, CalamineError, OSError) as error:
        raise LabError(f"{path.name} cannot be read as an xlsx workbook: {error}.") from None
    return {
        sheet.name: (
            Row(line, [_as_text(cell) for cell in cells])
            for line, cells in enumerate(sheet.iter_rows(), 1)
        )
        for sheet in sheets
        if sheet.height
    }


def _check_workbook(path: Path) -> None:
    """calamine keeps a sheet as a full grid, so one stray cell far away would exhaust memory."""
    with zipfile.ZipFile(path) as archive:
        check_size(path, sum(member.file_size for member in archive.infolist()))
        for name in filter(re.compile(r"xl/worksheets/[^/]+\.xml").fullmatch, archive.namelist()):
            columns, last_row = set(), 0
            with archive.open(name) as sheet:
                for block in iter(partial(sheet.read, 2**20), b""):
                    if cells := _FILLED_CELL.findall(block):
                        columns |= {letters for letters, _ in cells}
                        last_row = int(cells[-1][1])
            widest = max(columns, key=lambda letters: (len(letters), letters), default=b"")
            width = sum((letter - 64) * 26**place for place, letter in enumerate(widest[::-1]))
            if width * last_row > _MOST_CELLS:
                raise LabError(
                    f"{path.name} has a sheet that reaches column {widest.decode()} and row "
                    f"{last_row:,}: too many cells. Delete stray cells, or save it as CSV."
                )


def _as_text(cell: object) -> str:
    if isinstance(cell, str):
        return cell.encode(errors="replace").decode()  # JSON can hold half of a surrogate pair
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))  # a workbook gives team 3 as 3.0
    return "" if cell is None else str(cell)
