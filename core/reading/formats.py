"""From a file to its sheets, whatever its format."""

import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePath
from typing import IO

from ticketlab.core.errors import LabError
from ticketlab.core.reading import archives
from ticketlab.core.reading.delimited import delimited_rows, line_rows
from ticketlab.core.reading.header import HeaderFinder
from ticketlab.core.reading.json_files import json_sheet
from ticketlab.core.reading.other_formats import refuse_other_format
from ticketlab.core.reading.parquet import parquet_sheet
from ticketlab.core.reading.rows import Sheet
from ticketlab.core.reading.size import SizeLimit
from ticketlab.core.reading.suffixes import JSON_SUFFIXES, ZIPPED_WORKBOOK_SUFFIXES
from ticketlab.core.reading.text import (
    ENCODINGS,
    WESTERN,
    decoded,
    detect_encoding,
    open_bytes,
    reading,
    sample_of,
)
from ticketlab.core.reading.workbooks import XLS_START, workbook_sheets
from ticketlab.core.tickets import Source

_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"[^"]*"\s*:')


@contextmanager
def open_sheets(
    path: Path, source: Source, finder: HeaderFinder, limit: SizeLimit | None
) -> Iterator[list[Sheet]]:
    """Only a workbook has several. Without a limit, a plain text file may be of any size."""
    with ExitStack() as stack:
        name, file = path.name, stack.enter_context(open_bytes(path))
        with reading(name):
            if archives.is_archive(file, name):
                name, file = stack.enter_context(archives.unpacked(file, name))
                if archives.is_archive(file, name):
                    raise LabError(f"{path.name} holds another archive. Unpack it first.")
            sheets = _sheets(file, name, source, finder, limit)
        yield sheets


def _sheets(
    file: IO[bytes],
    name: str,
    source: Source,
    finder: HeaderFinder,
    limit: SizeLimit | None,
) -> list[Sheet]:
    suffix, start = PurePath(name).suffix.lower(), file.read(200)
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    refuse_other_format(name, start)
    if suffix == ".parquet" or start.startswith(b"PAR1\x15"):
        return [parquet_sheet(file, name, limit or SizeLimit())]
    if suffix in ZIPPED_WORKBOOK_SUFFIXES or start.startswith((XLS_START, archives.ZIP_START)):
        return workbook_sheets(file, name, limit or SizeLimit())
    if limit:
        limit.add(name, size)
    among = WESTERN if source.format_1_rules else ENCODINGS
    encoding = source.encoding or detect_encoding(file, name, among)
    text = decoded(file, encoding)
    sample = sample_of(text)
    if suffix in JSON_SUFFIXES or (suffix not in (".csv", ".tsv") and _JSON_START.match(sample)):
        return [json_sheet(text, name, encoding, nan_is_empty=not source.format_1_rules)]
    if suffix in (".txt", "") and finder.is_one_ticket_a_line(sample.splitlines()):
        return [Sheet(line_rows(text, name), names=["text"], encoding=encoding, is_table=False)]
    return [Sheet(delimited_rows(text, name, sample, finder.is_header), encoding=encoding)]
