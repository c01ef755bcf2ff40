"""A run's epochs, as `train` and `runs show` print them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from rich.text import Text

from ticketlab.core.analysis.coverage import Coverage
from ticketlab.core.settings import Settings
from ticketlab.core.storage.origin import Sizes
from ticketlab.core.training.history import History, Record
from ticketlab.core.training.student_code import StudentCode
from ticketlab.tui.cli.output import emit, say, show, terminal_width
from ticketlab.tui.views.coverage import coverage_sentence
from ticketlab.tui.views.formatting import count, plain
from ticketlab.tui.views.readouts import EPOCH_HEADER, epoch_row
from ticketlab.tui.views.runs import experiment_sentence, settings_words
from ticketlab.tui.views.sentences import ending_sentence
from ticketlab.tui.views.shapes import cell

_SIZES = "train", "valid", "test", "teams", "vocabulary", "parameters"


@dataclass
class Printer(ABC):
    name: str  # of the tickets
    settings: Settings
    sizes: Sizes
    code: StudentCode | None

    @abstractmethod
    def start(self) -> None: ...

    @abstractmethod
    def epoch(self, record: Record) -> None: ...

    @abstractmethod
    def end(self, history: History, run_id: str | None) -> None: ...

    def _cautions(self) -> list[str]:
        experiment = experiment_sentence(self.settings, self.code)
        coverage = coverage_sentence(Coverage.of_validation(self.sizes))
        return list(filter(None, [experiment, coverage]))


class JsonPrinter(Printer):
    def start(self) -> None:
        emit(event="start", **{name: getattr(self.sizes, name) for name in _SIZES})

    def epoch(self, record: Record) -> None:
        emit(event="epoch", **record.to_json())

    def end(self, history: History, run_id: str | None) -> None:
        reason = history.ending or "unfinished"
        kept = {"kept_epoch": history.restored.epoch} if history.restored else {}
        emit(event="end", reason=reason, best_epoch=history.best_epoch, **kept, run=run_id)
        for caution in self._cautions():
            say(caution)


class TablePrinter(Printer):
    def start(self) -> None:
        sizes = self.sizes
        print(" · ".join([plain(self.name), *settings_words(self.settings, self.code)]))
        print(
            f"{sizes.train:,} training and {count(sizes.valid, 'validation ticket')}, "
            f"{sizes.teams} teams, {sizes.vocabulary:,} columns, {sizes.parameters:,} parameters\n"
        )
        self._row(EPOCH_HEADER)

    def epoch(self, record: Record) -> None:
        self._row(epoch_row(record, self.settings.patience))

    def end(self, history: History, run_id: str | None) -> None:
        print_parts("", ending_sentence(history), *self._cautions())
        if run_id:
            print(f"Saved as run {plain(run_id)}.", flush=True)

    def _row(self, cells: Sequence[str | Text]) -> None:
        padded = zip(cells, (max(8, len(name)) for name in EPOCH_HEADER), strict=True)
        show(Text("  ").join(cell(each, width, right=True) for each, width in padded))


def print_parts(*parts: str | Text) -> None:
    """Sentences and tables. In a pipe a sentence stays on one line, so that grep finds it."""
    for part in parts:
        if isinstance(part, str) and not terminal_width():
            print(part, flush=True)
        else:
            show(part)
