"""`ticketlab compare`: the Compare tab over any grid, on one machine or many."""

import math
from dataclasses import asdict

import click

from ticketlab.core.comparing.results import Difference, difference
from ticketlab.core.comparing.sweep_results import SweepResult
from ticketlab.core.comparing.sweeps import Sweep, can_sweep
from ticketlab.core.comparison import Comparison
from ticketlab.core.errors import LabError
from ticketlab.core.kinds import Value
from ticketlab.core.system.locations import typed_path
from ticketlab.core.tickets import Source
from ticketlab.core.variants import CONTROLS, MOST_RUNS, Variant, grid, parse_vary, with_controls
from ticketlab.tui.cli.classroom import class_settings
from ticketlab.tui.cli.executors import Executor, executor_options, fit_baselines
from ticketlab.tui.cli.options import (
    current_store,
    json_option,
    saved_option,
    settings_options,
    source_options,
)
from ticketlab.tui.cli.output import emit, read_tickets, say, show, terminal_width
from ticketlab.tui.pictures import (
    check_picture_path,
    comparison_picture,
    save_picture,
    sweep_picture,
)
from ticketlab.tui.views.comparison import Row, drawn_rows, make_rows, results_table
from ticketlab.tui.views.comparison_charts import overlay_panel
from ticketlab.tui.views.formatting import plain
from ticketlab.tui.views.sweep import sweep_panel
from ticketlab.tui.views.sweep_reading import sweep_reading
from ticketlab.tui.views.verdict import footnotes, row_verdict, verdict

_FIGURES = ("valid_loss", "valid_acc", "gap", "wrong", "train_loss", "train_acc")


@click.command()
@source_options
@settings_options
@click.option("--vary", metavar="NAME=A,B", multiple=True, help="Repeat it for a grid.")
@click.option("--seeds", metavar="N", type=click.IntRange(1, 100), default=1, help="For each.")
@click.option("--until-stop", is_flag=True, help="End each run where early stopping does.")
@click.option("--plot", metavar="F", type=click.Path(), help="Draw it: .png, .svg or .pdf.")
@executor_options
@saved_option
@json_option
def compare(
    source: Source | None,
    changes: dict[str, Value],
    vary: tuple[str, ...],
    seeds: int,
    until_stop: bool,
    plot: str | None,
    executor: Executor,
    as_json: bool,
) -> None:
    """Without --vary: no control, dropout 0.5 and weight decay 0.05.
    With one numeric --vary: a sweep, with that setting as the x axis.
    Each run goes on past its stop, to show what early stopping saves."""
    varied = parse_vary(vary)
    variants, sweep = _variants(changes, varied, seeds), _sweep(changes, varied, seeds)
    if plot is not None:
        check_picture_path(typed_path(plot))
    comparison = Comparison(read_tickets(source), current_store())
    runs = [run for variant in variants for run in variant.seeded(seeds)]
    for run in executor.train(comparison, runs, until_stop):
        if as_json:
            _emit_run(comparison, run, until_stop)
    fit_baselines(comparison)
    rows = make_rows([comparison.result(variant, seeds, until_stop) for variant in variants])
    swept = comparison.sweep_result(sweep) if sweep else None
    (_emit_summaries if as_json else _show)(comparison, rows, swept)
    if plot is not None and drawn_rows(rows):
        picture = sweep_picture(swept) if swept else comparison_picture(rows, comparison.baseline)
        say(f"Wrote {save_picture(picture, typed_path(plot))}")
    if comparison.cache.problem:
        say(comparison.cache.problem)
    if any(map(comparison.failure, runs)):
        raise SystemExit(2 if all(map(comparison.failure, runs)) else 1)


def _variants(
    changes: dict[str, Value], varied: dict[str, list[Value]], seeds: int
) -> list[Variant]:
    base = class_settings().changed(changes)
    if (runs := seeds * math.prod(map(len, varied.values()))) > MOST_RUNS:
        raise LabError(f"That is {runs:,} runs, and the limit is {MOST_RUNS:,}. Vary fewer values.")
    if varied:
        return list(grid(base, varied))
    if changes.keys() & {"dropout", "weight_decay"}:  # then it is these, against no control
        return list(dict.fromkeys([*with_controls(base, CONTROLS[:1]), Variant(base)]))
    return with_controls(base, CONTROLS)


def _sweep(changes: dict[str, Value], varied: dict[str, list[Value]], seeds: int) -> Sweep | None:
    """If exactly one setting has several values, and they are numbers."""
    several = [name for name, values in varied.items() if len(values) > 1]
    if len(several) != 1 or not can_sweep(several[0]):
        return None
    base = class_settings().changed(changes | {name: values[0] for name, values in varied.items()})
    return Sweep(Variant(base), several[0], tuple(map(float, varied[several[0]])), seeds)


def _emit_run(comparison: Comparison, run: Variant, until_stop: bool) -> None:
    history = comparison.history(run, until_stop)
    if failure := comparison.failure(run):
        emit(event="failed", settings=asdict(run.settings), error=failure)
        return
    emit(
        event="run",
        settings=asdict(run.settings),
        best_epoch=history.best_epoch,
        stop_epoch=history.stop_epoch,
        **{figure: getattr(history.best, figure, None) for figure in _FIGURES},
        last={figure: getattr(history.last, figure) for figure in ("epoch", *_FIGURES)},
    )


def _emit_summaries(comparison: Comparison, rows: list[Row], swept: SweepResult | None) -> None:
    for baseline in comparison.baselines:
        event = "baseline" if baseline is comparison.baselines[0] else "other_baseline"
        emit(event=event, **asdict(baseline))
    for row in rows:
        found = difference(row.result, rows[0].result) if row is not rows[0] else None
        emit(
            event="summary",
            name=row.name,
            settings=asdict(row.result.variant.settings),
            seeds=len(row.result.finished),
            best_epochs=row.result.best_epochs,
            **{figure: row.result.at_best(figure) for figure in _FIGURES},
            against_first=found and _as_fields(found),
            verdict=row_verdict(row, rows),
        )
    if swept:
        fits = {fit.name.lower(): [p.value for p in points] for fit, points in swept.fits().items()}
        reading = " ".join(sweep_reading(swept))
        emit(event="sweep", setting=swept.sweep.setting, **fits, reading=reading)


def _as_fields(found: Difference) -> dict[str, object]:
    noise = {"loss_is_noise": found.loss_is_noise, "tickets_are_noise": found.tickets_are_noise}
    return asdict(found) | noise


def _show(comparison: Comparison, rows: list[Row], swept: SweepResult | None) -> None:
    baseline = comparison.baseline
    show(results_table(rows, comparison.baselines, terminal_width()))
    print()
    if swept:
        show(sweep_panel(swept), height=20)
        said = [*sweep_reading(swept), *footnotes(rows, baseline, comparison.coverage)]
    else:
        best = min(drawn_rows(rows), key=lambda row: row.result.at_best("valid_loss"), default=None)
        show(overlay_panel(rows, baseline, "valid_loss", best), height=20)
        said = verdict(rows, baseline, comparison.coverage)
    for sentence in said:
        show(plain(sentence))
