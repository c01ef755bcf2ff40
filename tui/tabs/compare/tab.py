"""The Compare tab: several runs on one chart, over one seed or five, beside the baseline."""

from rich.console import RenderableType
from rich.padding import Padding
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal

from ticketlab.core.errors import LabError
from ticketlab.core.settings import Settings
from ticketlab.core.storage.stored import StoredRun
from ticketlab.core.variants import CONTROLS, STRONGER_DECAYS, Variant
from ticketlab.tui.dialogs.runs import RunPicker
from ticketlab.tui.dialogs.settings import SettingsForm
from ticketlab.tui.state.comparison_table import VIEWS
from ticketlab.tui.state.lab import Lab
from ticketlab.tui.tabs.base import Tab
from ticketlab.tui.views.chrome import Hints, notice
from ticketlab.tui.views.comparison import (
    Row,
    decay_panel,
    make_rows,
    overlay_panel,
    results_table,
)
from ticketlab.tui.views.shapes import Fitted, panel, table, with_keys
from ticketlab.tui.views.verdict import row_verdict, verdict
from ticketlab.tui.widgets.canvas import Canvas
from ticketlab.tui.widgets.keys import cursor_keys

_WAYS_IN = [
    ("g", "No control, dropout 0.5 and weight decay 0.05"),
    ("w", "Stronger weight decay: 0.5 and 5"),
    ("u", "Add the run on the Train tab"),
    ("f", "Add a saved run"),
    ("e", "Add any settings"),
    ("n", "Repeat over five seeds"),
]


class CompareTab(Tab):
    BINDINGS = [
        *cursor_keys(),
        Binding("g", "controls"),
        Binding("w", "decays"),
        Binding("n", "seeds"),
        Binding("u", "add_current"),
        Binding("f", "add_saved"),
        Binding("e", "add_settings"),
        Binding("h", "hide"),
        Binding("x,delete", "remove"),
        Binding("enter", "open"),
        Binding("escape", "cancel_or_go_on"),
        Binding("v", "next_view"),
        Binding("l", "log_scale"),
    ]

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self._table, self._cursor = lab.comparison_table, lab.comparison_table.cursor
        self._log = False

    def compose(self) -> ComposeResult:
        with Horizontal():
            yield Canvas("main")
            yield Canvas("beside")
        yield Canvas("table")
        yield Canvas("verdict")
        yield Canvas("notice")

    def hints(self) -> Hints:
        seeds = ("n", "5 seeds" if self._table.seeds == 1 else "1 seed")
        usual = [("g", "controls"), ("w", "decays"), seeds, ("v", "view"), ("enter", "open")]
        rest = [("u f e", "add"), ("h", "hide"), ("x", "remove"), ("↑↓", "row"), ("l", "log")]
        return [("esc", "cancel")] * self._table.working + usual + rest

    def showing(self) -> set[str]:
        return {self._table.view}

    def draw(self) -> None:
        comparison_table = self._table
        ready = comparison_table.rows if comparison_table.comparison else []
        rows = make_rows(
            [comparison_table.result(row) for row in ready], list(comparison_table.hidden)
        )
        baselines = comparison_table.comparison.baselines if comparison_table.comparison else []
        chosen = self._cursor.within(len(rows))

        def listing(width: int, _height: int) -> Text:
            return results_table(rows, baselines, width, chosen if rows else None)

        room_for_table = rows and (self._table.view != "Verdict" or self.screen.has_class("-large"))
        self.query_one("#table").styles.height = (
            len(rows) + len(baselines) + 3 if room_for_table else 0
        )
        heading = "At the best epoch │ at the last"
        self.show("table", lambda: panel(heading, Fitted(listing), self._progress()))
        self.show("main", lambda: self._panel(self._table.view, rows))
        self.show(
            "beside",
            lambda: self._panel("Curves" if self._table.view == "Decay" else "Decay", rows),
        )
        self.show("verdict", lambda: self._panel("Verdict", rows))
        said = row_verdict(rows[chosen], rows) if rows else ""
        self.show("notice", lambda: notice(self.lab, Text(said)))

    def _panel(self, view: str, rows: list[Row]) -> RenderableType:
        comparison = self._table.comparison
        if not rows or not comparison:
            ways = table([], [[Text(key, "key"), does] for key, does in _WAYS_IN], "ll")
            return (
                panel("Compare", Padding(ways, 1)) if view == self._table.view else panel(view, "")
            )
        if view == "Verdict":
            said = verdict(rows, comparison.baseline, len(comparison.dataset.valid))
            return panel("Verdict", Text("\n".join(said)))
        if view == "Decay":
            row = rows[self._cursor.within(len(rows))]
            twin = row.result.variant.without_decay
            return decay_panel(row, self._table.result(twin))
        figure = "valid_loss" if view == "Curves" else "valid_acc"
        return overlay_panel(rows, comparison.baseline, figure, self._log)

    def _progress(self) -> Text:
        done, total, share = self._table.progress()
        if done == total:
            return Text("fitting the baselines" if self._table.working else "")
        if self._table.cancelled:
            return with_keys("cancelled: `esc` goes on")
        return Text(f"training: {done} of {total} runs done, {share:.0%}", "default")

    def _chosen(self) -> Variant | None:
        rows = self._table.rows
        return rows[self._cursor.within(len(rows))] if rows else None

    def action_move(self, rows: int, pages: int = 0) -> None:
        self._cursor.move(rows, pages)

    def action_controls(self) -> None:
        self._table.show_only(self.lab.with_controls(CONTROLS))

    def action_decays(self) -> None:
        self._table.add(self.lab.with_controls(STRONGER_DECAYS))

    def action_seeds(self) -> None:
        if not self._table.rows:
            self.action_controls()
        self._table.switch_seeds()

    def action_add_current(self) -> None:
        self._table.add([self.lab.variant])

    def action_add_settings(self) -> None:
        def add(settings: Settings) -> None:
            self._table.add([Variant(settings)])

        self.app.push_screen(SettingsForm(self.lab, "Add a run", add))

    def action_add_saved(self) -> None:
        def add(run: StoredRun) -> None:
            dataset = self.lab.plan.dataset if self.lab.plan else None
            if not dataset or not run.has_tickets(dataset):
                raise LabError(f"Run {run.id} is on other tickets, so it cannot be compared here.")
            self._table.add([Variant(run.settings, run.copies())])

        self.app.push_screen(RunPicker(self.lab, add))

    def action_hide(self) -> None:
        if row := self._chosen():
            self._table.hide_or_show(row)

    def action_remove(self) -> None:
        if row := self._chosen():
            self._table.remove(row)

    def action_open(self) -> None:
        if row := self._chosen():
            self.lab.open_variant(row)
            self.lab.host.go_to_tab("Train")

    def action_cancel_or_go_on(self) -> None:
        if self._table.working:
            self._table.cancel()
        else:
            self._table.go_on()

    def action_next_view(self) -> None:
        self._table.show_view(VIEWS[(VIEWS.index(self._table.view) + 1) % len(VIEWS)])

    def action_log_scale(self) -> None:
        self._log = not self._log
