"""`ticketlab runs`: list, show, export and delete. None of them loads torch."""

from dataclasses import asdict
from pathlib import Path

import click

from ticketlab.core.errors import LabError
from ticketlab.core.storage.stored import Unreadable
from ticketlab.tui.cli.options import current_store, json_option, saved_option
from ticketlab.tui.cli.output import emit, say, show, terminal_width
from ticketlab.tui.cli.printers import JsonPrinter, Printer, TablePrinter
from ticketlab.tui.exports import free_name, new_file, write_csv
from ticketlab.tui.views.curves import chart_panel
from ticketlab.tui.views.formatting import count, plain, size
from ticketlab.tui.views.runs import report, runs_table, state_word


@click.group()
@saved_option
def runs() -> None:
    """RUN is an id, a folder, or last."""


@runs.command("list")
@saved_option
@json_option
def list_runs(as_json: bool) -> None:
    """The saved runs, the most recently used first."""
    store = current_store()
    found = list(store.runs())
    if as_json:
        for run in found:
            if isinstance(run, Unreadable):
                emit(run=run.folder.name, state=run.state)
            else:
                emit(
                    run=run.id,
                    state=state_word(run.history),
                    epochs=len(run.history),
                    best_epoch=run.history.best_epoch,
                    bytes=run.bytes_on_disk,
                    data=run.origin.source.place,
                    settings=asdict(run.settings),
                )
        return
    if found:
        show(runs_table(found, terminal_width()))
    total = sum(run.bytes_on_disk for run in found if not isinstance(run, Unreadable))
    say(f"{count(len(found), 'run')}, {size(total)}, in {store.root}")


@runs.command("show")
@click.argument("run")
@saved_option
@json_option
def show_run(run: str, as_json: bool) -> None:
    """A run's epochs, as `train` printed them, and its chart."""
    stored = current_store().find(run)
    history = stored.history
    printer: Printer = JsonPrinter() if as_json else TablePrinter()
    printer.start(stored.origin.source.name, stored.settings, stored.origin.sizes)
    for record in history.records:
        printer.epoch(record, stored.settings.patience)
    if not as_json:
        print()
        show(chart_panel("Loss", history, len(history)), height=16)
    printer.end(history, stored.id)


@runs.command()
@click.argument("run")
@click.option(
    "--out", metavar="DIR", type=click.Path(path_type=Path), default=".", help="Where to."
)
@saved_option
def export(run: str, out: Path) -> None:
    """Write a run's epochs as CSV, and a one-page report to hand in."""
    stored = current_store().find(run)
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise LabError(f"--out must be a folder, and {out} cannot be: {error.strerror}.") from None
    name = free_name(out, f"run-{stored.id}", ".csv", ".md")
    epochs = [record.to_json() for record in stored.history.records]
    write_csv(out / f"{name}.csv", list(epochs[0]), (list(epoch.values()) for epoch in epochs))
    with new_file(out / f"{name}.md") as file:
        file.write(report(stored))
    print(plain(f"{out / name}.csv"), plain(f"{out / name}.md"), sep="\n")


@runs.command()
@click.argument("run")
@saved_option
def delete(run: str) -> None:
    """Delete one run for good."""
    folder = current_store().delete(run)
    print(f"Deleted run {plain(folder.name)}.")
    if folder.exists():
        print(f"{plain(str(folder))} stays, as it holds files that are not the run's.")
