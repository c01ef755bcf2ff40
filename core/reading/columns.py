"""Finding a table's header, and in it the text and the label."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from ticketlab.core.errors import LabError
from ticketlab.core.reading.tables import HEADER_WITHIN, Row, read_sheets
from ticketlab.core.tickets import Source, normalise

# In BODIES and LABELS the first name is ticketlab's own, and wins over the rest.
BODIES = ("text", "description", "body", "message")
SUBJECTS = ("subject", "summary", "title", "short description")
LABELS = ("team", "label", "category", "group", "queue", "intent", "issue type", "assignment group")
IDS = ("id", "ticket id")

_SAMPLE_ROWS = 1000


class UnclearColumns(LabError):
    """The user must choose. `samples` has a few values of each column to choose by."""

    def __init__(
        self, message: str, samples: dict[str, list[str]], text: Sequence[str], label: str | None
    ) -> None:
        super().__init__(message)
        self.samples, self.text, self.label = samples, tuple(text), label


class Entry(NamedTuple):
    id: str
    text: str
    label: str


def plain_name(name: str) -> str:
    """`Assignment_Group ` and `assignment group` are one name."""
    return " ".join(re.split(r"[\s_-]+", normalise(name))).strip(" \ufeff")


class Table:
    """One file's header and rows. The rows can be read once."""

    def __init__(self, path: Path, source: Source, labelled: bool = True) -> None:
        self.path, self._source, self._labelled = path, source, labelled
        self._header, self._sample, self._rest = self._find_sheet()
        times: Counter[str] = Counter()
        self.names = []
        for place, cell in enumerate(self._header, 1):
            name = cell.strip() or f"column {place}"
            times[name] += 1
            self.names.append(name if times[name] == 1 else f"{name} ({times[name]})")

    def text_columns(self) -> list[int]:
        """Subject, then body. Empty if it is unclear which they are."""
        if self._source.text_columns:
            return [self._named(name) for name in self._source.text_columns]
        subjects, bodies = self._candidates(SUBJECTS), self._candidates(BODIES, own=BODIES[0])
        return subjects + bodies if len(subjects) <= 1 and len(bodies) <= 1 else []

    def label_column(self) -> int | None:
        if self._source.label_column:
            return self._named(self._source.label_column)
        labels = self._candidates(LABELS, own=LABELS[0])
        return labels[0] if len(labels) == 1 else None

    def entries(self) -> Iterator[Entry]:
        """Each row's id, text and label, any of which may be empty."""
        texts, label = self.text_columns(), self.label_column() if self._labelled else None
        if not texts or (self._labelled and label is None):
            raise self._unclear(texts, label)
        if label in texts:
            raise LabError(f"The column {self.names[label]!r} cannot be both text and label.")
        return self._entries(texts, label, next(iter(self._candidates(IDS)), None))

    def _entries(self, texts: list[int], label: int | None, id: int | None) -> Iterator[Entry]:
        width = len(self._header)
        rows = (row for row in chain(self._sample, self._rest) if row.cells != self._header)
        for number, (line, cells) in enumerate(rows, 1):
            if len(cells) != width:
                if any(map(str.strip, cells[width:])):
                    raise LabError(
                        f"{self.path.name}, line {line:,} has {len(cells)} cells and the header "
                        f"has {width}. Put quotation marks around a text that holds the separator."
                    )
                cells += [""] * (width - len(cells))
            text = "\n".join([part for column in texts if (part := cells[column].strip())])
            yield Entry(
                (id is not None and cells[id].strip()) or str(number),
                text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text,
                "" if label is None else cells[label].strip(),
            )

    def _find_sheet(self) -> tuple[list[str], list[Row], Iterator[Row]]:
        found = {}
        for name, rows in read_sheets(self.path, self._is_header).items():
            if sample := list(islice(rows, _SAMPLE_ROWS)):
                place = self._header_place(sample)
                found[name] = sample[place].cells, sample[place + 1 :], rows
        if not found:
            raise LabError(f"{self.path.name} is empty.")
        roles = {name: self._roles(header) for name, (header, _, _) in found.items()}
        likeliest = [name for name in found if roles[name] == max(roles.values())]
        if len(likeliest) > 1:
            raise LabError(
                f"{self.path.name} has several sheets that could hold the tickets: "
                f"{', '.join(likeliest)}. Save the one you mean as a file of its own."
            )
        return found[likeliest[0]]

    def _roles(self, cells: list[str]) -> int:
        """How many of the two, text and label, a header with these cells would name."""
        names = {plain_name(cell) for cell in cells if len(cell) < 200}
        texts = map(plain_name, self._source.text_columns or BODIES + SUBJECTS)
        labels = [plain_name(self._source.label_column)] if self._source.label_column else LABELS
        return (not names.isdisjoint(texts)) + (not names.isdisjoint(labels))

    def _is_header(self, cells: list[str]) -> bool:
        return self._roles(cells) > self._labelled

    def _header_place(self, sample: list[Row]) -> int:
        """The first row that names the columns, else the first that is as wide as the table."""
        top = [row.cells for row in sample[:HEADER_WITHIN]]
        filled = [sum(1 for cell in row.cells if cell.strip()) for row in sample]
        usual = Counter(filled).most_common(1)[0][0]
        named = (place for place, cells in enumerate(top) if self._is_header(cells))
        wide = (place for place in range(len(top)) if filled[place] >= usual)
        return next(chain(named, wide), 0)

    def _values(self, column: int) -> tuple[str, ...]:
        return tuple("".join(row.cells[column : column + 1]).strip() for row in self._sample)

    def _candidates(self, names: Sequence[str], own: str | None = None) -> list[int]:
        """The columns with one of these names, less empty ones and repeats of another."""
        distinct: dict[tuple[str, ...], int] = {}
        for column, cell in enumerate(self._header):
            if plain_name(cell) in names:
                distinct.setdefault(self._values(column), column)
        columns = [column for values, column in distinct.items() if any(values)]
        columns = columns or list(distinct.values())
        return [column for column in columns if plain_name(self._header[column]) == own] or columns

    def _named(self, wanted: str) -> int:
        if wanted in self.names:
            return self.names.index(wanted)
        for column, name in enumerate(self.names):
            if plain_name(name) == plain_name(wanted):
                return column
        raise LabError(f"{self.path.name} has no column {wanted!r}. {self._listing()}")

    def _listing(self) -> str:
        shown = [name if len(name) <= 30 else name[:29] + "…" for name in self.names[:60]]
        more = f", and {len(self.names) - 60} more" if len(self.names) > 60 else ""
        return f"Its columns: {', '.join(shown)}{more}."

    def _unclear(self, texts: list[int], label: int | None) -> UnclearColumns:
        missing = ["text"] * (not texts) + ["label"] * (self._labelled and label is None)
        flags = " and ".join(f"--{role}-column NAME" for role in missing)
        if not self._roles(self._header):
            flags += ", or a header row if it has none"
        return UnclearColumns(
            f"It is not clear where {self.path.name} has the {' and the '.join(missing)}: "
            f"add {flags}.\n{self._listing()}",
            samples={
                name: [value for value in dict.fromkeys(self._values(column)) if value][:4]
                for column, name in enumerate(self.names)
            },
            text=[self.names[column] for column in texts],
            label=None if label is None else self.names[label],
        )
