"""A run's epochs, as `train` and `runs show` print them."""

from collections.abc import Sequence

from rich.text import Text

from ticketlab.core.settings import Settings
from ticketlab.core.storage.origin import Sizes
from ticketlab.core.training.history import History, Record
from ticketlab.tui.cli.output import emit, show
from ticketlab.tui.views.formatting import plain, settings_line
from ticketlab.tui.views.readouts import EPOCH_HEADER, epoch_row
from ticketlab.tui.views.sentences import ending_sentence
from ticketlab.tui.views.shapes import cell

_SIZES = "train", "valid", "test", "teams", "vocabulary", "parameters"


class JsonPrinter:
    def start(self, name: str, settings: Settings, sizes: Sizes) -> None:
        emit(event="start", **{name: getattr(sizes, name) for name in _SIZES})

    def epoch(self, record: Record, patience: int) -> None:
        emit(event="epoch", **record.to_json())

    def end(self, history: History, run_id: str | None) -> None:
        reason = history.ending or "unfinished"
        emit(event="end", reason=reason, best_epoch=history.best_epoch, run=run_id)


class TablePrinter:
    def start(self, name: str, settings: Settings, sizes: Sizes) -> None:
        print(f"{plain(name)} · {settings_line(settings)}")
        print(
            f"{sizes.train:,} training and {sizes.valid:,} validation tickets, "
            f"{sizes.teams} teams, {sizes.vocabulary:,} columns, {sizes.parameters:,} parameters\n"
        )
        self._widths = [max(8, len(name)) for name in EPOCH_HEADER]
        self._row(EPOCH_HEADER)

    def epoch(self, record: Record, patience: int) -> None:
        self._row(epoch_row(record, patience))

    def end(self, history: History, run_id: str | None) -> None:
        print(f"\n{ending_sentence(history)}")
        if run_id:
            print(f"Saved as run {plain(run_id)}.")

    def _row(self, cells: Sequence[str | Text]) -> None:
        padded = zip(cells, self._widths, strict=True)
        show(Text("  ").join(cell(each, width, right=True) for each, width in padded))


Printer = JsonPrinter | TablePrinter
