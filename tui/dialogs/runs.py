"""Choosing a saved run to reopen."""

from collections.abc import Callable

from rich.console import RenderableType
from rich.text import Text

from ticketlab.core.storage.layout import Unreadable
from ticketlab.core.storage.stored import StoredRun
from ticketlab.tui.dialogs.base import Picker
from ticketlab.tui.state.lab import Lab, Request
from ticketlab.tui.views.runs import runs_table


class RunPicker(Picker):
    HINTS = [("↑↓", "choose"), ("enter", "open")]
    heading = "Saved runs"

    def __init__(self, lab: Lab, use: Callable[[StoredRun], None] | None = None) -> None:
        super().__init__(lab)
        self._use = use or (lambda run: lab.open(Request.to_resume(run)))
        self._runs: list[StoredRun | Unreadable] | None = None
        self._chose_early = False

    def on_mount(self) -> None:
        self.lab.compute(lambda: list(self.lab.store.runs()), self._listed)

    def rows(self) -> int:
        return 1 + len(self._runs or ())

    def view(self, width: int, height: int) -> RenderableType:
        if not self._runs:
            waiting = self._runs is None
            return Text("Looking…" if waiting else "None yet. Every run saves itself.", "muted")
        rows, chosen = self.cursor.page(len(self._runs), height - 1)
        return runs_table(self._runs[rows.start : rows.stop], width, chosen)

    def action_choose(self) -> None:
        self._chose_early = self._runs is None
        if self._runs:
            run = self._runs[self.cursor.within(len(self._runs))]
            self.action_close()
            if isinstance(run, Unreadable):
                raise run
            self._use(run)

    def _listed(self, runs: list[StoredRun | Unreadable]) -> None:
        self._runs = runs
        if self._chose_early and self.is_active:
            self.call_next(self.run_action, "choose")
