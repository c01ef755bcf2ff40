"""The settings form, made from the settings' declarations."""

from collections.abc import Callable, Iterable

from rich.text import Text
from textual.binding import Binding
from textual.containers import Horizontal
from textual.widget import Widget
from textual.widgets import Input

from ticketlab.core.errors import LabError
from ticketlab.core.settings import PRESETS, SETTINGS, Settings
from ticketlab.core.system.limits import check_memory
from ticketlab.tui.dialogs.base import Dialog
from ticketlab.tui.dialogs.prompt import Field
from ticketlab.tui.state.lab import Lab
from ticketlab.tui.views.formatting import plain
from ticketlab.tui.views.shapes import table
from ticketlab.tui.widgets.canvas import Canvas


class _Presets(Canvas, can_focus=True):
    BINDINGS = [
        Binding("left", "screen.next_preset(-1)"),
        Binding("right", "screen.next_preset(1)"),
        Binding("enter", "screen.submit"),
        *(Binding(str(n + 1), f"screen.preset({n})") for n in range(len(PRESETS))),
    ]


class SettingsForm(Dialog):
    BINDINGS = [Binding("up", "app.focus_previous"), Binding("down", "app.focus_next")]
    HINTS = [("↑↓", "move"), ("enter", "start with these")]

    def __init__(
        self, lab: Lab, heading: str = "Settings", accept: Callable[[Settings], None] | None = None
    ) -> None:
        super().__init__(lab)
        self.heading, self._accept = heading, accept or lab.restart
        self._error = ""

    def contents(self) -> Iterable[Widget]:
        yield _Presets("presets")
        for name, setting in SETTINGS.items():
            label = Canvas(f"{name}-name")
            field = Field(setting.show(getattr(self.lab.settings, name)), id=name)
            yield Horizontal(label.add_class("name"), field, Canvas(f"{name}-help"))
        yield Canvas("advice")

    def draw(self) -> None:
        focused = self.focused.id if self.focused else None
        current = self._preset()
        names = [
            Text.assemble((f"{n + 1} ", "key"), (name, "chosen" if n == current else ""))
            for n, name in enumerate(PRESETS)
        ]
        rows = [[_name("presets", focused), *names[:3]], [Text(), *names[3:6]]]
        self.show("presets", table([], rows, "llll"))
        for name, setting in SETTINGS.items():
            self.show(f"{name}-name", _name(name, focused))
            self.show(f"{name}-help", Text(setting.help, "muted", no_wrap=True))
        advice = "Choose a preset with its number or ←→, or go down to change a value."
        if focused in SETTINGS:
            advice = f"Type {SETTINGS[focused].kind.allowed}."
        self.show("advice", Text(self._error, "bad") if self._error else Text(advice, "muted"))

    def on_descendant_focus(self) -> None:
        self.draw()

    def on_input_changed(self) -> None:
        self._error = ""
        self.draw()

    def on_input_submitted(self) -> None:
        self.action_submit()

    def action_preset(self, number: int) -> None:
        for name, value in list(PRESETS.values())[number].items():
            self.query_one(f"#{name}", Input).value = SETTINGS[name].show(value)

    def action_next_preset(self, by: int) -> None:
        current = self._preset()
        self.action_preset(0 if current is None else (current + by) % len(PRESETS))

    def action_submit(self) -> None:
        try:
            settings = self._typed()
            if self.lab.plan:
                check_memory(self.lab.plan.corpus, settings)
        except LabError as error:
            self._error = plain(str(error)).removeprefix("--")
            self.draw()
        else:
            self._accept(settings)
            self.action_close()

    def _typed(self) -> Settings:
        return Settings().changed({str(field.id): field.value for field in self.query(Input)})

    def _preset(self) -> int | None:
        try:
            typed = self._typed()
        except LabError:
            return None
        return next((n for n, p in enumerate(PRESETS.values()) if typed.changed(p) == typed), None)


def _name(name: str, focused: str | None) -> Text:
    words = name.replace("_", " ")
    return Text(f"▸ {words}", "key") if name == focused else Text(f"  {words}")
