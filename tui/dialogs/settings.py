"""The settings form, made from the settings' declarations."""

from collections.abc import Callable, Iterable
from itertools import combinations

from rich.text import Text
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.widget import Widget
from textual.widgets import Input

from ticketlab.core.errors import LabError
from ticketlab.core.kinds import AnyOf, Kind, OneOf, OnOff
from ticketlab.core.settings import PRESETS, SETTINGS, Group, Setting, Settings
from ticketlab.core.system.limits import check_memory
from ticketlab.tui.dialogs.base import Dialog
from ticketlab.tui.dialogs.prompt import Field
from ticketlab.tui.state.lab import Lab
from ticketlab.tui.views.formatting import plain, preset_key
from ticketlab.tui.views.shapes import lines, table
from ticketlab.tui.widgets.canvas import Canvas

_FIRST_IN_GROUP = "train_share", "label_noise"
_NARROW_FIELD = 13  # characters; a longer value takes room from its help
_TAKEN_ROWS = 8  # by the presets and the advice
_ABOUT_PRESET = {
    "no control": "Nothing holds the network back, but early stopping.",
    "dropout 0.5": "Half of the hidden neurons sit out each step of training.",
    "weight decay 0.05": "Each step shrinks the weights a very little.",
    "weight decay 0.5": "Each step shrinks the weights a little.",
    "weight decay 5": "Each step shrinks the weights so hard that learning suffers.",
    "small router": "Fewer hidden neurons, so less room to memorise.",
    "a tenth of the tickets": "A cause of overfitting: too few tickets to learn from.",
    "noisy labels": "A cause of overfitting: wrong labels, which can only be memorised.",
    "random labels": "Nothing to learn at all. Watch the network memorise it anyway.",
    "a tiny network": "The opposite fault: too small to learn well, so it underfits.",
}


class _Presets(Canvas, can_focus=True):
    BINDINGS = [
        Binding("left", "screen.next_preset(-1)"),
        Binding("right", "screen.next_preset(1)"),
        Binding("enter", "screen.submit"),
        *(Binding(preset_key(n), f"screen.preset({n})") for n in range(len(PRESETS))),
    ]


class _Choice(Field):
    """A setting with few values. They can be typed too."""

    BINDINGS = [Binding("left", "next(-1)"), Binding("right", "next(1)")]

    def action_next(self, by: int) -> None:
        values = _values_of(SETTINGS[str(self.id)].kind)
        place = values.index(self.value) + by if self.value in values else 0
        self.value = values[place % len(values)]
        self.select_all()


