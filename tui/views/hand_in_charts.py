"""The runs that a guide task rests on, as a chart: for the Guide tab and the page to hand in."""

import math
from collections.abc import Sequence

from rich.panel import Panel

from ticketlab.core.guide.file import SWEPT
from ticketlab.core.guide.summary import RunSummary
from ticketlab.core.guide.tasks import Task
from ticketlab.tui.views.chart import Chart, Curve, Level, Mark
from ticketlab.tui.views.curves import THICK, THIN, legend
from ticketlab.tui.views.formatting import plain, setting_words
from ticketlab.tui.views.shapes import panel
from ticketlab.tui.views.theme import RUN_STYLES

_BOTH = [(THIN, "train", "train"), (THICK, "valid", "valid")]


def runs_panel(task: Task, runs: Sequence[RunSummary]) -> Panel:
    if task.values and len(runs) > 1:
        return _sweep_panel(SWEPT[task.check], runs)
    first_seed = [run for run in runs if run.settings["seed"] == runs[0].settings["seed"]]
    return losses_panel(runs[0]) if len(first_seed) == 1 else _overlay_panel(first_seed)


def losses_panel(run: RunSummary, guessing: float | None = None, note: str = "") -> Panel:
    train, valid = _values(run.train_losses), _values(run.valid_losses)
    curves = [Curve(train, "train", dashed=True), Curve(valid, "valid", strong=True)]
    kept = int(run.kept.get("epoch") or 0)
    marks = [Mark(kept, valid[kept - 1], "●", "good")] if kept else []
    levels = [Level(guessing, "muted", f"guessing {guessing:.2f}")] if guessing else []
    title = legend("Loss", _BOTH + [("●", "good", "best")] * bool(kept))
    return panel(title, Chart(curves, len(valid), marks=marks, levels=levels), note, padding=0)


def _overlay_panel(runs: Sequence[RunSummary]) -> Panel:
    curves = [
        Curve(_values(run.valid_losses), style, label=_name(run, runs))
        for run, style in zip(runs, RUN_STYLES, strict=False)
    ]
    after_the_fall = [value for curve in curves for value in curve.values[2:]]
    chart = Chart(curves, max(len(curve.values) for curve in curves), scale=after_the_fall)
    return panel("Validation loss", chart, padding=0)


def _sweep_panel(setting: str, runs: Sequence[RunSummary]) -> Panel:
    train, valid = (_values([r.kept.get(f) for r in runs]) for f in ("train_loss", "valid_loss"))
    curves = [Curve(train, "train", dashed=True), Curve(valid, "valid", strong=True)]
    chart = Chart(curves, xs=[float(run.settings[setting]) for run in runs], log_x=True)
    title = legend(f"Loss at the best epoch, by {setting.replace('_', ' ')}", _BOTH)
    return panel(title, chart, padding=0)


def _name(run: RunSummary, runs: Sequence[RunSummary]) -> str:
    """By the settings in which the runs differ."""
    words = [
        setting_words(name, value)
        for name, value in run.settings.items()
        if any(other.settings.get(name) != value for other in runs)
    ]
    return plain(run.remark or ", ".join(words), 40)


def _values(losses: Sequence[float | None]) -> list[float]:
    return [math.nan if loss is None else loss for loss in losses]
