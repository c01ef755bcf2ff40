"""One epoch's figures, the patience counter, and the table of epochs."""

from collections.abc import Callable

from rich.panel import Panel
from rich.text import Text

from ticketlab.core.training.history import History, Record
from ticketlab.tui.views.formatting import NOTHING, count, number, percent
from ticketlab.tui.views.shapes import Fitted, lines, panel, table

EPOCH_HEADER = ("epoch", "train loss", "valid loss", "gap", "accuracy", "wrong", "patience")


def patience_panel(history: History) -> Panel:
    limit, waited, best = history.settings.patience, history.waited, history.best
    before = history.records[-2].waited if len(history) > 1 else 0

    def draw(width: int, _height: int) -> Text:
        if not limit:
            counter = Text(f"{count(waited, 'epoch')} since the best", "muted")
        else:
            word = Text()
            if waited >= limit:
                word = Text("STOP" if waited == limit else f"+{waited - limit} more", "bad")
            elif history.last and not waited:
                word = Text("back to 0" if before else "new best", "good")
            counter = _cells(waited, limit, width - word.cell_len - 1) + word
        kept = (
            f"best {number(best.valid_loss)} at epoch {best.epoch}" if best else "no best epoch yet"
        )
        return lines(counter, Text(kept, "" if best else "muted"))

    return panel(
        f"Patience {min(waited, limit)}/{limit}" if limit else "Patience off", Fitted(draw)
    )


def _cells(waited: int, limit: int, width: int) -> Text:
    """A cell for each epoch of patience, or as many as fit."""
    gap = " " if 2 * limit <= width else ""
    cells = max(1, min(limit, width))
    full = min(cells, -(-waited * cells // limit))
    style = "bad" if waited >= limit else "valid"
    return Text.assemble((f"■{gap}" * full, style), (f"□{gap}" * (cells - full), "muted"), " ")


def readouts_panel(history: History, valid_tickets: int) -> Panel:
    readouts: list[tuple[Text | str, Callable[[Record], str]]] = [
        (Text("train loss", "train"), lambda r: number(r.train_loss)),
        (Text("valid loss", "valid"), lambda r: number(r.valid_loss)),
        ("gap", lambda r: number(r.gap, sign="+")),
        ("accuracy", lambda r: percent(r.valid_acc)),
        ("wrong tickets", lambda r: f"{r.wrong}/{valid_tickets or '…'}"),
        ("sure when wrong", lambda r: number(r.sure_when_wrong, 2)),
        ("worst ticket", lambda r: number(r.worst_loss, 2)),
        ("sure when right", lambda r: number(r.sure_when_right, 2)),
        ("train accuracy", lambda r: percent(r.train_acc)),
    ]

    def draw(width: int, _height: int) -> Text:
        records = [history.last, history.best] if width >= 36 else [history.last]
        rows = [
            [name, *((show(record) if record else NOTHING).rjust(8) for record in records)]
            for name, show in readouts
        ]
        header = ["", "now", "best"] if width >= 36 else []
        return table(header, rows, "*" + "r" * len(records), width)

    return panel("Readouts", Fitted(draw))


def epoch_row(record: Record, patience: int) -> list[str | Text]:
    waited = f"{record.waited}/{patience}" if record.waited <= patience else str(record.waited)
    return [
        str(record.epoch),
        number(record.train_loss),
        number(record.valid_loss),
        number(record.gap, sign="+"),
        percent(record.valid_acc),
        str(record.wrong),
        Text(waited, "muted") if record.waited else Text("● best", "good"),
    ]


def epochs_panel(history: History) -> Panel:
    def draw(width: int, height: int) -> Text:
        latest = history.records[-max(1, height - 1) :]
        rows = [epoch_row(record, history.settings.patience) for record in latest]
        brief = [[*row[:3], row[-1]] for row in rows]
        return table(EPOCH_HEADER[:3] + EPOCH_HEADER[-1:], brief, "rrr*", width)

    return panel("Epochs", Fitted(draw))
