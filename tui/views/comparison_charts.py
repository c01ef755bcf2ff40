"""A comparison's charts: its runs on top of each other, and one run's weights."""

import math
from collections.abc import Sequence
from dataclasses import replace

from rich.panel import Panel
from rich.text import Text

from ticketlab.core.analysis.decay import shrinking
from ticketlab.core.comparing.results import Baseline, VariantResult
from ticketlab.core.variants import Recorded
from ticketlab.tui.views.chart import Band, Chart, Curve, Level, Mark
from ticketlab.tui.views.comparison import Row, drawn_rows
from ticketlab.tui.views.curves import legend
from ticketlab.tui.views.formatting import count, number, percent, plain
from ticketlab.tui.views.shapes import Fitted, Stacked, panel

FIGURE_NAMES = {"valid_loss": "Validation loss", "valid_acc": "Validation accuracy"}
_FAR = 3  # times the chosen run's highest loss. Higher ones would squeeze it into one row.
_NAMES_FROM = 70  # columns. A narrower chart has room for letters only.


def overlay_chart(
    rows: Sequence[Row],
    baseline: Baseline | None,
    figure: str,
    chosen: Row | None = None,
    log: bool = False,
) -> Chart:
    """The chosen row is strong and the others are faint. If none is chosen, all are alike."""
    rows, accuracy = drawn_rows(rows), figure == "valid_acc"
    curves, bands, marks = [], [], []
    for row in rows:
        result, values = row.result, row.result.curve(figure)
        faint = chosen in rows and row is not chosen
        style = "muted" if faint else row.style
        curves.append(Curve(values, style, strong=row is chosen, label=row.letter))
        if len(result.shown) > 1 and not faint:
            bands.append(Band(result.curve(figure, min), result.curve(figure, max), row.style))
        best = min(result.usual_best_epoch, len(values))
        marks.append(Mark(best, values[best - 1], "○" if faint else "●", style))
    scale, levels = _where_they_differ(rows, figure, chosen), []
    if baseline and math.isfinite(value := getattr(baseline, figure)):
        shown = percent(value) if accuracy else number(value, 3)
        levels.append(Level(value, "muted", f"{baseline.name} {shown}"))
        near = (max(scale) - min(scale)) / 3 if scale else math.inf
        if not scale or min(scale) - near <= value <= max(scale) + near:
            scale.append(value)
    epochs = max((row.result.variant.settings.epochs for row in rows), default=2)
    until_stop = any(row.result.until_stop for row in rows)
    return Chart(
        curves,
        epochs,
        marks=sorted(marks, key=lambda mark: mark.symbol == "●"),
        bands=bands,
        levels=levels,
        scale=scale,
        reach=0 if until_stop else epochs,
        log=log and not accuracy,
        percent=accuracy,
    )


def _where_they_differ(rows: Sequence[Row], figure: str, chosen: Row | None) -> list[float]:
    """The values that the axis must hold: each run's, from half-way to its best epoch."""

    def values_of(row: Row) -> list[float]:
        start = row.result.usual_best_epoch // 2
        edges = row.result.curve(figure, min)[start:] + row.result.curve(figure, max)[start:]
        return [value for value in edges if math.isfinite(value)]

    values = [value for row in rows for value in values_of(row)]
    if figure == "valid_acc" or not values:
        return values
    own = values_of(chosen) if chosen and chosen in rows else []
    highest = _FAR * max(own or [min(max(values_of(row), default=math.inf) for row in rows)])
    return [value for value in values if value <= highest]


def overlay_panel(
    rows: Sequence[Row],
    baseline: Baseline | None,
    figure: str,
    chosen: Row | None = None,
    log: bool = False,
    note: str | Text = "",
) -> Panel:
    chart, drawn = overlay_chart(rows, baseline, figure, chosen, log), drawn_rows(rows)

    def labelled(width: int, _height: int) -> Chart:
        if width < _NAMES_FROM:
            return chart
        longest = max((len(curve.values) for curve in chart.curves), default=0)
        curves = [  # the name of a curve that ends early would cover the others
            replace(curve, label=f"{row.letter} {_one_cell_each(plain(row.name, width // 4))}")
            if len(curve.values) == longest
            else curve
            for curve, row in zip(chart.curves, drawn, strict=True)
        ]
        return replace(chart, curves=curves)

    entries = [("●" + "○" * (len(drawn) > 1), "plain", "best")]
    if chart.bands:
        seeds = max(len(row.result.shown) for row in drawn)
        entries.append(("⢸⢸", chart.bands[0].style, f"range of {seeds} seeds"))
    name = FIGURE_NAMES[figure] + " (log)" * chart.log
    return panel(legend(name, entries), Fitted(labelled), note or "epoch", padding=0)


def _one_cell_each(text: str) -> str:
    """A file's name may have wide letters, which the chart's grid cannot hold."""
    return "".join(letter if letter.isascii() or letter == "…" else "?" for letter in text)


def decay_chart(row: Row, without_decay: VariantResult) -> Chart:
    curves = [Curve(row.result.curve("weight_size"), row.style, strong=True, label=row.letter)]
    if without_decay.variant != row.result.variant:
        curves.append(Curve(without_decay.curve("weight_size"), "muted", True, label="no decay"))
    epochs = row.result.variant.settings.epochs
    return Chart(curves, epochs, reach=0 if row.result.until_stop else epochs)


def decay_panel(row: Row, without_decay: VariantResult, note: str | Text = "") -> Panel:
    body = Stacked(Text(_decay_sentences(row.result)), decay_chart(row, without_decay))
    return panel(
        f"Weight size: {plain(row.name, 40)}", body, note or "root mean square of all weights"
    )


def _decay_sentences(result: VariantResult) -> str:
    variant, settings = result.variant, result.variant.settings
    if isinstance(variant, Recorded) or (
        variant.code and "weight_decay" in variant.code.unused_settings
    ):
        return "Your own code decides this run's weight decay."
    if not settings.weight_decay:
        return "This run has no weight decay. Choose a row that has."
    if not result.shown:
        return "This run has no epoch yet."
    steps = result.shown[0].records[0].steps
    shrink = shrinking(settings, steps)
    outcome = "That overshoots 0, so the weights grow instead."
    if math.isfinite(shrink.whole_run):
        epochs = count(settings.epochs, "epoch")
        outcome = f"Left alone, a weight of 1 ends at {shrink.whole_run:.3g} after {epochs}."
    return (
        f"Each step: × (1 - {settings.lr:g} × {settings.weight_decay:g}) = {shrink.per_step:.7g}. "
        f"Each epoch of {count(steps, 'step')}: × {shrink.per_epoch:.4g}.\n{outcome}"
    )
