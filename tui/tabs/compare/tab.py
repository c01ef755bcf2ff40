"""The Compare tab: several runs on one chart beside the baseline, or a sweep of one setting."""

from dataclasses import replace

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal

from ticketlab.core.comparing.sweep_results import SweepResult
from ticketlab.core.errors import LabError
from ticketlab.core.settings import Settings
from ticketlab.core.storage.stored import StoredRun
from ticketlab.core.variants import CONTROLS, STRONGER_DECAYS, Recorded, Variant
from ticketlab.tui.dialogs.picture import PicturePrompt
from ticketlab.tui.dialogs.runs import RunPicker
from ticketlab.tui.dialogs.settings import SettingsForm
from ticketlab.tui.dialogs.tuning import TuningPage
from ticketlab.tui.pictures import Picture, comparison_picture, decay_picture, sweep_picture
from ticketlab.tui.state.comparison_table import MANY_SEEDS
from ticketlab.tui.state.lab import Lab
from ticketlab.tui.tabs.base import Tab
from ticketlab.tui.tabs.compare.pages import help_for
from ticketlab.tui.tabs.compare.panels import FIGURES, empty_panels, row_panels, sweep_panels
from ticketlab.tui.tabs.compare.sweep_picker import SweepPicker
from ticketlab.tui.views.chrome import Hints
from ticketlab.tui.views.comparison import Row, drawn_rows, make_rows
from ticketlab.tui.views.formatting import plain
from ticketlab.tui.views.help import Help
from ticketlab.tui.widgets.canvas import Canvas
from ticketlab.tui.widgets.keys import cursor_keys

_SWEEP_ACTIONS = {"along", "last_epoch", "accuracy"}
_ROW_ACTIONS = {"hide", "remove"}


