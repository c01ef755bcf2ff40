"""CSV, TSV and their relatives."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import count
from typing import TextIO

from ticketlab.core.errors import LabError
from ticketlab.core.reading.rows import CUT_OFF, Row
from ticketlab.core.reading.size import MOST_BYTES
from ticketlab.core.reading.text import HALF_A_LETTER, reading

SEPARATORS = ",;\t|"
HEADER_WITHIN = 30  # rows
_NO_SEPARATOR = "\x1f"
_LINE_ENDS = ("\n", "\r")


def line_rows(text: TextIO, name: str) -> Iterator[Row]:
    """For a file that is no table: each line is one cell."""
    with reading(name):
        for number, line in enumerate(text, 1):
            if not line.isspace():
                yield Row(number, number, [line.removesuffix(HALF_A_LETTER)])


def delimited_rows(
    text: TextIO, name: str, sample: str, is_header: Callable[[list[str]], bool]
) -> Iterator[Row]:
    csv.field_size_limit(MOST_BYTES)
    separator = _separator(sample, is_header)
    lines: list[str] = []  # those of the row being read
    ended = False

    def remembered() -> Iterator[str]:
        nonlocal ended
        for line in text:
            lines.append(line)
            yield line
        ended = True

    reader = csv.reader(remembered(), delimiter=separator, strict=True, skipinitialspace=True)
    numbers, width, row_before = count(1), 0, ""
    with reading(name):
        for number in numbers:
            line = reader.line_num + 1
            lines.clear()
            try:
                cells = next(reader)
            except StopIteration:
                return
            except csv.Error:
                cells = None
            if lines[-1].endswith(HALF_A_LETTER) and cells is not None:
                yield Row(number, line, [], CUT_OFF)
                return
            if cells is not None and len(lines) == 1:
                if len(cells) > 1 or not lines[0].isspace():
                    width, row_before = max(width, len(cells)), lines[0]
                    yield Row(number, line, cells, "", not row_before.endswith(_LINE_ENDS))
                continue
            # Many programs write TSV without quoting, and then each line is a whole row.
            unquoted = separator == "\t" and all(
                each.count("\t") + 1 == width > 1 for each in lines
            )
            if cells is not None and not unquoted:
                yield Row(number, line, cells, "", not lines[-1].endswith(_LINE_ENDS))
            elif cells is not None:
                raise LabError(
                    f"{name}, lines {line:,} to {reader.line_num:,}: these could be one "
                    "quoted ticket or several. Remove the first quotation mark, or save as xlsx."
                )
            elif unquoted:
                for more, each in enumerate(lines):
                    cells = each.rstrip("\r\n").split("\t")
                    yield Row(next(numbers) if more else number, line + more, cells)
            elif ended and not _look_like_rows(lines[1:], separator, width, row_before):
                yield Row(number, line, [], CUT_OFF)
            else:
                advice = quoting_advice("".join(lines[:100]), sample) or (
                    'Inside a quoted cell, write each " as "".'
                )
                raise LabError(
                    f"{name}, line {line:,}: a quotation mark is not closed, or text follows it. "
                    + advice
                )


def quoting_advice(row: str, nearby: str = "") -> str:
    """Names a way of quoting that is not CSV's, if the text shows one."""
    if '\\"' in row:
        return 'The file has backslash-escaped quotes (\\"), which CSV has not: write them as "".'
    if re.search(r"(^|[,;\t|])'[^\n]*'([,;\t|]|\r?$)", f"{row}\n{nearby}", re.MULTILINE):
        return "The file has cells in single quotes, which CSV has not: export it with double ones."
    return ""


def _look_like_rows(lines: list[str], separator: str, width: int, row_before: str) -> bool:
    """Whether a quotation mark that never closes has swallowed other rows, and not just prose."""
    between_cells = re.compile(re.escape(separator) + r"(?=\S)")  # prose puts a space there
    if separator != "," or len(between_cells.findall(row_before)) < width - 1:
        between_cells = re.compile(re.escape(separator))
    filled = [line for line in lines[:1000] if line.strip()]
    rows = sum(len(between_cells.findall(line)) >= width - 1 for line in filled)
    return len(lines) > 1000 or 2 * rows >= len(filled) > 0


def _separator(sample: str, is_header: Callable[[list[str]], bool]) -> str:
    """The header says it best. Tickets are full of commas, and a sample can end inside one."""
    top = [line for line in sample.splitlines() if line.strip()][:HEADER_WITHIN]
    for line in top:
        for separator in SEPARATORS:
            cells = [cell.strip('" ') for cell in line.split(separator)]
            if len(cells) > 1 and is_header(cells):
                return separator
        if line is top[0] and is_header([line.strip('" ')]):
            return _NO_SEPARATOR
    for separator in "\t|;":  # rare in prose, so as many on nearly every line is no accident
        counts = Counter(line.count(separator) for line in top)
        if any(n and lines >= 0.8 * len(top) for n, lines in counts.items()):
            return separator
    import clevercsv  # noqa: PLC0415 - takes a seventh of a second, and few files need it

    sample = sample.replace("\0", " ")
    dialect = clevercsv.Sniffer().sniff(sample, delimiters=list(SEPARATORS)) if top else None
    return (dialect and dialect.delimiter) or ","
