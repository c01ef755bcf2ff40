"""A comparison as a chart and a table."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase

from rich.panel import Panel
from rich.text import Text

from ticketlab.core.analysis.decay import shrinking
from ticketlab.core.comparing.results import Baseline, VariantResult
from ticketlab.core.settings import SETTINGS
from ticketlab.core.variants import Variant
from ticketlab.tui.views.chart import Chart, Curve, Mark, Shade
from ticketlab.tui.views.curves import legend
from ticketlab.tui.views.formatting import NOTHING, count, number, percent, plain, setting_words
from ticketlab.tui.views.shapes import Stacked, panel, table
from ticketlab.tui.views.theme import SERIES_STYLES

_OFF = {
    "dropout": 0,
    "weight_decay": 0,
    "without_suspects": 0,
    "augment": "none",
    "word_dropout": 0,
    "label_noise": 0,
}


@dataclass(frozen=True)
class Row:
    letter: str
    style: str
    name: str
    result: VariantResult
    hidden: bool = False


def make_rows(results: Sequence[VariantResult], hidden: Sequence[Variant] = ()) -> list[Row]:
    names = variant_names([result.variant for result in results], hidden)
    return [
        Row(
            ascii_uppercase[n % 26],
            SERIES_STYLES[n % len(SERIES_STYLES)],
            names[n],
            result,
            result.variant in hidden,
        )
        for n, result in enumerate(results)
    ]


def variant_names(variants: Sequence[Variant], hidden: Sequence[Variant] = ()) -> list[str]:
    """Each is named by what tells it from the others; one alone, by its controls."""

    def name(variant: Variant) -> str:
        among = [v for v in variants if v not in hidden] if variant not in hidden else variants
        varying = [s for s in SETTINGS if len({getattr(v.settings, s) for v in among}) > 1]
        if len(among) == 1:
            varying = ["dropout", "weight_decay"]
        values = {s: getattr(variant.settings, s) for s in varying}
        parts = [setting_words(s, value) for s, value in values.items() if value != _OFF.get(s)]
        if variant.copies:
            parts.append(f"+{count(len(variant.copies), 'copy', 'copies')}")
        controlled = variant.settings.dropout or variant.settings.weight_decay
        named = ", ".join(parts) or ("plain" if controlled else "no control")
        return "weight " + named if named.startswith("decay") else named

    return [name(variant) for variant in variants]


def overlay_panel(
    rows: Sequence[Row], baseline: Baseline | None, figure: str, log: bool = False, note: str = ""
) -> Panel:
    epochs = max((row.result.variant.settings.epochs for row in rows), default=2)
    curves, shades, marks = [], [], []
    if baseline:
        curves.append(Curve([getattr(baseline, figure)] * epochs, "muted", dashed=True))
    shown = [row for row in rows if row.result.shown and not row.hidden]
    for place, row in enumerate(shown):
        result, values = row.result, row.result.curve(figure)
        curves.append(Curve(values, row.style))
        shades.append(Shade(result.curve(figure, min), result.curve(figure, max), row.style, False))
        # Each letter has a place of its own, for curves that lie on top of each other.
        at = max(1, min(len(values), round(epochs * (1 - 0.6 * place / max(4, len(shown))))))
        marks.append(Mark(at, values[at - 1], row.letter, row.style))
        for history in result.shown:
            if best := history.best:
                marks.append(Mark(best.epoch, getattr(best, figure), "●", row.style))
    # The first epoch's loss, or a diverging run's, would squeeze the differences into one row.
    edges = [edge[len(edge) > 2 :] for shade in shades for edge in (shade.lower, shade.upper)]
    scale = [value for edge in edges for value in edge] + [mark.value for mark in marks]
    scale = [value for value in scale if value < 20] + [getattr(baseline, figure, math.nan)]
    accuracy = figure == "valid_acc"
    chart = Chart(
        curves,
        epochs,
        shades,
        sorted(marks, key=lambda mark: mark.symbol != "●"),
        scale=scale,
        reach=epochs,
        log=log and not accuracy,
        percent=accuracy,
    )
    entries = [("●", "default", "best"), ("╌", "muted", "TF-IDF")]
    if (seeds := max((len(row.result.histories) for row in rows), default=1)) > 1:
        entries.append(("░", "muted", f"range of {seeds} seeds"))
    title = legend(f"Validation {'accuracy' if accuracy else 'loss'}", entries)
    return panel(title, chart, note, padding=0)


def results_table(
    rows: Sequence[Row], baselines: Sequence[Baseline], width: int | None, chosen: int | None = None
) -> Text:
    """On the left the best epoch's figures, and after the bar the last epoch's."""
    roomy = width is None or width >= 110
    at_best = (
        ["best epoch", "stops at", "loss", "accuracy"] if roomy else ["best", "stop", "loss", "acc"]
    )
    at_last = ["last loss", "accuracy", "train acc"] if roomy else ["last", "acc", "train"]
    header = ["", "run", *at_best, "gap", "│", *at_last]
    cells = [[Text(row.letter, row.style), *_figures(row)] for row in rows]
    for baseline in baselines:
        scores = number(baseline.valid_loss), percent(baseline.valid_acc)
        cells.append([Text("╌", "muted"), baseline.name, "", "", *scores, "", _BAR, "", "", ""])
    return table(header, cells, "l*rrrrrlrrr", width, chosen, gap=2 if roomy else 1)


_BAR = Text("│", "faint")


def _figures(row: Row) -> list[str | Text]:
    result = row.result
    name = Text(f"({row.name})", "faint") if row.hidden else Text(row.name)
    if not result.shown:
        begun = any(result.histories)
        state = Text("failed", "bad") if result.failure else Text("diverged" if begun else "…")
        return [name, "", "", state, "", "", _BAR, "", "", ""]
    stops = result.stop_epochs
    return [
        name,
        _span(result.best_epochs),
        _span([stop for stop in stops if stop]) + "+" * (any(stops) and not all(stops)),
        number(result.at_best("valid_loss")).rjust(7),
        percent(result.at_best("valid_acc")),
        number(result.at_best("gap"), 3, "+").rjust(7),
        _BAR,
        number(result.at_last("valid_loss")),
        percent(result.at_last("valid_acc")),
        percent(result.at_last("train_acc")),
    ]


def _span(epochs: Sequence[int]) -> str:
    if not epochs:
        return NOTHING
    return f"{min(epochs)}-{max(epochs)}" if min(epochs) < max(epochs) else str(epochs[0])


def decay_panel(row: Row, without_decay: VariantResult) -> Panel:
    settings, sizes = row.result.variant.settings, row.result.curve("weight_size")
    steps = row.result.shown[0].records[0].steps if row.result.shown else 0
    shrink = shrinking(settings, steps)
    curves = [Curve(without_decay.curve("weight_size"), "muted", True), Curve(sizes, row.style)]
    said = [
        f"Each step: × (1 - {settings.lr:g} × {settings.weight_decay:g}) = {shrink.per_step:.7g}. "
        f"Each epoch of {count(steps, 'step')}: × {shrink.per_epoch:.4g}.",
        f"Left alone, a weight of 1 ends at {shrink.whole_run:.3g} after "
        f"{count(settings.epochs, 'epoch')}.",
    ]
    if not settings.weight_decay:
        said = ["This run has no weight decay. Choose a row that has."]
    elif not steps:
        said = ["This run has no epoch yet."]
    elif not math.isfinite(shrink.whole_run):
        said[1] = "That overshoots 0, so the weights grow instead."
    entries = [("─", row.style, plain(row.name, 24)), ("╌", "muted", "no decay")]
    body = Stacked(Text("\n".join(said)), Chart(curves, settings.epochs, reach=settings.epochs))
    return panel(legend("Weight size", entries), body, "root mean square of all weights")
