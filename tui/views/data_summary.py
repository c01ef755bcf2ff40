"""What is in a set of tickets."""

from collections.abc import Iterable
from itertools import islice
from typing import TYPE_CHECKING

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from ticketlab.tui.views.formatting import count, plain, quoted
from ticketlab.tui.views.sentences import caveats
from ticketlab.tui.views.shapes import table

if TYPE_CHECKING:
    from ticketlab.core.analysis.data_summary import DataSummary
    from ticketlab.core.reading.load import LabelledFile
    from ticketlab.core.tickets import Dataset, FileSummary


def columns_sentence(read: "Dataset | LabelledFile") -> str:
    """Which columns were read, and which files were passed over."""
    columns = {name: _columns(file) for name, file in read.files.items()}
    if len(set(columns.values())) == 1:
        columns = {read.source.name: next(iter(columns.values()))}
    each = (f"{plain(name, 40)}: {words}." for name, words in columns.items())
    return " ".join([*each, *map(plain, read.notes)])


def column_names(names: Iterable[str]) -> str:
    return " + ".join(quoted(name, 40) for name in names)


def _columns(file: "FileSummary") -> str:
    return f"text from {column_names(file.text_columns)}, team from {quoted(file.label_column, 40)}"


def data_summary_view(data_summary: "DataSummary") -> RenderableType:
    dataset, (shortest, median, longest) = data_summary.dataset, data_summary.lengths
    facts = Table.grid(padding=(0, 2))
    facts.add_column(style="muted", no_wrap=True)
    facts.add_column(overflow="fold")
    facts.add_row("Source", plain(dataset.source.place))
    for name, file in dataset.files.items():
        text = plain(" + ".join(file.text_columns))
        facts.add_row(
            plain(name, 24), f"text from “{text}”, team from “{plain(file.label_column)}”"
        )
    counted = f"; only the first {dataset.token_limit} count" if dataset.token_limit else ""
    facts.add_row("Lengths", f"{shortest:,} to {longest:,} tokens, median {median:,}{counted}")
    facts.add_row("Vocabulary", f"{len(data_summary.vocabulary):,} columns, from training alone")
    facts.add_row(
        "Left out",
        " ".join(caveats(dataset, data_summary.vocabulary)).removeprefix("Left out: ") or "nothing",
    )
    shared = [
        f"{count(n, 'text')} in both {a} and {b}" for (a, b), n in data_summary.shared.items()
    ]
    flattering = Text(f"{', '.join(shared)}: these flatter the scores", "bad")
    facts.add_row("Shared", flattering if shared else "no text is in two splits")
    facts.add_row(
        "Conflicts", f"{count(len(data_summary.conflicts), 'text')} with more than one team"
    )
    for text, teams in islice(data_summary.conflicts.items(), 5):
        facts.add_row("", f"“{plain(text, 40)}”: {plain(', '.join(teams), 60)}")
    if dataset.planted:
        facts.add_row("Planted", f"{count(len(dataset.planted), 'wrong label')} in training")

    totals = [f"{len(split):,}" for split in (dataset.train, dataset.valid, dataset.test)]
    rows: list[list[str | Text]] = [
        [Text(n, "title") for n in (count(len(dataset.teams), "team"), *totals)]
    ]
    for team, sizes in data_summary.per_team.items():
        rows.append([plain(team, 48), *(f"{n:,}" for n in sizes.values())])
    return Group(facts, "", table(["team", "train", "valid", "test"], rows, "lrrr"))
