"""Tickets to route, read as a stream: a table with a text column, or one ticket on each line."""

import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from ticketlab.core.errors import LabError
from ticketlab.core.reading.columns import BODIES, LABELS, SUBJECTS, Entry, Table, plain_name
from ticketlab.core.reading.text import open_text
from ticketlab.core.tickets import Source

_TEXTS = BODIES + SUBJECTS


def read_unlabelled(
    path: Path, text_columns: tuple[str, ...] = (), trained_on: tuple[str, ...] = ()
) -> Iterator[Entry]:
    """Rows without text are kept, so that answers line up with rows.

    `trained_on` are the columns to try if the names in the file leave the text unclear.
    """
    if not text_columns and path.suffix.lower() in (".txt", ""):
        with open_text(path) as file:
            first, *others = [line for line in islice(file, 10) if line.strip()] or [""]
        # Below a title, it takes the name of a label too to tell a header from a ticket.
        if not _names(first, _TEXTS) and not any(
            _names(o, _TEXTS) and _names(o, LABELS) for o in others
        ):
            return _lines_of(path)
    table = Table(path, Source(str(path), text_columns), labelled=False)
    if not table.text_columns() and trained_on and set(trained_on) <= set(table.names):
        table = Table(path, Source(str(path), trained_on), labelled=False)
    return table.entries()


def _names(line: str, columns: tuple[str, ...]) -> bool:
    """Whether the line is a few short names, with one of these among them."""
    names = [plain_name(cell.strip(' "\r\n')) for cell in re.split(r"[,;\t|]", line)]
    return all(len(name.split()) <= 4 for name in names) and not set(names).isdisjoint(columns)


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
        if not done and _names(lines[0], _TEXTS) and re.search(r"[,;\t|]", lines[0]):
            raise LabError("The input is a table, not one ticket a line. Give --file a file of it.")
        yield list(entries_of(lines, done + 1))
        done += len(lines)
