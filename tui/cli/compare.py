"""`ticketlab compare`: the Compare tab over any grid, on one machine or many."""

import math
from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING

import click

from ticketlab.core.errors import LabError
from ticketlab.core.settings import Settings, Value
from ticketlab.core.tickets import Source
from ticketlab.core.variants import CONTROLS, MOST_RUNS, Variant, grid, parse_vary, with_controls
from ticketlab.tui.cli.options import (
    current_store,
    json_option,
    saved_option,
    settings_options,
    source_options,
    threads_option,
)
from ticketlab.tui.cli.output import emit, progress, read_tickets, say, show, terminal_width
from ticketlab.tui.views.words import plain, settings_line

if TYPE_CHECKING:
    from ticketlab.core.comparison import Comparison
    from ticketlab.tui.views.standings import Row

_FIGURES = ("valid_loss", "valid_acc", "gap", "wrong", "train_loss", "train_acc")


@click.command()
@source_options
@settings_options
@click.option("--vary", metavar="NAME=A,B", multiple=True, help="Repeat it for a grid.")
@click.option("--seeds", metavar="N", type=click.IntRange(1, 100), default=1, help="For each.")
@click.option("--jobs", metavar="N", type=click.IntRange(1, 64), default=1, help="Processes.")
@click.option("--scheduler", metavar="ADDRESS", help="Of a Dask cluster to train on.")
@threads_option
@saved_option
@json_option
def compare(
    source: Source | None,
    changes: dict[str, Value],
    vary: tuple[str, ...],
    seeds: int,
    jobs: int,
    scheduler: str | None,
    threads: int,
    as_json: bool,
) -> None:
    """Compare settings with each other and with a simple baseline.

    Without --vary: no control, dropout 0.5 and weight decay 0.05. Every run trains all its epochs.
    """
    if scheduler and jobs > 1:
        raise LabError("Give either --jobs or --scheduler, not both.")
    variants = _variants(changes, parse_vary(vary), seeds)
    from ticketlab.core import pools
    from ticketlab.core.comparison import Comparison

    open_pool: pools.OpenPool = pools.one_thread
    if scheduler:
        open_pool = partial(pools.cluster, scheduler)
    elif jobs > 1:
        open_pool, threads = partial(pools.processes, jobs), max(1, threads // jobs)

    comparison = Comparison(read_tickets(source), current_store())
    runs = [run for variant in variants for run in variant.seeded(seeds)]
    done = 0
    with progress("Training") as update:

        def watch(run: Variant, epochs: int = 0) -> None:
            share = (done + epochs / run.settings.epochs) / len(runs)
            update(f"Run {min(done + 1, len(runs))} of {len(runs)}", share)

        for run in comparison.train(runs, open_pool, threads, lambda run, h: watch(run, len(h))):
            done += 1
            watch(run)
            if failure := comparison.failure(run):
                say(f"Failed: {settings_line(run.settings)}: {failure}")
            if as_json:
                _emit_run(comparison, run)
        update("Fitting the baseline", 1)
        try:
            comparison.fit_baseline()
        except LabError as error:
            say(error)

    from ticketlab.tui.views.standings import make_rows

    rows = make_rows([comparison.standing(variant, seeds) for variant in variants])
    (_emit_summaries if as_json else _show)(comparison, rows)
    if comparison.results.problem:
        say(comparison.results.problem)
    if any(map(comparison.failure, runs)):
        raise SystemExit(2 if all(map(comparison.failure, runs)) else 1)


def _variants(
    changes: dict[str, Value], varied: dict[str, list[Value]], seeds: int
) -> list[Variant]:
    base = Settings().changed(changes)
    if (runs := seeds * math.prod(map(len, varied.values()))) > MOST_RUNS:
        raise LabError(f"That is {runs:,} runs, and the limit is {MOST_RUNS:,}. Vary fewer values.")
    if varied:
        return list(grid(base, varied))
    if changes.keys() & {"dropout", "weight_decay"}:  # then it is these, against no control
        return list(dict.fromkeys([*with_controls(base, CONTROLS[:1]), Variant(base)]))
    return with_controls(base, CONTROLS)


def _emit_run(comparison: "Comparison", run: Variant) -> None:
    history = comparison.history(run)
    if failure := comparison.failure(run):
        emit(event="failed", settings=asdict(run.settings), error=failure)
        return
    emit(
        event="run",
        settings=asdict(run.settings),
        best_epoch=history.stopping.best_epoch,
        stop_epoch=history.stopping.stop_epoch,
        **{figure: getattr(history.best, figure, None) for figure in _FIGURES},
        last={figure: getattr(history.last, figure) for figure in ("epoch", *_FIGURES)},
    )


def _emit_summaries(comparison: "Comparison", rows: "list[Row]") -> None:
    from ticketlab.core.standings import difference
    from ticketlab.tui.views.verdict import row_verdict

    if comparison.baseline:
        emit(event="baseline", **asdict(comparison.baseline))
    for row in rows:
        found = difference(row.standing, rows[0].standing) if row is not rows[0] else None
        emit(
            event="summary",
            name=row.name,
            settings=asdict(row.standing.variant.settings),
            seeds=len(row.standing.finished),
            best_epochs=row.standing.best_epochs,
            **{figure: row.standing.at_best(figure) for figure in _FIGURES},
            against_first=found and asdict(found),
            verdict=row_verdict(row, rows),
        )


def _show(comparison: "Comparison", rows: "list[Row]") -> None:
    from ticketlab.tui.views.standings import overlay_panel, standings_table
    from ticketlab.tui.views.verdict import verdict

    baseline = comparison.baseline
    show(standings_table(rows, baseline, terminal_width()))
    print()
    show(overlay_panel(rows, baseline, "valid_loss"), height=20)
    for sentence in verdict(rows, baseline, len(comparison.dataset.valid)):
        show(plain(sentence))
