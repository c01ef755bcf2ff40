"""`ticketlab tune` in the lab. Closing it stops the search, and opening it again goes on."""

import threading
from functools import partial

from rich.console import Group, RenderableType
from rich.text import Text
from textual.binding import Binding

from ticketlab.core.comparison import Comparison
from ticketlab.core.errors import LabError
from ticketlab.core.state import State
from ticketlab.core.tuning import Tuning
from ticketlab.core.variants import Variant
from ticketlab.tui.dialogs.base import Page
from ticketlab.tui.state.lab import Lab, Request
from ticketlab.tui.views.formatting import plain
from ticketlab.tui.views.shapes import lines, with_keys
from ticketlab.tui.views.tuning import TRIALS_HEADER, outcome, train_command, trial_line

_ABOUT = (
    "The lab changes one setting at a time, and keeps what lowers the validation loss. "
    "● marks each new best. `esc` stops the search, and it can go on later."
)


class TuningPage(Page):
    BINDINGS = [Binding("enter", "open")]
    HINTS = [("↑↓", "scroll"), ("enter", "open the winner")]
    heading = "Find the best settings"

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        if lab.plan is None:
            raise LabError("The tickets are still being read.")
        self._tuning = Tuning(Comparison(lab.plan.dataset, lab.store), keep=lab.settings)
        self._cancel = threading.Event()
        self._doing: str | LabError = "Training"
        self._saved: State | None = None
        lab.compute(self._work, partial(setattr, self, "_saved"), partial(setattr, self, "_doing"))

    def on_unmount(self) -> None:
        self._cancel.set()

    def view(self) -> RenderableType:
        tuning = self._tuning
        newest_first = reversed(range(len(tuning.tried)))
        trials = lines(TRIALS_HEADER, *(trial_line(tuning, place) for place in newest_first))
        if self._saved:
            saved = self._saved.save_problem or f"Saved as run {self._saved.run_id}. To repeat it:"
            said = [*outcome(tuning), f"{plain(saved)}\n{train_command(tuning)}"]
            return Group(*(Text(f"{paragraph}\n") for paragraph in said), trials)
        if isinstance(self._doing, LabError):
            return Group(Text(plain(str(self._doing)), "bad"), "", trials)
        done = f"{self._doing}: {len(tuning.tried)} of at most {tuning.most_runs} runs done"
        return Group(with_keys(_ABOUT), "", Text(done, "title"), trials)

    def action_open(self) -> None:
        if self._saved and self._saved.run_id and not self._saved.save_problem:
            lab, tuning = self.lab, self._tuning
            lab.comparison_table.show_only([Variant(tuning.plain), Variant(tuning.winner.settings)])
            lab.open(Request.to_resume(lab.store.find(self._saved.run_id)))
            lab.host.go_to_tab("Train")
            self.action_close()

    def _work(self) -> State:
        """In a thread of its own."""
        tuning, lab = self._tuning, self.lab
        train = partial(
            tuning.comparison.train, threads=lab.threads, cancel=self._cancel, until_stop=True
        )
        for _ in tuning.search(train):
            lab.redraw()
        self._go_on_with("Saving the winner")
        saved = tuning.save_winner(lab.store, lab.threads, lambda _: self._stop_if_closed())
        self._go_on_with("Fitting the baselines")
        tuning.comparison.fit_baselines()
        return saved

    def _go_on_with(self, doing: str) -> None:
        self._stop_if_closed()
        self._doing = doing
        self.lab.redraw()

    def _stop_if_closed(self) -> None:
        if self._cancel.is_set():
            raise LabError("The search was stopped.")
