"""What is in a set of tickets."""

from collections.abc import Iterable
from itertools import islice
from typing import TYPE_CHECKING

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from ticketlab.tui.views.formatting import count, plain, quoted
from ticketlab.tui.views.names import short_names
from ticketlab.tui.views.sentences import caveats
from ticketlab.tui.views.shapes import table

if TYPE_CHECKING:
    from ticketlab.core.analysis.data_summary import DataSummary
    from ticketlab.core.reading.load import LabelledFile
    from ticketlab.core.reading.unlabelled import UnlabelledFile
    from ticketlab.core.tickets import Dataset, FileSummary


def columns_sentence(read: "Dataset | LabelledFile") -> str:
    """Which columns were read, and which files were passed over."""
    found = {name: _columns(file) + _guess(file.encoding) for name, file in read.files.items()}
    if len(set(found.values())) == 1:
        found = {read.source.name: next(iter(found.values()))}
    each = (f"{plain(name, 40)}: {words}." for name, words in found.items())
    return " ".join([*each, *map(plain, read.notes)])


def routed_columns_sentence(file: "UnlabelledFile") -> str:
    read = f"text from {_joined(file.text_columns)}" if file.text_columns else "one ticket a line"
    said = f"{plain(file.name, 40)}: {read}{_guess(file.encoding)}."
    if file.instead_of:
        said += f" The run was trained on {_joined(file.instead_of)}."
    return said


def _columns(file: "FileSummary") -> str:
    return f"text from {_joined(file.text_columns)}, team from {quoted(file.label_column, 40)}"


def _joined(columns: Iterable[str]) -> str:
    return " + ".join(quoted(name, 40) for name in columns)


def _guess(encoding: str | None) -> str:
    """Only Unicode can be told for certain, so any other encoding is worth a look."""
    return "" if not encoding or encoding.startswith("utf") else f", read as {plain(encoding, 20)}"


def data_summary_view(summary: "DataSummary") -> RenderableType:
    dataset, (shortest, median, longest) = summary.dataset, summary.lengths
    facts = Table.grid(padding=(0, 2))
    facts.add_column(style="muted", no_wrap=True)
    facts.add_column(overflow="fold")
    facts.add_row("Source", plain(dataset.source.place))
    file_names, teams = short_names(dataset.files, 24), short_names(dataset.teams, 48)
    for name, file in dataset.files.items():
        encoding = f", in {plain(file.encoding, 20)}" if file.encoding else ""
        facts.add_row(file_names[name], Text(_columns(file) + encoding))
    for note in dataset.notes:
        facts.add_row("Note", Text(plain(note)))
    counted = f"; only the first {dataset.token_limit} count" if dataset.token_limit else ""
    facts.add_row("Lengths", f"{shortest:,} to {longest:,} tokens, median {median:,}{counted}")
    facts.add_row("Vocabulary", f"{len(summary.vocabulary):,} columns, from training alone")
    facts.add_row(
        "Left out",
        " ".join(caveats(dataset, summary.vocabulary)).removeprefix("Left out: ") or "nothing",
    )
    shared = [f"{count(n, 'text')} in both {a} and {b}" for (a, b), n in summary.shared.items()]
    flattering = Text(f"{', '.join(shared)}: these flatter the scores", "title")
    facts.add_row("Shared", flattering if shared else "no text is in two splits")
    facts.add_row("Conflicts", f"{count(len(summary.conflicts), 'text')} with more than one team")
    for text, rivals in islice(summary.conflicts.items(), 5):
        names = ", ".join(short_names(dataset.teams, 28)[team] for team in rivals)
        facts.add_row("", f"“{plain(text, 40)}”: {plain(names, 60)}")
    if dataset.planted:
        facts.add_row("Planted", f"{count(len(dataset.planted), 'wrong label')} in training")

    totals = [f"{len(split):,}" for split in (dataset.train, dataset.valid, dataset.test)]
    rows: list[list[str | Text]] = [
        [Text(n, "title") for n in (count(len(dataset.teams), "team"), *totals)]
    ]
    for team, sizes in summary.per_team.items():
        rows.append([teams[team], *(f"{n:,}" for n in sizes.values())])
    return Group(facts, "", table(["team", "train", "valid", "test"], rows, "lrrr"))
