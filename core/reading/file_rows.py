"""Finding training tickets again in the user's own file."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from ticketlab.core.errors import LabError
from ticketlab.core.reading.labels import labels_in, team_key
from ticketlab.core.reading.places import files_have_changed, files_of
from ticketlab.core.reading.table import Entry, open_table
from ticketlab.core.tickets import Dataset, Ticket


@dataclass(frozen=True)
class FileRow:
    file: str
    number: int  # as a spreadsheet shows it
    cells: dict[str, str]  # by their column's name


def file_rows(dataset: Dataset, wanted: Collection[int]) -> dict[int, FileRow]:
    """The rows of the tickets at these places in the training set.

    Tickets keep no cells, so the file is read again. It has them in the same order.
    """
    found, place = {}, 0
    for file, names, entry in _entries(dataset):
        if place < len(dataset.train) and entry.row and _is(entry, dataset.train[place]):
            if place in wanted:
                cells = dict(zip(names, entry.row.cells, strict=True))
                found[place] = FileRow(file, entry.row.number, cells)
            place += 1
    if files_have_changed(dataset):
        raise LabError(f"{dataset.source.name} has changed meanwhile. Try again.")
    return found


def _entries(dataset: Dataset) -> Iterator[tuple[str, list[str], Entry]]:
    source = dataset.source
    splits = files_of(source)
    for name, file in zip(dataset.files, splits.get("all") or splits["train"], strict=False):
        with open_table(file, source) as table:
            for entry in table.entries(*table.chooser.choose(labelled=True), with_rows=True):
                yield name, table.names, entry


def _is(entry: Entry, ticket: Ticket) -> bool:
    if entry.text != ticket.text:
        return False
    keys = [team_key(label) for label in labels_in(entry.label)]
    return keys == [team_key(ticket.team)] or team_key(entry.label) == team_key(ticket.team)
