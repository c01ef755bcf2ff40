"""One file as a table: its header, and the id, text and label of each row."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from ticketlab.core.errors import LabError
from ticketlab.core.reading.columns import ColumnChooser
from ticketlab.core.reading.delimited import quoting_advice
from ticketlab.core.reading.formats import open_sheets
from ticketlab.core.reading.header import HeaderFinder
from ticketlab.core.reading.rows import CUT_OFF, Row, Sheet
from ticketlab.core.reading.size import SizeLimit
from ticketlab.core.tickets import Source

_SAMPLE_ROWS = 1000


class Entry(NamedTuple):
    """The text and the label may be empty."""

    id: str
    text: str
    label: str = ""
    flaw: str = ""  # why the row could not be read
    row: Row | None = None  # only where it was asked for, as it holds every cell


@dataclass(frozen=True)
class _Start:
    """A sheet, read as far as is needed to know its columns."""

    sheet: Sheet
    header: list[str]
    header_number: int
    sample: list[Row]
    rest: Iterator[Row]
    numbered: bool = False


@contextmanager
def open_table(
    path: Path, source: Source, labelled: bool = True, limit: SizeLimit | None = None
) -> Iterator["Table"]:
    finder = HeaderFinder(source, labelled)
    with open_sheets(path, source, finder, limit) as sheets:
        starts = [start for s in sheets if (start := _start(s, source, finder, labelled))]
        yield Table(path.name, _likeliest(path.name, starts, finder), source, labelled)


class Table:
    """The rows can be read once.

    In a labelled table, empty rows and repeats of the header are passed over. In one to route,
    they count like any other, so that the answers line up with the rows.
    """

    def __init__(self, name: str, start: _Start, source: Source, labelled: bool) -> None:
        self.name, self._start, self._labelled = name, start, labelled
        self._format_1_rules = source.format_1_rules
        self.encoding, self.numbered = start.sheet.encoding, start.numbered
        self.is_table = start.sheet.is_table
        self.chooser = ColumnChooser(
            name,
            start.header,
            [row.cells for row in start.sample if not row.flaw],
            replace(source, no_header=start.numbered),
            header_is_a_row=start.sheet.names is None and not start.numbered,
        )
        self.names = self.chooser.names

    def entries(
        self, texts: Sequence[int], label: int | None, first_id: int = 1, with_rows: bool = False
    ) -> Iterator[Entry]:
        width, id = len(self.names), self.chooser.id_column()
        needed = max(*texts, label or 0) + 1
        for number, row in enumerate(self._rows(), first_id):
            cells, flaw = row.cells, row.flaw
            if len(cells) != width:
                if any(map(str.strip, cells[width:])):
                    raise self._too_wide(row)
                if row.open_ended and len(cells) < needed and not self._format_1_rules:
                    flaw = CUT_OFF
                cells[:] = cells[:width] + [""] * (width - len(cells))
            text = "\n".join([part for column in texts if (part := cells[column].strip())])
            team = "" if label is None else cells[label].strip()
            if row.merged and label is not None and not team and not self._format_1_rules:
                team = row.merged.get(label, "").strip()
            yield Entry(
                (id is not None and cells[id].strip()) or str(number),
                text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text,
                team,
                flaw,
                row if with_rows or row.open_ended else None,
            )

    def _rows(self) -> Iterator[Row]:
        start = self._start
        rows = chain(start.sample, start.rest)
        if not self._labelled:
            return _with_blank_rows(rows, start.header_number)
        if start.numbered:
            return rows
        return (row for row in rows if not self._repeats_header(row.cells))

    def _repeats_header(self, cells: list[str]) -> bool:
        """Pages that were joined have a header each, and often a byte order mark before it."""
        header = self._start.header
        if cells and cells[0].startswith("\ufeff") and not self._format_1_rules:
            cells = [cells[0].lstrip("\ufeff").strip('"'), *cells[1:]]
        return cells == header

    def _too_wide(self, row: Row) -> LabError:
        advice = quoting_advice(",".join(row.cells))
        return LabError(
            f"{self.name}, line {row.line:,} has {len(row.cells)} cells and the "
            f"{'table' if self.numbered else 'header'} has {len(self.names)}. "
            + (advice or "Put quotation marks around a text that holds the separator.")
        )


def _with_blank_rows(rows: Iterator[Row], number: int) -> Iterator[Row]:
    for row in rows:
        while (number := number + 1) < row.number:
            yield Row(number, number, [])
        yield row


def _is_filled(row: Row) -> bool:
    return any(map(str.strip, row.cells)) or bool(row.flaw)


def _start(sheet: Sheet, source: Source, finder: HeaderFinder, labelled: bool) -> _Start | None:
    rows = filter(_is_filled, sheet.rows) if labelled else sheet.rows
    if sheet.names is not None:
        sample = list(islice(rows, _SAMPLE_ROWS - 1))
        return _Start(sheet, sheet.names, 0, sample, rows) if sheet.names else None
    sample = list(islice(rows, _SAMPLE_ROWS))
    if not any(any(map(str.strip, row.cells)) for row in sample):
        return None
    place = finder.place([row.cells for row in sample])
    header = sample[place]
    if source.no_header or (source.was_numbered and not finder.is_header(header.cells)):
        widths = Counter(len(row.cells) for row in sample if row.cells)
        width = max(widths, key=lambda width: (widths[width], width))
        return _Start(sheet, [str(n + 1) for n in range(width)], 0, sample, rows, numbered=True)
    return _Start(sheet, header.cells, header.number, sample[place + 1 :], rows)


def _likeliest(name: str, starts: list[_Start], finder: HeaderFinder) -> _Start:
    if not starts:
        raise LabError(f"{name} is empty.")
    best = max(finder.fit(start.header) for start in starts)
    likeliest = [start for start in starts if finder.fit(start.header) == best]
    if len(likeliest) > 1:
        raise LabError(
            f"{name} has several sheets that could hold the tickets: "
            f"{', '.join(start.sheet.title for start in likeliest)}. "
            "Save the one you mean as a file of its own."
        )
    return likeliest[0]
