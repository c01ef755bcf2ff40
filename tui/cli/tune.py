"""`ticketlab tune`: search for good settings, and save the winner."""

from dataclasses import asdict
from functools import partial

import click

from ticketlab.core.comparison import Comparison
from ticketlab.core.tickets import Source
from ticketlab.core.training.history import History
from ticketlab.core.tuning import Tuning
from ticketlab.core.variants import MOST_RUNS
from ticketlab.tui.cli.classroom import class_settings
from ticketlab.tui.cli.executors import Executor, executor_options, fit_baselines
from ticketlab.tui.cli.options import current_store, json_option, saved_option, source_options
from ticketlab.tui.cli.output import emit, progress, read_tickets, say, show
from ticketlab.tui.views.formatting import plain
from ticketlab.tui.views.tuning import TRIALS_HEADER, outcome, train_command, trial_line


@click.command()
@source_options
@click.option(
    "--runs",
    metavar="N",
    type=click.IntRange(1, MOST_RUNS),
    help="The most to try.  [default: 26, and fewer for large sets]",
)
@executor_options
@saved_option
@json_option
def tune(source: Source | None, runs: int | None, executor: Executor, as_json: bool) -> None:
    """It goes by the validation loss alone. If it is interrupted, run it again to go on."""
    store = current_store()
    comparison = Comparison(read_tickets(source), store)
    tuning = Tuning(comparison, runs, class_settings())
    fit_baselines(comparison)  # first, so that their memory and torch's never add up
    say(f"Trying up to {tuning.most_runs} runs.")
    if not as_json:
        show(TRIALS_HEADER)
    for history in tuning.search(partial(executor.train, comparison, until_stop=True)):
        if as_json:
            emit(event="run", **_figures(history))
        else:
            show(trial_line(tuning, len(tuning.tried) - 1))
    with progress("Saving the winner") as update:
        saved = tuning.save_winner(store, executor.threads, partial(update, "Saving the winner"))
    if as_json:
        for baseline in comparison.baselines:
            emit(event="baseline", **asdict(baseline))
        emit(
            event="winner",
            run=None if saved.save_problem else saved.run_id,
            **_figures(tuning.winner),
            helped=[asdict(effect) for effect in tuning.effects()],
            command=train_command(tuning),
            verdict=" ".join(" ".join(outcome(tuning)).split()),
        )
    else:
        for paragraph in outcome(tuning):
            show(f"\n{paragraph}")
        print(f"\nTo repeat it:\n  {train_command(tuning)}")
    if saved.save_problem:
        say(f"{saved.save_problem} `last` is not the winner.")
        raise SystemExit(1)
    if not as_json:
        print(f"\nSaved as run {plain(str(saved.run_id))}, which is now last.")


def _figures(history: History) -> dict[str, object]:
    return {
        "settings": asdict(history.settings),
        "best_epoch": history.best_epoch,
        **{
            name: getattr(history.best, name, None) for name in ("valid_loss", "valid_acc", "wrong")
        },
    }
