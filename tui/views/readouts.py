"""One epoch as a row of a table."""

from rich.text import Text

from ticketlab.core.training.history import Record
from ticketlab.tui.views.formatting import number, percent

EPOCH_HEADER = ("epoch", "train loss", "valid loss", "gap", "accuracy", "wrong", "patience")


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
