"""A sweep as a chart and a table."""

import math
from dataclasses import replace

from rich.panel import Panel
from rich.text import Text

from ticketlab.core.comparing.sweep_results import Fit, Point, SweepResult
from ticketlab.core.comparing.sweeps import Sweep
from ticketlab.core.settings import SETTINGS
from ticketlab.tui.views.chart import Band, Chart, Curve, Mark
from ticketlab.tui.views.curves import THICK, THIN, legend
from ticketlab.tui.views.formatting import NOTHING, number, percent
from ticketlab.tui.views.shapes import Fitted, panel, table

QUESTIONS = {
    "train_share": "Would more tickets still help?",
    "hidden": "How many neurons are needed?",
    "dropout": "How much dropout is too much?",
    "weight_decay": "How much decay is too much?",
    "label_noise": "What do wrong labels cost?",
    "patience": "Does waiting longer pay?",
    "word_dropout": "Does hiding words help?",
    "lr": "How large may a step be?",
    "batch_size": "Do larger batches hurt?",
    "max_vocabulary": "How many words are needed?",
    "epochs": "How soon has it learned?",
    "without_suspects": "Do the suspects do harm?",
}
_HEADROOM = 1.25
_FIT_WORDS = {
    Fit.BEST: "best",
    Fit.AS_GOOD: "within noise",
    Fit.TOO_FEW_SEEDS: "too few seeds",
    Fit.UNDERFITS: "underfits",
    Fit.OVERFITS: "overfits",
    Fit.WORSE: "worse",
}


def setting_name(setting: str) -> str:
    return {"lr": "learning rate", "hidden": "hidden size"}.get(setting, setting.replace("_", " "))


def value_words(sweep: Sweep, *values: float) -> str:
    return ", ".join(map(SETTINGS[sweep.setting].show, values))


def epoch_words(sweep: Sweep) -> str:
    if not sweep.at_last:
        return "the kept epoch"
    return "the stop" if sweep.until_stop else "the last epoch"


def figure_name(result: SweepResult) -> str:
    return f"{'Accuracy' if result.by_accuracy else 'Loss'} at {epoch_words(result.sweep)}"


def axis_name(sweep: Sweep) -> str:
    name = setting_name(sweep.setting) + " (log scale)" * sweep.is_log
    if sweep.xs[-1] != sweep.values[-1]:
        name += f"; 0, which never stops, is at {sweep.xs[-1]:g}"
    return name


def sweep_chart(result: SweepResult, chosen: Point | None = None, log: bool = False) -> Chart:
    sweep, (train, valid), best = result.sweep, result.figures, result.best
    curves = [
        Curve(result.curve(train), "train", dashed=True),
        Curve(result.curve(valid), "valid", strong=True),
    ]
    edges = {name: (result.curve(name, min), result.curve(name, max)) for name in result.figures}
    bands = [Band(*edges[train], "train"), Band(*edges[valid], "valid")] if sweep.seeds > 1 else []
    marks = []
    for x, point, value in zip(sweep.xs, result.points, curves[1].values, strict=True):
        symbol = "●" if point is best else "■" if point is chosen else "○"
        marks.append(Mark(x, value, symbol, "good" if point is best else "valid"))
    so_far = [point.so_far(valid) for point in result.points]
    growing = [Mark(x, v, "+", "valid") for x, v in zip(sweep.xs, so_far, strict=True)]
    growing = [mark for mark in growing if math.isfinite(mark.value)]
    return Chart(
        curves,
        marks=[*growing, *sorted(marks, key=lambda mark: "○■●".index(mark.symbol))],
        bands=bands,
        scale=[*so_far, *(value for pair in edges.values() for edge in pair for value in edge)],
        log=log and not result.by_accuracy,
        percent=result.by_accuracy,
        xs=sweep.xs,
        log_x=sweep.is_log,
    )


def _close_up(chart: Chart, result: SweepResult) -> Chart:
    """On a few rows, a badly underfit point would flatten the rise where the router overfits."""
    fits = result.fits()
    if result.by_accuracy or chart.log or not fits[Fit.OVERFITS]:
        return chart
    top = _HEADROOM * max(point.figure("valid_loss", max) for point in fits[Fit.OVERFITS])
    if not any(point.figure("valid_loss") > _HEADROOM * top for point in result.drawn):
        return chart
    marks = [
        replace(mark, label=number(mark.value, 2)) if mark.value > top else mark
        for mark in chart.marks
    ]
    return replace(chart, marks=marks, scale=[top, *(v for v in chart.scale if v <= top)])


def sweep_panel(result: SweepResult, chosen: Point | None = None, log: bool = False) -> Fitted:
    entries = [(THIN, "train", "train"), (THICK, "valid", "valid"), ("●", "good", "best")]
    if result.sweep.seeds > 1:
        entries.append(("⢸⢸", "valid", f"{result.sweep.seeds} seeds"))
    if any(math.isfinite(point.so_far("valid_loss")) for point in result.points):
        entries.append(("+", "valid", "so far"))
    if chosen and chosen is not result.best:
        entries.append(("■", "valid", "chosen"))
    chart = _close_up(sweep_chart(result, chosen, log), result)

    def draw(width: int, _height: int) -> Panel:
        titles = [legend(figure_name(result), entries[:n]) for n in range(len(entries), -1, -1)]
        title = next((title for title in titles if title.cell_len < width - 5), titles[-1])
        return panel(title, chart, axis_name(result.sweep), padding=0)

    return Fitted(draw)


def sweep_table(result: SweepResult, width: int | None, chosen: int | None = None) -> Text:
    header = [setting_name(result.sweep.setting), "epoch", "train loss", "valid loss"]
    header += ["train acc", "valid acc", "against the best"]
    said = {point.value: _FIT_WORDS[fit] for fit, each in result.fits().items() for point in each}
    rows = [
        [
            value_words(result.sweep, point.value),
            epoch_of(point),
            *(number(point.figure(name)) for name in ("train_loss", "valid_loss")),
            *(percent(point.figure(name)) for name in ("train_acc", "valid_acc")),
            said.get(point.value) or why_not_drawn(point),
        ]
        for point in result.points
    ]
    return table(header, rows, "rrrrrr*", width, chosen)


def epoch_of(point: Point) -> str:
    """The mean, over several seeds."""
    return f"{point.figure('epoch'):.0f}" if point.is_drawn else NOTHING


def why_not_drawn(point: Point) -> str:
    return "failed" if point.result.failure else "…" if point.is_pending else "diverged"
