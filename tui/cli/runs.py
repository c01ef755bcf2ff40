"""`ticketlab runs`: what is done with a stored run. Only `threshold --accuracy` loads torch."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ticketlab.core.analysis.coverage import Coverage
from ticketlab.core.errors import LabError
from ticketlab.core.storage.layout import Unreadable
from ticketlab.core.storage.stored import StoredRun
from ticketlab.core.tickets import Source
from ticketlab.core.training.student_code import StudentCode
from ticketlab.tui.cli.code_option import code_option
from ticketlab.tui.cli.options import current_store, json_option, saved_option, source_options
from ticketlab.tui.cli.output import emit, progress, read_tickets, say, show, terminal_width
from ticketlab.tui.cli.printers import JsonPrinter, TablePrinter, print_parts
from ticketlab.tui.exports import free_name, new_file, write_csv
from ticketlab.tui.views.coverage import coverage_sentence
from ticketlab.tui.views.curves import chart_panel
from ticketlab.tui.views.formatting import count, plain, size
from ticketlab.tui.views.runs import report, runs_table, settings_words, state_word
from ticketlab.tui.views.threshold import effect_sentence, threshold_sentence

if TYPE_CHECKING:
    from ticketlab.core.analysis.threshold import ThresholdEffect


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
                    settings=asdict(run.settings) | dict(run.unknown_settings),
                    code=run.code and run.code.path,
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
    kind = JsonPrinter if as_json else TablePrinter
    printer = kind(stored.origin.source.name, stored.settings, stored.origin.sizes, stored.code)
    printer.start()
    for record in history.records:
        printer.epoch(record)
    if not as_json:
        print()
        show(chart_panel("Loss", history, len(history)), height=16)
    printer.end(history, stored.id)
    if stored.threshold() and not as_json:
        print(threshold_sentence(plain(stored.id), stored.threshold()))
    try:
        stored.check_settings()
    except LabError as unknown:
        say(unknown)


@runs.command()
@click.argument("run")
@click.option(
    "--out", metavar="DIR", type=click.Path(path_type=Path), default=".", help="Where to."
)
@source_options
@saved_option
def export(run: str, out: Path, source: Source | None) -> None:
    """Write a run's epochs as CSV, a report, its chart, and a script of plain PyTorch.

    The script comes with the training and validation tickets. Give --data only if they have moved.
    """
    # These load numpy and much else, which the other commands here need not wait for.
    from ticketlab.core.exercises.script import SUFFIXES, plain_script  # noqa: PLC0415
    from ticketlab.tui.pictures import run_picture, save_picture  # noqa: PLC0415

    stored = current_store().find(run)
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise LabError(f"--out must be a folder, and {out} cannot be: {error.strerror}.") from None
    name = free_name(out, f"run-{stored.id}", ".csv", ".md", ".png", *SUFFIXES)
    epochs = [record.to_json() for record in stored.history.records]
    write_csv(out / f"{name}.csv", list(epochs[0]), (list(epoch.values()) for epoch in epochs))
    print(plain(f"{out / name}.csv"))
    texts = {f"{name}.md": report(stored)}
    try:
        texts |= plain_script(stored, name, lambda: read_tickets(stored.source(source)))
    except LabError as error:
        say(f"No script of plain PyTorch: {error}")
    for file_name, text in texts.items():
        with new_file(out / file_name) as file:
            file.write(text)
        print(plain(str(out / file_name)))
    title = " · ".join(settings_words(stored.settings, stored.code))
    save_picture(run_picture(stored.history, title=title), out / f"{name}.png")
    print(plain(f"{out / name}.png"))


@runs.command()
@click.argument("run")
@click.argument("probability", metavar="[P]", type=float, required=False)
@click.option(
    "--accuracy",
    metavar="A",
    type=float,
    help="Choose P on validation, so that this share of the routed tickets is right.",
)
@source_options
@code_option
@saved_option
@json_option
def threshold(
    run: str,
    probability: float | None,
    accuracy: float | None,
    source: Source | None,
    code: StudentCode | None,
    as_json: bool,
) -> None:
    """Store the probability below which `route` sends a ticket to a person.

    0 removes it. With neither P nor --accuracy, shows it. Give --data only if the run's tickets
    have moved.
    """
    if probability is not None and accuracy is not None:
        raise LabError("Give either P or --accuracy, not both.")
    stored = current_store().find(run)
    effect = None if accuracy is None else _choose_threshold(stored, accuracy, source, code)
    if (chosen := effect.threshold if effect else probability) is not None:
        stored.keep_threshold(chosen)
    if as_json:
        emit(run=stored.id, **asdict(effect) if effect else {"threshold": stored.threshold()})
    else:
        print(threshold_sentence(plain(stored.id), stored.threshold()))
    if effect:
        if not as_json:
            print_parts(
                effect_sentence(effect, "validation"),
                "It was chosen on those tickets, so expect a little less on new ones.",
            )
        if caution := coverage_sentence(Coverage.of_validation(stored.origin.sizes)):
            say(caution)


def _choose_threshold(
    stored: StoredRun, accuracy: float, source: Source | None, code: StudentCode | None
) -> "ThresholdEffect":
    # These load numpy, which the other commands here need not wait for.
    from ticketlab.core.analysis.threshold import choose_threshold  # noqa: PLC0415
    from ticketlab.core.exercises.model import stored_router  # noqa: PLC0415

    if not 0 < accuracy <= 1:
        raise LabError(
            f"--accuracy must be a share above 0 and up to 1, such as 0.98, not {accuracy:g}."
        )
    dataset = read_tickets(stored.source(source))
    stored.check_tickets(dataset)
    with progress("Measuring"):
        return choose_threshold(stored_router(stored, code), dataset.valid, accuracy)


@runs.command()
@click.argument("run")
@saved_option
def delete(run: str) -> None:
    """Delete one run for good."""
    folder = current_store().delete(run)
    print(f"Deleted run {plain(folder.name)}.")
    if folder.exists():
        print(f"{plain(str(folder))} stays, as it holds files that are not the run's.")
