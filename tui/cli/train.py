"""`ticketlab train`: the lab's run, without the screen."""

import sys

import click

from ticketlab.core.errors import LabError
from ticketlab.core.kinds import Value
from ticketlab.core.preparing.plan import make_plan
from ticketlab.core.run import Run
from ticketlab.core.tickets import Source
from ticketlab.core.training.student_code import StudentCode
from ticketlab.tui.cli.classroom import class_settings
from ticketlab.tui.cli.code_option import code_option
from ticketlab.tui.cli.options import (
    current_store,
    json_option,
    saved_option,
    settings_options,
    source_options,
    threads_option,
)
from ticketlab.tui.cli.output import progress, read_tickets, say
from ticketlab.tui.cli.printers import JsonPrinter, Printer, TablePrinter
from ticketlab.tui.views.data_summary import columns_sentence
from ticketlab.tui.views.exercises import printed_lines, unused_settings_sentence
from ticketlab.tui.views.runs import not_saved_sentence
from ticketlab.tui.views.sentences import caveats, replay_sentence


@click.command()
@source_options
@settings_options
@click.option("--resume", metavar="RUN", help="Continue a saved run: an id, a folder, or last.")
@click.option("--no-save", is_flag=True, help="Store nothing.")
@code_option
@threads_option
@saved_option
@json_option
def train(
    source: Source | None,
    changes: dict[str, Value],
    resume: str | None,
    no_save: bool,
    code: StudentCode | None,
    threads: int,
    as_json: bool,
) -> None:
    store, settings, resumed = current_store(), class_settings().changed(changes), None
    if resume is not None:
        resumed = store.find(resume)
        if resumed.settings.changed(changes) != resumed.settings:
            raise LabError("A resumed run keeps its settings. Leave out the flags, or --resume.")
        source, settings = resumed.source(source), resumed.settings
    dataset = read_tickets(source)
    with progress("Counting the words") as update:
        plan = make_plan(dataset, settings, resumed=resumed, code=code)
        update("Loading torch")
        run = Run.of(plan, None if no_save else store, threads, printed=_pass_on)
    for caveat in columns_sentence(dataset), *caveats(dataset, plan.corpus.vocabulary):
        say(caveat)
    if code and (unused := unused_settings_sentence(code, settings)):
        say(unused)

    kind = JsonPrinter if as_json else TablePrinter
    printer = kind(dataset.source.name, settings, run.sizes, code)
    with run:
        printer.start()
        try:
            _train_to_the_end(run, printer)
        except KeyboardInterrupt:
            if run.state.run_id:
                say(f"Interrupted. To go on: ticketlab train --resume {run.state.run_id}")
            raise
    state = run.state
    printer.end(state.history, None if state.save_problem else state.run_id)
    if state.save_problem:
        say(not_saved_sentence(state, store))
        click.get_current_context().exit(1)


def _pass_on(printed: str) -> None:
    """What a student's code prints goes to stderr, so that it cannot break the results."""
    print(*printed_lines(printed), sep="\n", file=sys.stderr, flush=True)


def _train_to_the_end(run: Run, printer: Printer) -> None:
    settings, said = run.state.history.settings, set()

    def after_batch(share: float) -> None:
        done = len(run.state.history)
        update(f"Epoch {done + 1}/{settings.epochs}", (done + share) / settings.epochs)

    with progress("Training") as update:
        for state in run.epochs(after_batch):
            printer.epoch(state.history.records[-1])
            if state.save_problem and state.save_problem not in said:
                said.add(state.save_problem)
                say(state.save_problem)
    for remark in run.state.remarks:
        say(remark)
    if run.state.replay_difference:
        say(replay_sentence(run.state.replay_difference))
