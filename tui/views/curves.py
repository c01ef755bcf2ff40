"""One run's four charts."""

from dataclasses import replace

from rich.panel import Panel
from rich.text import Text

from ticketlab.core.training.history import History
from ticketlab.tui.views.chart import Chart, Curve, Mark, Shade
from ticketlab.tui.views.shapes import panel

KINDS = ("Loss", "Gap", "Accuracy", "Confidence")
_LEGENDS = {
    "Loss": [("╌", "train", "train"), ("─", "valid", "valid"), ("·", "muted", "gap")],
    "Gap": [("─", "plain", "valid loss - train loss")],
    "Accuracy": [("╌", "train", "train"), ("─", "valid", "valid")],
    "Confidence": [("╌", "good", "when right"), ("─", "bad", "when wrong")],
}


def run_chart(kind: str, whole: History, epoch: int, log: bool = False) -> Chart:
    """The curves up to `epoch`, on the whole run's axes: reviewing moves only the curves."""
    shown = whole.until(epoch)
    chart = Chart([], whole.settings.epochs, reach=len(whole), stop=shown.stop_epoch)
    dashed, solid = {
        "Loss": ("train_loss", "valid_loss"),
        "Gap": (None, "gap"),
        "Accuracy": ("train_acc", "valid_acc"),
        "Confidence": ("sure_when_right", "sure_when_wrong"),
    }[kind]
    styles = {symbol: style for symbol, style, _ in _LEGENDS[kind]}
    curves = [Curve(shown.column(dashed), styles["╌"], dashed=True)] if dashed else []
    curves.append(Curve(shown.column(solid), styles["─"]))
    values = whole.column(solid) + (whole.column(dashed) if dashed else [])
    chart = replace(chart, curves=curves, scale=[0, *values])

    if kind == "Loss":
        chart = replace(chart, shades=[Shade(curves[0].values, curves[1].values)], log=log)
    elif kind == "Gap":
        chart = replace(chart, shades=[Shade([0] * len(shown), curves[0].values)])
    elif kind == "Accuracy":
        chart = replace(chart, scale=[0.9, 1, *values], percent=True)
    else:
        chart = replace(chart, scale=[0.5, 1, *values])
    if best := shown.best:
        mark = Mark(best.epoch, getattr(best, solid), "●", "good")
        chart = replace(chart, marks=[mark], after_best=(best.epoch, len(shown)))
    return chart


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
    note = "╭╌ after the best" if epoch > (whole.until(epoch).best_epoch or epoch) else ""
    return panel(chart_title(kind, log), run_chart(kind, whole, epoch, log), note, padding=0)