class SettingsForm(Dialog):
    BINDINGS = [
        Binding("up", "app.focus_previous"),
        Binding("down", "app.focus_next"),
        Binding("pageup", "next_group(-1)"),
        Binding("pagedown", "next_group(1)"),
    ]
    HINTS = [("↑↓", "move"), ("pgdn", "next group"), ("enter", "start with these")]

    def __init__(
        self, lab: Lab, heading: str = "Settings", accept: Callable[[Settings], None] | None = None
    ) -> None:
        super().__init__(lab)
        self.heading, self._accept = heading, accept or lab.restart
        self._error = ""
        self._fields = Vertical(*self._rows(), id="fields")

    def contents(self) -> Iterable[Widget]:
        return _Presets("presets"), self._fields, Canvas("more"), Canvas("advice")

    def _rows(self) -> Iterable[Widget]:
        for group in Group:
            yield Canvas(group.name).add_class("heading")
            for setting in _settings_in(group):
                name, kind = setting.name, _Choice if _values_of(setting.kind) else Field
                field = kind(setting.show(getattr(self.lab.settings, name)), id=name)
                label = Canvas(f"{name}-name").add_class("name")
                yield Horizontal(label, field, Canvas(f"{name}-help"))

    def on_mount(self) -> None:
        self.fit(_TAKEN_ROWS + len(Group) + len(SETTINGS))
        code = self.lab.request.trained_by
        for group in Group:
            self.show(group.name, Text(group.value, "title"))
        for name, setting in SETTINGS.items():
            unused = code and name in code.unused_settings
            about = "Unused: your code decides this" if unused else setting.help
            self.show(f"{name}-help", lines(Text(about, "muted")))
        self.watch(self._fields, "scroll_y", self._say_what_is_below)

    def draw(self) -> None:
        focused, preset = self.focused.id if self.focused else None, self._preset()
        self.show("presets", _presets(preset, focused == "presets"))
        for name in SETTINGS:
            self.show(f"{name}-name", _name(name.replace("_", " "), name == focused))
        advice = Text("Choose a preset with its number or ←→, or go down to a value.", "muted")
        if focused in SETTINGS:
            kind = SETTINGS[focused].kind
            how = "Choose with ←→, or type" if _values_of(kind) else "Type"
            advice = Text(f"{how} {kind.allowed}.", "muted")
        elif preset is not None:
            advice = lines(_ABOUT_PRESET[list(PRESETS)[preset]], advice)
        self.show("advice", Text(self._error, "bad") if self._error else advice)
        self._say_what_is_below()

    def on_resize(self) -> None:
        self.call_after_refresh(self._say_what_is_below)

    def on_descendant_focus(self) -> None:
        if self.focused and self.focused.id in SETTINGS:  # its whole group comes into view
            group = SETTINGS[self.focused.id].group
            last = self.query_one(f"#{_settings_in(group)[-1].name}")
            for widget in last, self.query_one(f"#{group.name}"), self.focused:
                self._fields.scroll_to_widget(widget, animate=False, immediate=True)
        self.draw()

    def on_input_changed(self, event: Input.Changed) -> None:
        event.input.set_class(len(event.value) > _NARROW_FIELD, "-long")
        self._error = ""
        self.draw()

    def on_input_submitted(self) -> None:
        self.action_submit()

    def action_next_group(self, by: int) -> None:
        firsts = ["presets", *(_settings_in(group)[0].name for group in Group)]
        setting = SETTINGS.get(str(self.focused and self.focused.id))
        place = 1 + list(Group).index(setting.group) if setting else 0
        self.set_focus(self.query_one(f"#{firsts[(place + by) % len(firsts)]}"))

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

    def _say_what_is_below(self) -> None:
        more = self._fields.scroll_y < self._fields.max_scroll_y
        self.show("more", Text("↓ more" if more else "", "muted"))

    def _typed(self) -> Settings:
        return Settings().changed({str(field.id): field.value for field in self.query(Input)})

    def _preset(self) -> int | None:
        try:
            typed = self._typed()
        except LabError:
            return None
        return next((n for n, p in enumerate(PRESETS.values()) if typed.changed(p) == typed), None)


def _settings_in(group: Group) -> list[Setting]:
    settings = (setting for setting in SETTINGS.values() if setting.group is group)
    return sorted(settings, key=lambda setting: setting.name not in _FIRST_IN_GROUP)


def _values_of(kind: Kind) -> list[str]:
    """All that a setting of this kind can be; nothing for a number."""
    match kind:
        case OnOff():
            return ["off", "on"]
        case OneOf(choices):
            return list(choices)
        case AnyOf(choices, or_none):
            sizes = range(0 if or_none else 1, len(choices) + 1)
            return [",".join(some) or "none" for n in sizes for some in combinations(choices, n)]
    return []


def _presets(chosen: int | None, focused: bool) -> Text:
    names = [
        Text.assemble((f"{preset_key(n)} ", "key"), (name, "chosen" if n == chosen else ""))
        for n, name in enumerate(PRESETS)
    ]
    names += [Text()] * (-len(names) % 3)
    rows = [[Text(), *names[start : start + 3]] for start in range(0, len(names), 3)]
    heading = Text.assemble(("▸ " * focused, "key"), ("Presets", "title"))
    return lines(heading, table([], rows, "llll"))


def _name(words: str, focused: bool) -> Text:
    return Text(f"▸ {words}", "key") if focused else Text(f"  {words}")
