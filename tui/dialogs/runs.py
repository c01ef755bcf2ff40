"""Choosing a saved run to reopen."""

from rich.console import RenderableType
from rich.text import Text

from ticketlab.core.storage.stored import StoredRun, Unreadable
from ticketlab.tui.dialogs.base import Picker
from ticketlab.tui.lab import Lab, Request
from ticketlab.tui.views.runs import runs_table


class RunPicker(Picker):
    HINTS = [("↑↓", "choose"), ("enter", "open")]
    heading = "Saved runs"

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self._runs: list[StoredRun | Unreadable] | None = None
        self._chose_early = False

    def on_mount(self) -> None:
        self.lab.compute(lambda: list(self.lab.store.runs()), self._listed)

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
            if isinstance(run, Unreadable):
                self.lab.complain(run)
            else:
                self.use(run)
            self.action_close()

    def use(self, run: StoredRun) -> None:
        self.lab.open(Request.to_resume(run))

    def _listed(self, runs: list[StoredRun | Unreadable]) -> None:
        self._runs = runs
        if self._chose_early and self.is_active:
            self.action_choose()
