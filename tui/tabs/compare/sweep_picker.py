"""Asking which setting to sweep, and over which values."""

from rich.console import RenderableType

from ticketlab.core.comparing.sweeps import READY, Sweep
from ticketlab.core.errors import LabError
from ticketlab.core.settings import SETTINGS
from ticketlab.core.variants import Variant
from ticketlab.tui.dialogs.base import Picker
from ticketlab.tui.dialogs.prompt import Prompt
from ticketlab.tui.views.shapes import table
from ticketlab.tui.views.sweep import QUESTIONS, setting_name

_MOST_VALUES = 12


def ready_values(setting: str) -> str:
    return ", ".join(map(SETTINGS[setting].show, READY[setting]))


class SweepPicker(Picker):
    HINTS = [("↑↓", "choose"), ("enter", "its values")]
    heading = "Sweep which setting?"

    def rows(self) -> int:
        return len(READY)

    def view(self, width: int, height: int) -> RenderableType:
        page, chosen = self.cursor.page(len(READY), height)
        settings = list(READY)[page.start : page.stop]
        rows = [[setting_name(name), QUESTIONS[name], ready_values(name)] for name in settings]
        return table([], rows, "ll*", width, chosen)

    def action_choose(self) -> None:
        lab, setting = self.lab, list(READY)[self.cursor.within(len(READY))]

        def start(typed: str) -> None:
            sweep = Sweep.typed(Variant(lab.settings, lab.variant.copies), setting, typed)
            if len(sweep.values) > _MOST_VALUES:
                raise LabError(f"At most {_MOST_VALUES} values fit. ticketlab compare takes more.")
            lab.comparison_table.show_sweep(sweep)

        last = lab.comparison_table.sweep
        values = ready_values(setting)
        if last and last.setting == setting:
            values = ", ".join(map(SETTINGS[setting].show, last.values))
        advice = f"{SETTINGS[setting].help}. Every other setting stays as on the Train tab."
        self.action_close()
        self.app.push_screen(Prompt(lab, f"Sweep {setting_name(setting)}", advice, start, values))
