"""The flags that say where runs are trained, for every command that trains many."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial, wraps
from typing import Any

import click

from ticketlab.core.comparing.executors import OpenPool, cluster, processes, this_process
from ticketlab.core.comparison import Comparison
from ticketlab.core.errors import LabError
from ticketlab.core.variants import Goal, Variant
from ticketlab.tui.cli.options import Command, threads_option
from ticketlab.tui.cli.output import progress, say
from ticketlab.tui.views.formatting import settings_line

_RUNS_TO_WATCH = 8  # the bar counts the epochs of the next few runs; later ones have not begun


@dataclass(frozen=True)
class Executor:
    open_pool: OpenPool
    threads: int

    def train(
        self, comparison: Comparison, runs: Sequence[Variant], until_stop: bool = False
    ) -> Iterator[Variant]:
        """`Comparison.train`, with a progress bar and a line for each failure."""
        done = 0
        with progress("Training") as update:

            def show_progress(*_: object) -> None:
                next_few = [Goal(run, until_stop) for run in runs[done : done + _RUNS_TO_WATCH]]
                share = (done + len(next_few) * comparison.share_done(next_few)) / len(runs)
                update(f"Training: {done} of {len(runs)} runs done", share)

            for run in comparison.train(
                runs, self.open_pool, self.threads, show_progress, until_stop=until_stop
            ):
                done += 1
                show_progress()
                if failure := comparison.failure(run):
                    say(f"Failed: {settings_line(run.settings)}: {failure}")
                yield run


def fit_baselines(comparison: Comparison) -> None:
    """If they cannot be fitted, it says why, and the command goes on without them."""
    with progress("Fitting the baselines"):
        try:
            comparison.fit_baselines()
        except LabError as error:
            say(error)


def executor_options(command: Command) -> Command:
    """Passes `executor`."""

    @click.option("--jobs", metavar="N", type=click.IntRange(1, 64), default=1, help="Processes.")
    @click.option("--scheduler", metavar="ADDRESS", help="Of a Dask cluster to train on.")
    @threads_option
    @wraps(command)
    def with_executor(jobs: int, scheduler: str | None, threads: int, **rest: Any) -> Any:
        if scheduler and jobs > 1:
            raise LabError("Give either --jobs or --scheduler, not both.")
        executor = Executor(this_process, threads)
        if scheduler:
            executor = Executor(partial(cluster, scheduler), threads)
        elif jobs > 1:
            executor = Executor(partial(processes, jobs), max(1, threads // jobs))
        return command(executor=executor, **rest)

    return with_executor
