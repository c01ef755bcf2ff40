"""Tickets to route, read as a stream: a table with a text column, or one ticket on each line."""

import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from ticketlab.core.errors import LabError
from ticketlab.core.reading.columns import BODIES, SUBJECTS, Entry, Table, plain_name
from ticketlab.core.reading.tables import open_text
from ticketlab.core.tickets import Source


def read_unlabelled(path: Path, text_columns: tuple[str, ...] = ()) -> Iterator[Entry]:
    """Rows without text are kept, so that answers line up with rows."""
    if not text_columns and path.suffix.lower() in (".txt", ""):
        with open_text(path) as file:
            is_table = any(map(is_header, islice(file, 10)))
        if not is_table:
            return _lines_of(path)
    return Table(path, Source(str(path), text_columns)).entries(labelled=False)


def is_header(line: str) -> bool:
    """Whether it is a few short names, of which one is a text column's."""
    names = [plain_name(cell.strip(' "\r\n')) for cell in re.split(r"[,;\t|]", line)]
    short = all(len(name.split()) <= 4 for name in names)
    return short and not set(names).isdisjoint(BODIES + SUBJECTS)


def entries_of(lines: Iterable[str], first: int = 1) -> Iterator[Entry]:
    """One ticket for each line that is not blank, with the line's number as its id."""
    return (Entry(str(n), line.strip(), "") for n, line in enumerate(lines, first) if line.strip())


def _lines_of(path: Path) -> Iterator[Entry]:
    with open_text(path) as file:
        yield from entries_of(file)


def arriving_lines(stream: io.BufferedIOBase) -> Iterator[list[Entry]]:
    """A pipe's tickets in batches of those that have arrived, so that none waits for the next."""
    done = 0
    while block := stream.read1(2**18):
        if not block.endswith(b"\n"):
            block += stream.readline()
        try:
            lines = block.decode("utf-8-sig").removesuffix("\n").split("\n")
        except UnicodeDecodeError:
            raise LabError("The input is not UTF-8. Give the file with --file instead.") from None
        if not done and is_header(lines[0]) and re.search(r"[,;\t|]", lines[0]):
            raise LabError("The input is a table, not one ticket a line. Give it with --file.")
        yield list(entries_of(lines, done + 1))
        done += len(lines)