class CompareTab(Tab):
    BINDINGS = [
        *cursor_keys(),
        Binding("g", "controls"),
        Binding("w", "decays"),
        Binding("k", "sweep"),
        Binding("T", "tune"),
        Binding("n", "seeds"),
        Binding("u", "add_current"),
        Binding("f", "add_saved"),
        Binding("e", "add_settings"),
        Binding("h", "hide"),
        Binding("x,delete", "remove"),
        Binding("left", "along(-1)"),
        Binding("right", "along(1)"),
        Binding("z", "last_epoch"),
        Binding("y", "accuracy"),
        Binding("enter", "open"),
        Binding("escape", "cancel_or_go_on"),
        Binding("v", "next_view"),
        Binding("l", "log_scale"),
        Binding("i", "save_picture"),
    ]

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self._table = lab.comparison_table
        self._log = self._by_accuracy = False

    def compose(self) -> ComposeResult:
        with Horizontal():
            yield Canvas("chart")
            yield Canvas("other-chart")
        yield Canvas("table")
        yield Canvas("words")
        yield Canvas("notice")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in (_ROW_ACTIONS if self._table.sweep_in_view else _SWEEP_ACTIONS)

    def hints(self) -> Hints:
        table, sweep = self._table, self._table.sweep_in_view
        seeds = ("n", "1 seed" if (sweep or table).seeds > 1 else "5 seeds")
        if sweep:
            own = [("z", "kept" if sweep.at_last else "last epoch"), seeds, ("←→", "point")]
            own += [("enter", "open"), ("y", "loss" if self._by_accuracy else "accuracy")]
            own += [("k", "sweep"), ("v", "view"), ("g", "controls")]
        elif not table.rows:
            return [("g", "controls"), ("w", "decays"), ("k", "sweep"), ("u f e", "add"), seeds]
        else:
            own = [("g", "controls"), ("w", "decays"), ("k", "sweep"), seeds, ("v", "view")]
            own += [("↑↓", "row"), ("enter", "open"), ("u f e", "add"), ("h", "hide")]
            own += [("x", "remove"), ("T", "tune")]
        return [("esc", "cancel")] * table.working + own + [("i", "image"), ("l", "log")]

    def explain(self) -> Help:
        return help_for(self._table.view)

    def showing(self) -> set[str]:
        return {self._table.view}

    def draw(self) -> None:
        large = self.screen.has_class("-large")
        if sweep := self._sweep():
            panels = sweep_panels(self._table, sweep, large, self._log)
        elif rows := self._rows():
            panels = row_panels(self._table, rows, large, self._log)
        else:
            panels = empty_panels(large)
        self._place("chart", panels.main).styles.width = "3fr"
        self._place("other-chart", panels.beside).styles.width = "2fr"
        self._place("table", panels.table).styles.height = panels.table_height
        self._place("words", panels.words).styles.height = panels.words_height
        self.say(Text(plain(panels.sentence)))

    def _place(self, name: str, view: RenderableType | None) -> Canvas:
        canvas = self.query_one(f"#{name}", Canvas)
        canvas.display = view is not None
        if view is not None:
            canvas.show(view)
        return canvas

    def _sweep(self) -> SweepResult | None:
        sweep, comparison = self._table.sweep_in_view, self._table.comparison
        return comparison.sweep_result(sweep, self._by_accuracy) if sweep and comparison else None

    def _rows(self) -> list[Row]:
        table = self._table
        results = [table.result(row) for row in table.rows] if table.comparison else []
        return make_rows(results, list(table.hidden))

    def _chosen(self) -> Variant | None:
        table = self._table
        if sweep := table.sweep_in_view:
            return sweep.variants[table.sweep_cursor.within(len(sweep.values))]
        return table.rows[table.cursor.within(len(table.rows))] if table.rows else None

    def _picture(self) -> Picture:
        table, sweep, rows = self._table, self._sweep(), self._rows()
        if not table.comparison or not (sweep.drawn if sweep else drawn_rows(rows)):
            raise LabError("There is no chart to save yet.")
        if sweep:
            return sweep_picture(sweep, self._log)
        if table.view == "Decay":
            row = rows[table.cursor.within(len(rows))]
            return decay_picture(row, table.result(row.result.variant.without_decay))
        figure = FIGURES.get(table.view, "valid_loss")
        return comparison_picture(rows, table.comparison.baseline, figure, self._log)

    def action_move(self, rows: int, pages: int = 0) -> None:
        table = self._table
        (table.sweep_cursor if table.sweep_in_view else table.cursor).move(rows, pages)

    def action_along(self, points: int) -> None:
        self._table.sweep_cursor.move(points)

    def action_controls(self) -> None:
        self._table.show_only(self.lab.with_controls(CONTROLS))

    def action_decays(self) -> None:
        self._table.add(self.lab.with_controls(STRONGER_DECAYS))

    def action_sweep(self) -> None:
        self.app.push_screen(SweepPicker(self.lab))

    def action_tune(self) -> None:
        self.app.push_screen(TuningPage(self.lab))

    def action_seeds(self) -> None:
        if sweep := self._table.sweep_in_view:
            self._table.show_sweep(replace(sweep, seeds=MANY_SEEDS if sweep.seeds == 1 else 1))
            return
        self._table.switch_seeds()
        if not self._table.rows:
            self.action_controls()

    def action_last_epoch(self) -> None:
        if sweep := self._table.sweep_in_view:
            self._table.show_sweep(replace(sweep, at_last=not sweep.at_last))

    def action_accuracy(self) -> None:
        self._by_accuracy = not self._by_accuracy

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
            if run.code:  # the user has named a run, and not its code: so that never runs
                self._table.add([Recorded.of(f"{run.code.name}, run {run.id}", run.history)])
            else:
                self._table.add([Variant(run.settings, run.copies())])

        self.app.push_screen(RunPicker(self.lab, add))

    def action_hide(self) -> None:
        if row := self._chosen():
            self._table.hide_or_show(row)

    def action_remove(self) -> None:
        if row := self._chosen():
            self._table.remove(row)

    def action_open(self) -> None:
        row = self._chosen()
        if isinstance(row, Recorded):
            raise LabError("This row is only the figures of your code's run. Press o to open it.")
        if row:
            self.lab.open_variant(row)
            self.lab.host.go_to_tab("Train")

    def action_cancel_or_go_on(self) -> None:
        if self._table.working:
            self._table.cancel()
        else:
            self._table.go_on()

    def action_next_view(self) -> None:
        self._table.next_view()

    def action_log_scale(self) -> None:
        self._log = not self._log

    def action_save_picture(self) -> None:
        stem = "sweep" if self._table.sweep_in_view else "comparison"
        self.app.push_screen(PicturePrompt(self.lab, self._picture(), stem))
