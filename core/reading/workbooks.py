"""Excel and OpenDocument workbooks."""

import os
import shutil
import tempfile
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import count, islice
from pathlib import PurePath
from typing import IO, TYPE_CHECKING
from xml.etree import ElementTree

from ticketlab.core.errors import LabError
from ticketlab.core.reading.rows import UNREADABLE, Row, Sheet, as_text, is_panic, library_errors
from ticketlab.core.reading.size import SizeLimit

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

XLS_START = b"\xd0\xcf\x11\xe0"
MOST_CELLS = 20_000_000
_ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_STRAY_CELLS = "too many cells. Delete stray cells, or save it as CSV."

Merge = tuple[int, int, int]  # column, first row and last row, from 0
Cells = Iterator[Sequence[object]]


def workbook_sheets(file: IO[bytes], name: str, limit: SizeLimit) -> list[Sheet]:
    """The visible sheets that have cells."""
    import python_calamine as calamine  # noqa: PLC0415 - other formats do without it

    kind = PurePath(name).suffix.lower().lstrip(".") or "Excel"
    with library_errors(f"{name} cannot be read as an {kind} workbook"):
        parts = _check_size(file, name, limit)
        is_ods = "content.xml" in parts
        try:
            with calamine.CalamineWorkbook.from_filelike(file) as book:
                sheets = [
                    _check_cells(book.get_sheet_by_name(s.name, load_merged_cells=not is_ods), name)
                    for s in book.sheets_metadata
                    if s.visible == calamine.SheetVisibleEnum.Visible
                    and s.typ == calamine.SheetTypeEnum.WorkSheet
                ]
        except calamine.CalamineError as error:
            if "Cell limit" in str(error):
                raise LabError(f"{name} has a sheet with {_STRAY_CELLS}") from None
            if "EncryptedPackage".encode("utf-16-le") in _whole(file):
                raise LabError(f"{name} has a password. Save a copy without one.") from None
            raise
        merges = _ods_merges(file) if is_ods else {each.name: _merges(each) for each in sheets}

    def rows(sheet: "CalamineSheet") -> Iterator[Row]:
        has_styles = "xl/styles.xml" in parts
        unformatted = partial(_unformatted, file, sheet.name) if has_styles else None
        with library_errors(f"{name} cannot be read as an {kind} workbook"):
            yield from _rows(sheet, merges[sheet.name], unformatted)

    return [Sheet(rows(sheet), sheet.name) for sheet in sheets if sheet.height]


def _whole(file: IO[bytes]) -> bytes:
    file.seek(0)
    return file.read()


def _check_size(file: IO[bytes], name: str, limit: SizeLimit) -> list[str]:
    """Gives the names of a zipped workbook's parts."""
    if file.read(4) == XLS_START:
        limit.add(name, file.seek(0, os.SEEK_END))
        file.seek(0)
        return []
    with zipfile.ZipFile(file) as archive:
        # calamine unpacks without a limit, and a zip's own sizes can be wrong. zipfile stops at
        # the stated size, and then refuses a part whose checksum differs.
        limit.add(name, sum(part.file_size for part in archive.infolist()))
        if damaged := archive.testzip():
            raise zipfile.BadZipFile(f"its part {damaged} is damaged")
        parts = archive.namelist()
    file.seek(0)
    return parts


def _check_cells(sheet: "CalamineSheet", name: str) -> "CalamineSheet":
    if sheet.end and sheet.height * sheet.width > MOST_CELLS:
        row, column = sheet.end
        raise LabError(
            f"{name}: the sheet {sheet.name} reaches row {row + 1:,} and column {column + 1:,}, "
            f"which is {_STRAY_CELLS}"
        )
    return sheet


def _rows(
    sheet: "CalamineSheet", merges: list[Merge], unformatted: Callable[[], Cells] | None
) -> Iterator[Row]:
    left = sheet.start[1] if sheet.start else 0  # calamine's rows start at the first used column
    starting = defaultdict(list)
    for column, first, last in merges:
        if 0 <= column - left < sheet.width:
            starting[first].append((column - left, last))
    above: dict[int, tuple[str, int]] = {}  # column -> a merged cell's value and last row
    for index, values in enumerate(_values(sheet, unformatted)):
        if values is None:
            yield Row(index + 1, index + 1, [], UNREADABLE)
        elif values.count("") < len(values):
            cells = [as_text(value) for value in values]
            merged = {column: value for column, (value, last) in above.items() if last >= index}
            yield Row(index + 1, index + 1, cells, merged=merged)
            for column, last in starting.get(index, ()):
                above[column] = cells[column], last


def _values(
    sheet: "CalamineSheet", unformatted: Callable[[], Cells] | None
) -> Iterator[Sequence[object] | None]:
    """A number too large for its duration format fails its whole row, which is then read raw."""
    rows, raw, raw_index = sheet.iter_rows(), None, 0
    for index in count():
        try:
            values: Sequence[object] | None = next(rows)
        except StopIteration:
            return
        except BaseException as error:
            if not isinstance(error, OverflowError | ValueError) and not is_panic(error):
                raise
            raw = raw or (unformatted() if unformatted else iter(()))
            values, raw_index = next(islice(raw, index - raw_index, None), None), index + 1
        yield values


def _unformatted(file: IO[bytes], sheet_name: str) -> Cells:
    """An xlsx sheet without the workbook's styles, so that dates and durations are numbers."""
    from python_calamine import CalamineWorkbook  # noqa: PLC0415 - as above

    with tempfile.TemporaryFile() as copy:
        with zipfile.ZipFile(file) as old, zipfile.ZipFile(copy, "w") as new:
            for part in set(old.namelist()) - {"xl/styles.xml"}:
                with old.open(part) as source, new.open(part, "w") as target:
                    shutil.copyfileobj(source, target)
        copy.seek(0)
        with CalamineWorkbook.from_filelike(copy) as book:
            return book.get_sheet_by_name(sheet_name, load_merged_cells=False).iter_rows()


def _merges(sheet: "CalamineSheet") -> list[Merge]:
    return [(column, first, last) for (first, column), (last, _) in sheet.merged_cell_ranges]


def _ods_merges(file: IO[bytes]) -> dict[str, list[Merge]]:
    """calamine does not give them for this format."""
    merges: dict[str, list[Merge]] = defaultdict(list)
    with zipfile.ZipFile(file) as archive:
        if b"number-rows-spanned" not in archive.read("content.xml"):
            return merges
        row, found = 0, []
        with archive.open("content.xml") as content:
            for _, element in ElementTree.iterparse(content):
                if element.tag == f"{_ODS_TABLE}table-row":
                    column = 0
                    for cell in element:
                        if (height := _ods_number(cell, "rows-spanned")) > 1:
                            found.append((column, row, row + height - 1))
                        column += _ods_number(cell, "columns-repeated")
                    row += _ods_number(element, "rows-repeated")
                    element.clear()
                elif element.tag == f"{_ODS_TABLE}table":
                    merges[element.get(f"{_ODS_TABLE}name", "")], row, found = found, 0, []
    return merges


def _ods_number(element: ElementTree.Element, of: str) -> int:
    return int(element.get(f"{_ODS_TABLE}number-{of}", 1))
