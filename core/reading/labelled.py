"""Reading files of labelled tickets, with count kept of what is left out."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ticketlab.core.errors import LabError
from ticketlab.core.reading.columns import NoLabels
from ticketlab.core.reading.labels import labels_in, last_label_is_cut, team_key
from ticketlab.core.reading.rows import CUT_OFF
from ticketlab.core.reading.size import SizeLimit
from ticketlab.core.reading.table import Entry, open_table
from ticketlab.core.tickets import Columns, FileSummary, Source, Ticket, fingerprint

MOST_TICKETS = 1_000_000

Progress = Callable[[str], object]


@dataclass(frozen=True)
class FileTickets:
    """With their labels as the file spells them."""

    name: str
    columns: Columns
    encoding: str | None
    tickets: Sequence[Ticket]


class Reader:
    """Reads the files of one set, which lie in `folder`."""

    def __init__(self, source: Source, folder: Path, progress: Progress | None = None) -> None:
        self._source, self._folder, self._progress = source, folder, progress
        self._limit, self._count = SizeLimit(), 0
        self._columns: dict[Columns, None] = {}
        self.files: dict[str, FileSummary] = {}
        self.left_out: Counter[str] = Counter()

    @property
    def source(self) -> Source:
        """With the columns that were read."""
        return replace(self._source, columns_read=tuple(self._columns))

    def name(self, file: Path) -> str:
        return str(file.relative_to(self._folder))

    def read(self, files: Sequence[Path], may_lack_labels: bool = False) -> list[FileTickets]:
        """The shards of one table. Raises NoLabels if none of its tickets has one."""
        read, left_out, rows = [], Counter[str](), 0
        earlier = (*self._source.columns_read, *self._columns)  # so that all files agree
        for file in files:
            source = replace(self._source, columns_read=earlier)
            with open_table(file, source, limit=self._limit) as table:
                if may_lack_labels and not table.chooser.has_labels():
                    raise NoLabels(f"{self.name(file)} has no label column.")
                texts, label = table.chooser.choose(labelled=True)
                assert label is not None
                entries = table.entries(texts, label, first_id=rows + 1)
                tickets = self._tickets(self.name(file), entries, left_out)
            names = tuple(table.names[column] for column in texts)
            columns = Columns(names, table.names[label], table.numbered)
            read.append(FileTickets(self.name(file), columns, table.encoding, tickets))
            rows = left_out.total() + sum(len(each.tickets) for each in read)
            earlier += (columns,)
        if not any(each.tickets for each in read):
            why = "".join(f" {n:,} with {reason}." for reason, n in left_out.items())
            raise NoLabels(f"{read[0].name} has no row with both a text and a label.{why}")
        self._columns |= {each.columns: None for each in read}
        self.left_out += left_out
        return read

    def _tickets(self, name: str, entries: Iterator[Entry], left_out: Counter[str]) -> list[Ticket]:
        tickets, as_written, open_ended = [], self._source.format_1_rules, False
        for id, text, label, flaw, row in entries:
            labels = (label,) if as_written and label else labels_in(label)
            if flaw or not text or len(labels) != 1:
                lacking = "no text" if not text else "several labels" if labels else "no label"
                ends_before_label = text and not label and row and row.open_ended
                left_out[flaw or (CUT_OFF if ends_before_label else lacking)] += 1
                continue
            tickets.append(Ticket(id, text, sys.intern(labels[0])))
            open_ended = row is not None and row.open_ended and row.cells[-1] == label
            self._count += 1
            if self._count > MOST_TICKETS:
                raise LabError(f"{name} has over {MOST_TICKETS:,} tickets. Export fewer.")
            if self._progress and self._count % 10_000 == 0:
                self._progress(f"Reading {name}: {self._count:,} tickets")
        if open_ended and not as_written and last_label_is_cut(tickets):
            tickets.pop()
            left_out[CUT_OFF] += 1
        return tickets

    def with_teams(
        self, read: Sequence[FileTickets], teams: Mapping[str, str]
    ) -> tuple[Ticket, ...]:
        """The tickets with one spelling for each team, less those of teams that training lacks."""
        kept: list[Ticket] = []
        for file in read:
            labels = {ticket.team for ticket in file.tickets}
            team_of = {label: teams.get(team_key(label)) for label in labels}
            known = [
                ticket if team == ticket.team else ticket._replace(team=team)
                for ticket in file.tickets
                if (team := team_of[ticket.team])
            ]
            if len(known) < len(file.tickets):
                self.left_out["a team that training lacks"] += len(file.tickets) - len(known)
            self.files[file.name] = FileSummary(
                file.columns.text, file.columns.label, fingerprint(known), file.encoding
            )
            kept += known
        return tuple(kept)
