"""The patience panel: a close-up of the validation loss around its best, above the counter."""

from rich.console import RenderableType
from rich.panel import Panel
from rich.text import Text

from ticketlab.core.training.history import History, Record
from ticketlab.tui.views.axes import Axis
from ticketlab.tui.views.chart import Curve, Mark, Pen
from ticketlab.tui.views.formatting import count, number
from ticketlab.tui.views.plot import Plot
from ticketlab.tui.views.shapes import Fitted, panel

_LABELS = 6  # columns
_LEAST_RISE = 0.01  # of the best loss; a smaller rise is not blown up to fill the panel


def patience_panel(history: History) -> Panel:
    limit, best = history.settings.patience, history.best
    title = f"Patience {min(history.waited, limit)}/{limit}" if limit else "Patience off"
    if best is None:
        return panel(title, Fitted(lambda width, _: _before_the_first_best(history, width)))

    def draw(width: int, height: int) -> RenderableType:
        return _close_up(history, best, max(_LABELS + 4, width), height)

    kept = Text(f"best {number(best.valid_loss)} at epoch {best.epoch}", "good")
    return panel(title, Fitted(draw), kept, padding=0)


def _before_the_first_best(history: History, width: int) -> Text:
    limit = history.settings.patience
    if not limit:
        return Text("This run never stops early.", "muted")
    full = min(history.waited, limit)
    cells = ("■ " * full + "□ " * (limit - full))[:width]
    return Text(f"{cells}\nno best epoch yet", "muted")


def _close_up(history: History, best: Record, width: int, height: int) -> Plot:
    """The curve has a scale of its own. Each epoch since the best stands over its cell."""
    x = _epochs_around(best.epoch, max(history.settings.patience, history.waited, 2), width)
    plot = Plot(width, height)
    if height >= 3:
        _draw_curve(plot, x, history, best)
    _draw_counter(plot, x, history, best)
    return plot


def _epochs_around(best: int, after: int, width: int) -> Axis:
    """Evenly spaced, with a third of the room or more for the way down to the best."""
    room = width - _LABELS - 2
    step = min(4, room * 2 / 3 / after)
    step = int(step) if step >= 1 else step
    return Axis(best + after - (width - 2) / step, best + after, width - 1, (), ())


def _draw_curve(plot: Plot, x: Axis, history: History, best: Record) -> None:
    losses = history.column("valid_loss")
    around = history.records[best.epoch :] or history.records[-3:]
    highest = max(record.valid_loss for record in (best, *around) if not record.diverged)
    top = max(highest, best.valid_loss * (1 + _LEAST_RISE), best.valid_loss + 1e-4)
    per_row = (top - best.valid_loss) / (plot.rows - 2)
    lift = per_row / 4  # one dot, so that no part of the thick curve is below the best's line
    pen = Pen(plot, x, Axis(best.valid_loss - per_row - lift, top - lift, plot.rows, (), ()))
    plot.write(_LABELS, 1, "╌" * plot.columns, "faint")
    for record in history.records[best.epoch : best.epoch + history.settings.patience]:
        pen.stem(record.epoch, record.valid_loss, above_row=1)
    pen.curve(Curve(losses, "valid", strong=True))
    pen.mark(Mark(best.epoch, best.valid_loss, "●", "good"))
    for row in range(plot.rows):
        plot.write(0, row, " " * _LABELS, "muted")
    plot.write(0, 0, " " * plot.columns, "muted")
    plot.write(0, plot.rows - 1, _short(top), "muted")
    plot.write(0, 1, _short(best.valid_loss), "muted")


def _draw_counter(plot: Plot, x: Axis, history: History, best: Record) -> None:
    limit, waited = history.settings.patience, history.waited
    if not limit:
        plot.write(1, 0, f"{count(waited, 'epoch')} since the best", "muted")
        return
    for n in range(limit, 0, -1):  # where cells share a column, a full one shows
        symbol, style = ("■", "valid") if n <= waited else ("□", "muted")
        plot.write(int(x.place(best.epoch + n)), 0, symbol, style)
    if waited >= limit:
        plot.write(1, 0, "STOP" if waited == limit else f"+{waited - limit} more", "title")
    elif not waited:
        was_waiting = len(history) > 1 and history.records[-2].waited
        plot.write(1, 0, "back to 0" if was_waiting else "new best", "good")


def _short(loss: float) -> str:
    """Five characters."""
    if loss >= 1000:
        return f"{loss:.0e}"
    return number(loss).removeprefix("0")[:5]
