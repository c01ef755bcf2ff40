"""Tickets to route, read as a stream: a table with a text column, or one ticket on each line.

Every row gives an entry, also an empty one, so that the answers line up with the rows. Only
blank lines at the very end are no rows.
"""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ticketlab.core.errors import LabError
from ticketlab.core.reading.header import HeaderFinder
from ticketlab.core.reading.names import SUBJECTS, has_name, plain_name
from ticketlab.core.reading.table import Entry, open_table
from ticketlab.core.reading.text import check_encoding
from ticketlab.core.tickets import Source


@dataclass(frozen=True)
class UnlabelledFile:
    name: str
    entries: Iterator[Entry]
    columns: tuple[str, ...]  # empty for one ticket a line, as is the next
    text_columns: tuple[str, ...]
    instead_of: tuple[str, ...]  # the columns that the run was trained on, if the file lacks them
    encoding: str | None


@contextmanager
def open_unlabelled(source: Source, with_rows: bool = False) -> Iterator[UnlabelledFile]:
    """Use `Source.like` to read the columns that a run was trained on."""
    with open_table(Path(source.place), source, labelled=False) as table:
        if not table.is_table:
            yield UnlabelledFile(table.name, table.entries([0], None), (), (), (), table.encoding)
            return
        texts, _ = table.chooser.choose(labelled=False)
        names = tuple(table.names[column] for column in texts)
        lacking = _lacking(source, names)
        if lacking not in ((), ("text",)) and _only_subjects(names) and not _only_subjects(lacking):
            raise LabError(
                f"The run was trained on {' + '.join(map(repr, lacking))}, but {table.name} has "
                f"only a subject, {names[0]!r}. Name the columns to read with --text-column.\n"
                + table.chooser.listing()
            )
        entries = table.entries(texts, None, with_rows=with_rows)
        yield UnlabelledFile(
            table.name, entries, tuple(table.names), names, lacking, table.encoding
        )


def _lacking(source: Source, names: tuple[str, ...]) -> tuple[str, ...]:
    trained_on = [columns.text for columns in source.columns_read]
    same = [[*map(plain_name, each)] == [*map(plain_name, names)] for each in trained_on]
    return () if source.text_columns or not trained_on or any(same) else trained_on[0]


def _only_subjects(names: tuple[str, ...]) -> bool:
    return all(has_name(name, SUBJECTS) for name in names)


def arriving_lines(stream: io.BufferedIOBase, source: Source) -> Iterator[list[Entry]]:
    """A pipe's tickets in batches of those that have arrived, so that none waits for the next.

    A blank line does wait: only a later ticket shows that it is not at the end.
    """
    finder, arrived, answered = HeaderFinder(source, labelled=False), 0, 0
    for lines in _lines_so_far(stream, source.encoding or "utf-8-sig"):
        if not answered and finder.starts_a_table([line for line in lines[:10] if line.strip()]):
            raise LabError("The input is a table, not one ticket a line. Give --file a file of it.")
        batch = []
        for number, line in enumerate(lines, arrived + 1):
            if text := line.strip():
                batch += [Entry(str(blank), "") for blank in range(answered + 1, number)]
                batch.append(Entry(str(number), text))
                answered = number
        arrived += len(lines)
        if batch:
            yield batch


def _lines_so_far(stream: io.BufferedIOBase, encoding: str) -> Iterator[list[str]]:
    check_encoding(encoding)
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(), translate=True)
    unfinished = ""
    try:
        while block := stream.read1(2**18):
            *lines, unfinished = (unfinished + decoder.decode(block)).split("\n")
            yield lines
        yield (unfinished + decoder.decode(b"", final=True)).split("\n")
    except UnicodeError:
        raise LabError(
            f"The input is not {encoding.removesuffix('-sig').upper()}. "
            "Name its --encoding, or give the file with --file."
        ) from None
