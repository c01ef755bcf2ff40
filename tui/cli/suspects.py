"""`ticketlab suspects`: training tickets whose label is probably wrong."""

from pathlib import Path

import click

from ticketlab.core.errors import LabError
from ticketlab.core.reading.file_rows import file_rows
from ticketlab.core.suspects import Suspect, find_suspects
from ticketlab.core.tickets import Dataset, Source
from ticketlab.tui.cli.options import json_option, source_options
from ticketlab.tui.cli.output import (
    emit,
    progress,
    read_tickets,
    say,
    show,
    terminal_width,
    write_out,
)
from ticketlab.tui.exports import check_table_name, with_own_columns
from ticketlab.tui.views.formatting import count
from ticketlab.tui.views.suspects import suspects_table


@click.command()
@source_options
@click.option("--top", metavar="N", type=click.IntRange(1), default=20, show_default=True)
@click.option(
    "--out",
    metavar="F",
    type=click.Path(path_type=Path),
    help="Write them with their rows, to correct: .csv or .xlsx.",
)
@json_option
def suspects(source: Source | None, top: int, out: Path | None, as_json: bool) -> None:
    if out and as_json:
        raise LabError("--out writes a table. For JSON in a file, use: --json > FILE")
    if out:
        check_table_name(out)
    dataset = read_tickets(source)
    with progress("Judging each ticket"):
        found = find_suspects(dataset)[:top]
    if out:
        _write(out, found, dataset)
    elif as_json:
        for suspect in found:
            id, text, label = suspect.ticket
            emit(id=id, text=text, label=label, suggested=suspect.suggested, score=suspect.score)
    else:
        show(suspects_table(found, terminal_width() or 200, teams=dataset.teams))
        say(f"To train without them: --without-suspects {len(found)}. To correct them: --out F.")


def _write(out: Path, found: list[Suspect], dataset: Dataset) -> None:
    rows = file_rows(dataset, {suspect.row for suspect in found})
    own = list(dict.fromkeys(name for row in rows.values() for name in row.cells))
    table = []
    for suspect in found:
        row = rows[suspect.row]
        cells = (row.cells.get(name, "") for name in own)
        table.append([row.file, row.number, suspect.suggested, suspect.score, *cells])
    write_out(out, with_own_columns(["file", "row", "suggested", "score"], own), table)
    say(f"Wrote {count(len(table), 'suspect')} to {out}. Correct the labels in your own file.")
