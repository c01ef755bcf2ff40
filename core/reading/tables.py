"""From a file to rows of text cells, whatever its format, encoding and separator."""

import csv
import json
import re
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ticketlab.core.errors import LabError
from ticketlab.core.reading.text import SAMPLE, open_text

MOST_BYTES = 512 * 2**20
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")

_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x1f"
_MOST_KEYS = 500
_MOST_CELLS = 20_000_000
HEADER_WITHIN = 30  # rows
_FILLED_CELL = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>/]*>')


class Row(NamedTuple):
    line: int
    cells: list[str]


IsHeader = Callable[[list[str]], bool]


def read_sheets(path: Path, is_header: IsHeader) -> dict[str, Iterator[Row]]:
    """The rows of each sheet that are not empty, read as they are asked for.

    Only a workbook has more than one sheet.
    """
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        sheets = _workbook(path)
    elif path.suffix.lower() in JSON_SUFFIXES:
        sheets = {"": _json_lines(path)}
    else:
        sheets = {"": _delimited(path, is_header)}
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


def _delimited(path: Path, is_header: IsHeader) -> Iterator[Row]:
    csv.field_size_limit(MOST_BYTES)
    with open_text(path) as file:
        separator = _separator(file.read(SAMPLE), is_header)
        file.seek(0)
        lines: list[str] = []  # those of the row being read

        def remembered() -> Iterator[str]:
            for line in file:
                lines.append(line)
                yield line

        reader = csv.reader(remembered(), delimiter=separator, strict=True, skipinitialspace=True)
        width = 0
        while True:
            line = reader.line_num + 1
            lines.clear()
            try:
                cells = next(reader)
            except StopIteration:
                return
            except csv.Error:
                cells = None
            if cells is not None and len(lines) == 1:
                width = max(width, len(cells))
                yield Row(line, cells)
                continue
            # Many programs write TSV without quoting, and then each line is a whole row.
            unquoted = separator == "\t" and all(
                text.count("\t") + 1 == width > 1 for text in lines
            )
            if cells is not None and not unquoted:
                yield Row(line, cells)
            elif cells is not None:
                raise LabError(
                    f"{path.name}, lines {line:,} to {reader.line_num:,}: these could be one "
                    "quoted ticket or several. Remove the first quotation mark, or save as xlsx."
                )
            elif unquoted:
                for number, text in enumerate(lines, line):
                    yield Row(number, text.rstrip("\r\n").split("\t"))
            else:
                raise LabError(
                    f"{path.name}, line {line:,}: a quotation mark is not closed, or text "
                    'follows it. Inside a quoted cell, write each " as "".'
                )


def _separator(sample: str, is_header: IsHeader) -> str:
    """The header says it best. Tickets are full of commas, and a sample can end inside one."""
    top = [line for line in sample.splitlines() if line.strip()][:HEADER_WITHIN]
    for line in top:
        for separator in _SEPARATORS:
            cells = [cell.strip('" ') for cell in line.split(separator)]
            if len(cells) > 1 and is_header(cells):
                return separator
        if line is top[0] and is_header([line.strip('" ')]):
            return _NO_SEPARATOR
    import clevercsv  # a seventh of a second to load  # noqa: PLC0415

    sample = sample.replace("\0", " ")
    dialect = clevercsv.Sniffer().sniff(sample, delimiters=list(_SEPARATORS)) if top else None
    return (dialect and dialect.delimiter) or ","


def _json_lines(path: Path) -> Iterator[Row]:
    def objects() -> Iterator[tuple[int, dict[str, object]]]:
        with open_text(path) as file:
            for line, text in enumerate(file, 1):
                if text.strip():
                    yield line, _json_object(path, line, text)

    names: dict[str, None] = {}
    for _, fields in objects():  # a key may first come on the last line
        if len(names) < _MOST_KEYS:
            names.update(dict.fromkeys(fields))
    yield Row(0, [_as_text(name) for name in names])
    for line, fields in objects():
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
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum  # noqa: PLC0415

    try:
        _check_workbook(path)
        with CalamineWorkbook.from_path(path) as book:
            shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
            sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in shown]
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
