"""Choosing a table's text and label columns."""

import re
import shlex
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from ticketlab.core.errors import LabError
from ticketlab.core.reading.names import (
    BODIES,
    IDS,
    LABELS,
    PLAIN,
    SUBJECTS,
    Ranks,
    has_name,
    plain_name,
    rank_of,
)
from ticketlab.core.tickets import Source

# A word between spaces, so no address or code; or two characters of a script without spaces.
_WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]{1,2}|(?<!\S)[^\W\d_]{2,}(?![\w/@=]|:\S)")
_ROWS_TO_WEIGH = 200


@dataclass(eq=False)
class UnclearColumns(LabError):
    """The user must choose."""

    message: str
    samples: dict[str, list[str]]  # a few values of each column, to choose by
    text: tuple[str, ...]
    label: str | None
    doubt: str = ""  # a sentence on why, where it is not just that the names are unknown
    may_lack_header: bool = False

    def __str__(self) -> str:
        return self.message


class NoLabels(LabError):
    """A file that may well hold tickets, but not their teams."""


class ColumnChooser:
    """Knows a table by its header and its first rows. Columns are given by their place."""

    def __init__(
        self,
        file_name: str,
        header: Sequence[str],
        rows: Sequence[Sequence[str]],
        source: Source,
        header_is_a_row: bool,
    ) -> None:
        self._file_name, self._header, self._rows = file_name, header, rows
        self._source, self._header_is_a_row = source, header_is_a_row
        self._prose = cache(self._count_words)
        self._doubt = ""
        self.names = _distinct_names(header)

    def choose(self, labelled: bool) -> tuple[list[int], int | None]:
        """The text's columns, subject first, and the label's."""
        label = self._label() if labelled else None
        texts = self._texts(label)
        if texts and label is not None and self._first_row_is_a_ticket(texts, label):
            texts, label = [], None
        if not texts or (labelled and label is None):
            raise self._unclear(texts, label, labelled)
        if label is not None and label in texts:
            raise LabError(f"The column {self.names[label]!r} cannot be both text and label.")
        return texts, label

    def id_column(self) -> int | None:
        return next(iter(self._known(IDS)), None)

    def has_labels(self) -> bool:
        source = self._source
        if source.no_header:  # without the label's column, the others may have moved up
            named = [*source.text_columns, *filter(None, [source.label_column])]
            return None not in map(self._find, named)
        if source.label_column:
            return self._find(source.label_column) is not None
        return self._label() is not None or bool(self._known(LABELS))

    def _label(self) -> int | None:
        if self._source.label_column:
            return self._named(self._source.label_column)
        for earlier in () if self._source.format_1_rules else self._source.columns_read:
            if (label := self._find(earlier.label)) is not None:
                return label
        labels = self._known(LABELS)
        return labels[0] if len(labels) == 1 else None

    def _texts(self, label: int | None) -> list[int]:
        """Empty if it is unclear which they are."""
        source = self._source
        if source.text_columns:
            return [self._named(name) for name in source.text_columns]
        if source.format_1_rules:
            return self._plainly_named_texts()
        for earlier in source.columns_read:
            texts = [column for column in map(self._find, earlier.text) if column is not None]
            if not earlier.text:  # a run of format 1, which found its columns unaided
                texts = self._plainly_named_texts()
            if texts and len(texts) >= len(earlier.text):
                return texts
        if source.no_header and len(self.names) == 1:
            return [0]
        texts = self._texts_by_name(label)
        if texts and (rival := self._rival(texts, label)) is not None:
            chosen = " + ".join(f"“{self.names[column]}”" for column in texts)
            self._doubt = f"“{self.names[rival]}” holds far more prose than {chosen}."
            return []
        return texts

    def _plainly_named_texts(self) -> list[int]:
        subjects, bodies = self._known(SUBJECTS[:PLAIN]), self._known(BODIES[:PLAIN])
        return subjects + bodies if len(subjects) <= 1 and len(bodies) <= 1 else []

    def _texts_by_name(self, label: int | None) -> list[int]:
        if self._known(BODIES[:PLAIN]):
            return self._plainly_named_texts()
        subjects = self._known(SUBJECTS)
        bodies = [column for column in self._known(BODIES) if column != label]
        if subjects or len(bodies) > 1:
            # A vague name such as Comment is as often a short note as it is the ticket.
            least = self._prose(subjects[0]) if subjects else max(map(self._prose, bodies)) / 4
            bodies = [column for column in bodies if self._prose(column) > least]
        return subjects + bodies if len(subjects) <= 1 and len(bodies) <= 1 else []

    def _rival(self, texts: list[int], label: int | None) -> int | None:
        """A column that holds far more prose than the chosen ones, and so may be the ticket."""
        ranks = {rank_of(self._header[column], BODIES) for column in texts}
        rivals = [
            column
            for column, name in enumerate(self._header)
            if column not in (*texts, label)
            and not (0 in ranks and has_name(name, BODIES, SUBJECTS))  # `text` wins over these
            and not (ranks != {None} and plain_name(name) in ("comment", "comments"))
            and self._prose(column) >= 5 * min(len(self._rows), _ROWS_TO_WEIGH)
        ]
        if not rivals:
            return None
        rival, times = max(rivals, key=self._prose), 2 if ranks == {None} else 3
        return rival if self._prose(rival) > times * sum(map(self._prose, texts)) else None

    def _count_words(self, column: int) -> int:
        values = self._values(column)[:_ROWS_TO_WEIGH]
        return sum(len(_WORD.findall(value[:2000])) for value in values)

    def _values(self, column: int) -> tuple[str, ...]:
        return tuple("".join(cells[column : column + 1]).strip() for cells in self._rows)

    def _known(self, role: Ranks) -> list[int]:
        """The columns with this role's best names, less empty ones and repeats of another."""
        role = role[:PLAIN] if self._source.format_1_rules else role
        ranks = {column: rank_of(cell, role) for column, cell in enumerate(self._header)}
        named = {column: rank for column, rank in ranks.items() if rank is not None}
        distinct: dict[tuple[str, ...], int] = {}
        for column in sorted(named, key=lambda column: named[column] == PLAIN):
            distinct.setdefault(self._values(column), column)
        columns = [column for values, column in distinct.items() if any(values)]
        if all(named[column] == PLAIN for column in columns):  # a plain name may fill up later
            columns = [c for c in distinct.values() if named[c] < PLAIN] or columns
        columns = columns or list(distinct.values())
        return [c for c in columns if named[c] == min(map(named.__getitem__, columns))]

    def _find(self, wanted: str) -> int | None:
        if wanted in self.names:
            return self.names.index(wanted)
        plain = [plain_name(name) for name in self.names]
        return plain.index(plain_name(wanted)) if plain_name(wanted) in plain else None

    def _named(self, wanted: str) -> int:
        if (column := self._find(wanted)) is not None:
            return column
        hint = "\nIf it has no header row, add --no-header." * (
            wanted.isdigit() and self._header_is_a_row
        )
        raise LabError(f"{self._file_name} has no column {wanted!r}. {self.listing()}{hint}")

    def _may_lack_header(self) -> bool:
        named = any(has_name(cell, BODIES, SUBJECTS, LABELS, IDS) for cell in self._header)
        return self._header_is_a_row and not named

    def _first_row_is_a_ticket(self, texts: list[int], label: int) -> bool:
        """Its text is a few words, and other tickets have its label."""
        if self._source.format_1_rules or not self._header_is_a_row:
            return False
        first = [self._header[column].strip() for column in (*texts, label)]
        pairs = zip(self._values(texts[0]), self._values(label), strict=True)
        return (
            not any(has_name(cell, BODIES, SUBJECTS, LABELS) for cell in first)
            and len(_WORD.findall(" ".join(first[:-1]))) >= 3
            and any(team == first[-1] != "" and first[0] not in text for text, team in pairs)
        )

    def _likely_columns(self) -> tuple[int, int]:
        """For the example in a message: the most prose, and the fewest different values."""
        columns = range(len(self.names))
        text = max(columns, key=self._prose)
        kinds = {column: len(set(self._values(column))) for column in columns}
        return text, min(columns, key=lambda c: (c == text, kinds[c] < 2, kinds[c]))

    def listing(self) -> str:
        shown = [name if len(name) <= 30 else name[:29] + "…" for name in self.names[:60]]
        more = f", and {len(self.names) - 60} more" if len(self.names) > 60 else ""
        return f"Its columns: {', '.join(shown)}{more}."

    def _unclear(self, texts: list[int], label: int | None, labelled: bool) -> UnclearColumns:
        missing = ["text"] * (not texts) + ["label"] * (labelled and label is None)
        flags = " and ".join(f"--{role}-column NAME" for role in missing)
        said = [
            f"It is not clear where {self._file_name} has the {' and the '.join(missing)}: "
            f"add {flags}."
        ]
        likely_text, likely_label = self._likely_columns()
        numbers = f"--no-header --text-column {likely_text + 1}"
        numbers += f" --label-column {likely_label + 1}" * labelled
        doubt = self._doubt
        if doubt:
            example = f"--text-column {shlex.quote(self.names[likely_text])}"
            said.append(f"{doubt} To read it, add {example}; repeat the flag to join columns.")
        if self._first_row_is_a_ticket([likely_text], likely_label) and labelled:
            doubt = "The first row looks like a ticket, not like a header."
            said = [f"{self._file_name} seems to have no header row. Add: {numbers}"]
        else:
            said.append(self.listing())
            if self._may_lack_header() and len(self.names) > labelled:
                said.append(f"If it has no header row, number the columns: {numbers}")
        return UnclearColumns(
            "\n".join(said),
            samples={
                name: [value for value in dict.fromkeys(self._values(column)) if value][:4]
                for column, name in enumerate(self.names)
            },
            text=tuple(self.names[column] for column in texts),
            label=None if label is None else self.names[label],
            doubt=doubt,
            may_lack_header=self._header_is_a_row,
        )


def _distinct_names(header: Sequence[str]) -> list[str]:
    times: Counter[str] = Counter()
    names = []
    for place, cell in enumerate(header, 1):
        name = cell.strip() or f"column {place}"
        times[name] += 1
        names.append(name if times[name] == 1 else f"{name} ({times[name]})")
    return names
