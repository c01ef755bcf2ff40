"""Telling a table's header from the titles above it and the tickets below."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, takewhile

from ticketlab.core.reading.delimited import HEADER_WITHIN, SEPARATORS
from ticketlab.core.reading.names import BODIES, IDS, LABELS, PLAIN, SUBJECTS, has_name, plain_name
from ticketlab.core.tickets import Source


class HeaderFinder:
    def __init__(self, source: Source, labelled: bool) -> None:
        self._source, self._labelled = source, labelled
        earlier = [columns for columns in source.columns_read if not columns.numbered]
        texts = source.text_columns or [name for columns in earlier for name in columns.text]
        labels = [source.label_column] if source.label_column else [c.label for c in earlier]
        self._texts, self._labels = _plain_names(texts), _plain_names(labels)

    def roles(self, cells: Sequence[str], ranks: int | None = None) -> tuple[bool, bool]:
        """Whether a header with these cells would name the text, and the label."""
        source, names = self._source, _plain_names(cells)
        ranks = PLAIN if source.format_1_rules else ranks
        texts = () if source.text_columns else (BODIES[:ranks], SUBJECTS[:ranks])
        labels = () if source.label_column else (LABELS[:ranks],)
        return (
            bool(names & self._texts) or any(has_name(cell, *texts) for cell in cells),
            bool(names & self._labels) or any(has_name(cell, *labels) for cell in cells),
        )

    def fit(self, cells: Sequence[str]) -> tuple[int, int]:
        """Greater for a likelier header."""
        return sum(self.roles(cells, PLAIN)), sum(self.roles(cells))

    def is_header(self, cells: Sequence[str]) -> bool:
        text, label = self.roles(cells)
        return text and (label or not self._labelled) and not self._source.no_header

    def place(self, rows: Sequence[Sequence[str]]) -> int:
        """The first row that names the columns, else the first that is as wide as the table."""
        filled = [sum(1 for cell in cells if cell.strip()) for cells in rows]
        usual = Counter(filter(None, filled)).most_common(1)[0][0]
        top = [place for place, cells in enumerate(filled) if cells][:HEADER_WITHIN]
        return next(
            chain(
                (place for place in top if all(self.roles(rows[place], PLAIN))),
                (place for place in top if all(self.roles(rows[place]))),
                (p for p in top if filled[p] >= min(2, usual) and self.is_header(rows[p])),
                (place for place in top if self.is_header(rows[place])),
                (place for place in top if filled[place] >= usual),
                top,
            )
        )

    def is_one_ticket_a_line(self, lines: Sequence[str]) -> bool:
        """Whether a .txt file that starts with these lines is no table."""
        source = self._source
        if self._labelled or source.text_columns:
            return False
        top = [line for line in lines[:100] if line.strip()][:10]
        if (source.no_header or source.was_numbered) and all("\t" in line for line in top):
            return not top
        return not (top and plain_name(top[0]) == "text") and not self.starts_a_table(top)

    def starts_a_table(self, lines: Sequence[str]) -> bool:
        """Tickets hold commas and words such as "message" too, so this takes good evidence."""
        return any(
            self._heads(line, separator, lines[place + 1 :], is_first=place == 0)
            for place, line in enumerate(lines)
            for separator in SEPARATORS
            if separator in line
        )

    def _heads(self, line: str, separator: str, below: Sequence[str], is_first: bool) -> bool:
        cells = [cell.strip(' "\r\n') for cell in line.split(separator)]
        text, label = self.roles(cells)
        if not text or not (is_first or label) or any(len(cell.split()) > 4 for cell in cells):
            return False
        spaced = bool(re.search(r"[,;] ", line))  # as in prose
        known = label or all(has_name(cell, BODIES, SUBJECTS, IDS) for cell in cells)
        if not below:
            return known and not spaced
        between_cells = re.escape(separator) + ("" if known or separator == "\t" else "(?! )")
        rows = takewhile(lambda row: '"' not in row, below[:3])  # a quoted cell can span lines
        return (known or not spaced) and all(re.search(between_cells, row) for row in rows)


def _plain_names(cells: Iterable[str]) -> set[str]:
    return {plain_name(cell) for cell in cells if len(cell) < 200} - {""}
