"""One run's four charts."""

from dataclasses import replace
from itertools import takewhile

from rich.panel import Panel
from rich.text import Text

from ticketlab.core.training.history import History
from ticketlab.tui.views.chart import Chart, Curve, Mark, Shade
from ticketlab.tui.views.formatting import number
from ticketlab.tui.views.shapes import panel

KINDS = ("Loss", "Gap", "Accuracy", "Confidence")
THIN, THICK = "⠤", "⠶"  # for a legend
_LEGENDS = {
    "Loss": [(THIN, "train", "train"), (THICK, "valid", "valid"), ("·", "muted", "gap")],
    "Gap": [(THICK, "plain", "valid loss - train loss")],
    "Accuracy": [(THIN, "train", "train"), (THICK, "valid", "valid")],
    "Confidence": [(THIN, "good", "when right"), (THICK, "bad", "when wrong")],
}
_FIGURES = {  # the dashed curve, and the solid one
    "Loss": ("train_loss", "valid_loss"),
    "Gap": (None, "gap"),
    "Accuracy": ("train_acc", "valid_acc"),
    "Confidence": ("sure_when_right", "sure_when_wrong"),
}


def run_chart(kind: str, whole: History, epoch: int, log: bool = False) -> Chart:
    """The curves up to `epoch`, on the whole run's axes: reviewing moves only the curves."""
    shown, (dashed, solid) = whole.until(epoch), _FIGURES[kind]
    styles = {symbol: style for symbol, style, _ in _LEGENDS[kind]}
    curves = [Curve(shown.column(dashed), styles[THIN], dashed=True)] if dashed else []
    curves.append(Curve(shown.column(solid), styles[THICK], strong=True))
    values = whole.column(solid) + (whole.column(dashed) if dashed else [])
    chart = Chart(curves, whole.settings.epochs, reach=len(whole), stop=shown.stop_epoch)
    if best := shown.best:
        mark = Mark(best.epoch, getattr(best, solid), "●", "good")
        chart = replace(chart, marks=[mark], after_best=(best.epoch, len(shown)))

    match kind:
        case "Loss" if not log and 0 < (high := _high_epochs(whole)) < epoch:
            first = whole.records[0].valid_loss
            return replace(
                chart,
                shades=[Shade(curves[0].values, curves[1].values)],
                marks=[*chart.marks, Mark(1, first, "", "valid", number(first, 2))],
                scale=[0, *whole.column("valid_loss")[high:], *whole.column("train_loss")[high:]],
            )
        case "Loss":
            gap = Shade(curves[0].values, curves[1].values)
            return replace(chart, shades=[gap], scale=[0, *values], log=log)
        case "Gap":
            gap = Shade([0] * len(shown), curves[0].values)
            return replace(chart, shades=[gap], scale=[0, *values])
        case "Accuracy":
            return replace(chart, scale=[0.9, 1, *values], percent=True)
    return replace(chart, scale=[0.5, 1, *values])


def _high_epochs(history: History) -> int:
    """How many first epochs, up to a quarter of all, stand far above the rest of the curve."""
    losses = history.column("valid_loss")
    start, rest = losses[: len(losses) // 4], losses[len(losses) // 4 :]
    return len(list(takewhile(lambda loss: all(loss > 1.25 * later for later in rest), start)))


def chart_title(kind: str, log: bool = False) -> Text:
    name = "Log loss" if log and kind == "Loss" else kind
    return legend(
        name, [*_LEGENDS[kind], ("●", "good", "best")][: 2 if kind == "Confidence" else 4]
    )


def legend(name: str, entries: list[tuple[str, str, str]]) -> Text:
    """A chart's name, then a symbol, its style and its meaning for each entry."""
    title = Text(name)
    for symbol, style, meaning in entries:
        title += Text.assemble("  ", (symbol, style), " ", meaning, style="not bold")
    return title


def chart_panel(kind: str, whole: History, epoch: int, log: bool = False) -> Panel:
    note = Text("epoch")
    if whole.until(epoch).waited and whole.best:
        note = Text.assemble("╭╌ after the best ", ("─" * 8, "faint"), " epoch")
    return panel(chart_title(kind, log), run_chart(kind, whole, epoch, log), note, padding=0)
