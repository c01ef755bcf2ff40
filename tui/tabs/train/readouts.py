"""One epoch's figures, and the table of the latest epochs."""

from collections.abc import Callable

from rich.panel import Panel
from rich.text import Text

from ticketlab.core.analysis.coverage import Coverage
from ticketlab.core.training.history import History, Record
from ticketlab.tui.views.coverage import coverage_words
from ticketlab.tui.views.formatting import NOTHING, number, percent
from ticketlab.tui.views.readouts import EPOCH_HEADER, epoch_row
from ticketlab.tui.views.shapes import Fitted, panel, table

_READOUTS: dict[str, Callable[[Record], str]] = {
    "train loss": lambda r: number(r.train_loss),
    "valid loss": lambda r: number(r.valid_loss),
    "gap": lambda r: number(r.gap, sign="+"),
    "accuracy": lambda r: percent(r.valid_acc),
    "sure when wrong": lambda r: number(r.sure_when_wrong, 2),
    "worst ticket": lambda r: number(r.worst_loss, 2),
    "sure when right": lambda r: number(r.sure_when_right, 2),
    "train accuracy": lambda r: percent(r.train_acc),
}
_STYLES = {"train loss": "train", "valid loss": "valid"}
# Where not all fit, those that go with the chart come first.
_FIRST = {
    "Accuracy": ["accuracy", "train accuracy"],
    "Confidence": ["sure when right", "sure when wrong", "worst ticket", "valid loss"],
}


def readouts_panel(history: History, coverage: Coverage, chart: str) -> Panel:
    def draw(width: int, height: int) -> Text:
        header = ["", "now", "best"] if width >= 36 else []
        records = [history.last, history.best] if header else [history.last]
        first = _FIRST.get(chart, []) if height - bool(header) < len(_READOUTS) else []
        rows: list[list[str | Text]] = [
            [
                Text(name, _STYLES.get(name, "")),
                *((_READOUTS[name](r) if r else NOTHING).rjust(8) for r in records),
            ]
            for name in dict.fromkeys([*first, *_READOUTS])
        ]
        return table(header, rows, "*" + "r" * len(records), width)

    wrong = f"wrong tickets {history.last.wrong}/{coverage.tickets}" if history.last else ""
    title = ": ".join(filter(None, ["Readouts", coverage_words(coverage)]))
    return panel(title, Fitted(draw), Text(wrong, "plain"))


def epochs_panel(history: History) -> Panel:
    def draw(width: int, height: int) -> Text:
        latest = history.records[-max(1, height - 1) :]
        rows = [epoch_row(record, history.settings.patience) for record in latest]
        brief = [[*row[:3], row[-1]] for row in rows]
        return table(EPOCH_HEADER[:3] + EPOCH_HEADER[-1:], brief, "rrr*", width)

    return panel("Epochs", Fitted(draw))
