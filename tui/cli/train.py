"""`ticketlab train`: the lab's run, without the screen."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from ticketlab.core.errors import LabError
from ticketlab.core.history import History, Record
from ticketlab.core.machine import check_memory, load_torch
from ticketlab.core.settings import Settings, Value
from ticketlab.core.storage.stored import Sizes
from ticketlab.core.tickets import Source
from ticketlab.tui.cli.options import (
    current_store,
    json_option,
    saved_option,
    settings_options,
    source_options,
    threads_option,
)
from ticketlab.tui.cli.output import emit, progress, read_tickets, say, show
from ticketlab.tui.views.sentences import REPLAY_DIFFERS, caveats, ending_sentence
from ticketlab.tui.views.words import plain, settings_line

if TYPE_CHECKING:
    from rich.text import Text

    from ticketlab.core.run import Run


class JsonPrinter:
    def start(self, name: str, settings: Settings, sizes: Sizes) -> None:
        emit(event="start", **asdict(sizes))

    def epoch(self, record: Record, patience: int) -> None:
        emit(event="epoch", **record.to_json())

    def end(self, history: History, run_id: str | None) -> None:
        reason = history.ending or "unfinished"
        emit(event="end", reason=reason, best_epoch=history.stopping.best_epoch, run=run_id)


class TablePrinter:
    def start(self, name: str, settings: Settings, sizes: Sizes) -> None:
        from ticketlab.tui.views.readouts import EPOCH_HEADER

        print(f"{plain(name)} · {settings_line(settings)}")
        print(
            f"{sizes.train:,} training and {sizes.valid:,} validation tickets, "
            f"{sizes.teams} teams, {sizes.vocabulary:,} columns, {sizes.parameters:,} parameters\n"
        )
        self._widths = [max(8, len(name)) for name in EPOCH_HEADER]
        self._row(EPOCH_HEADER)

    def epoch(self, record: Record, patience: int) -> None:
        from ticketlab.tui.views.readouts import epoch_row

        self._row(epoch_row(record, patience))

    def end(self, history: History, run_id: str | None) -> None:
        print(f"\n{ending_sentence(history)}")
        if run_id:
            print(f"Saved as run {plain(run_id)}.")

    def _row(self, cells: "Sequence[str | Text]") -> None:
        from rich.text import Text

        from ticketlab.tui.views.look import cell

        padded = zip(cells, self._widths, strict=True)
        show(Text("  ").join(cell(each, width, right=True) for each, width in padded))


Printer = JsonPrinter | TablePrinter


@click.command()
@source_options
@settings_options
@click.option("--resume", metavar="RUN", help="Continue a saved run: an id, a folder, or last.")
@click.option("--no-save", is_flag=True, help="Store nothing.")
@threads_option
@saved_option
@json_option
def train(
    source: Source | None,
    changes: dict[str, Value],
    resume: str | None,
    no_save: bool,
    threads: int,
    as_json: bool,
) -> None:
    """Train a router without the screen."""
    store, settings, resumed = current_store(), Settings().changed(changes), None
    if resume is not None:
        resumed = store.find(resume)
        if resumed.settings.changed(changes) != resumed.settings:
            raise LabError("A resumed run keeps its settings. Leave out the flags, or --resume.")
        source, settings = resumed.source(source), resumed.settings
    from ticketlab.core.corpus import prepare

    dataset = read_tickets(source)
    if resumed:
        resumed.check_tickets(dataset)
    with progress("Counting the words") as update:
        corpus = prepare(dataset, settings, resumed.copies() if resumed else ())
        check_memory(corpus, settings)  # before torch loads, so that a refusal is quick
        update("Loading torch")
        load_torch()
        from ticketlab.core.run import Run
    for caveat in caveats(dataset, corpus.vocabulary):
        say(caveat)

    printer: Printer = JsonPrinter() if as_json else TablePrinter()
    with Run(
        dataset, settings, None if no_save else store, resumed=resumed, threads=threads
    ) as run:
        printer.start(dataset.source.name, settings, run.sizes)
        try:
            _train_to_the_end(run, printer)
        except KeyboardInterrupt:
            if run.state.run_id:
                say(f"Interrupted. To go on: ticketlab train --resume {run.state.run_id}")
            raise
    printer.end(run.state.history, None if run.state.save_problem else run.state.run_id)


def _train_to_the_end(run: "Run", printer: Printer) -> None:
    settings, said = run.state.history.settings, set()

    def after_batch(share: float) -> None:
        done = len(run.state.history)
        update(f"Epoch {done + 1}/{settings.epochs}", (done + share) / settings.epochs)

    with progress("Training") as update:
        for state in run.epochs(after_batch):
            printer.epoch(state.history.records[-1], settings.patience)
            for problem in state.save_problem, state.replay_differs and REPLAY_DIFFERS:
                if problem and problem not in said:
                    said.add(problem)
                    say(problem)
