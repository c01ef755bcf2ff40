"""The tabs, and the keys that work on all of them."""

import pkgutil

from rich.padding import Padding
from textual.app import ComposeResult
from textual.binding import Binding
from textual.events import Resize
from textual.screen import Screen

from ticketlab.tui.state.lab import Lab
from ticketlab.tui.tabs import frame
from ticketlab.tui.tabs.base import Tab
from ticketlab.tui.tabs.train.tab import TrainTab
from ticketlab.tui.views.chrome import Hints, key_line, needed_first, top_lines
from ticketlab.tui.widgets.canvas import Canvas

# Tabs and dialogs are named, not imported: each loads when it is first opened.
TABS = {
    "Train": "train.tab:TrainTab",
    "Dropout": "dropout.tab:DropoutTab",
    "Compare": "compare.tab:CompareTab",
    "Tickets": "tickets.tab:TicketsTab",
    "Augment": "augment.tab:AugmentTab",
    "Guide": "guide.tab:GuideTab",
    "Code": "code.tab:CodeTab",
}
SMALLEST = 50, 14
_HINTS_EVERYWHERE = [
    ("space", "step"),
    ("p", "play"),
    ("+-", "pace"),
    ("←→", "review"),
    ("b", "best"),
    ("c", "carry on"),
    ("m", "train/eval"),
    ("a", "ask again"),
    ("t", "type a ticket"),
    ("s", "settings"),
    ("r", "restart"),
    ("o", "open"),
    ("d", "data"),
]


class MainScreen(Screen[None]):
    BINDINGS = [
        Binding("space", "step"),
        Binding("p", "play"),
        Binding("plus,equals_sign", "pace(1)"),
        Binding("minus", "pace(-1)"),
        Binding("left", "review(-1)"),
        Binding("right", "review(1)"),
        Binding("home", "review(-100000)"),
        Binding("end", "review(100000)"),
        Binding("b", "review_best"),
        Binding("c", "carry_on"),
        Binding("m", "switch_mode"),
        Binding("a", "ask_again"),
        Binding("t", "type_ticket"),
        Binding("r", "restart"),
        Binding("s", "dialog('settings:SettingsForm')"),
        Binding("o", "dialog('runs:RunPicker')"),
        Binding("d", "dialog('pages:DataPage')"),
        Binding("question_mark", "help"),
        *(Binding(str(number), f"tab({name!r})") for number, name in enumerate(TABS, 1)),
    ]

    def __init__(self, lab: Lab) -> None:
        super().__init__(id="main")
        self.lab = lab
        self._tabs: dict[str, Tab] = {"Train": TrainTab(lab)}
        self._active = "Train"
        self._hints: Hints | None = None

    @property
    def tab(self) -> Tab:
        return self._tabs[self._active]

    def compose(self) -> ComposeResult:
        yield Canvas("top")
        yield self.tab
        yield Canvas("guide-task")
        yield Canvas("keys")
        yield Canvas("too-small")

    def on_mount(self) -> None:
        self._fit(*self.app.size)

    def on_resize(self, event: Resize) -> None:
        self._fit(*event.size)

    def on_screen_resume(self) -> None:
        self.draw()

    def draw(self) -> None:
        header = frame.header(self.lab)
        self.query_one("#top", Canvas).show(top_lines(header, list(TABS), self._active))
        if self.tab.is_mounted:
            self.tab.draw()
        hints, task_lines = self.tab.hints(), self.query_one("#guide-task", Canvas)
        task = frame.task(self.lab) if self.tab.SHOWS_TASK else None
        task_lines.display = task is not None
        if task:
            hints = needed_first(hints, _HINTS_EVERYWHERE, task)
            task_lines.styles.height = 1 if task.cell_len <= self.app.size.width - 2 else 2
            task_lines.show(Padding(task, (0, 1)))
        if hints != self._hints:
            self._hints = hints
            self.query_one("#keys", Canvas).show(key_line(hints))

    def _fit(self, width: int, height: int) -> None:
        self.set_class(width >= 110 and height >= 36, "-large")
        self.set_class(width >= 110 and height >= 50, "-tall")
        self.set_class(width < 80 or height < 24, "-small")
        self.set_class(width < SMALLEST[0] or height < SMALLEST[1], "-tiny")
        self.query_one("#too-small", Canvas).show(
            f"ticketlab needs {SMALLEST[0]}×{SMALLEST[1]}, and is best at 80×24 or more. "
            f"This window is {width}×{height}. q quits."
        )
        self.draw()

    async def action_tab(self, name: str) -> None:
        if name not in self._tabs:
            self._tabs[name] = pkgutil.resolve_name(f"ticketlab.tui.tabs.{TABS[name]}")(self.lab)
            await self.mount(self._tabs[name], before="#guide-task")
        self._active = name
        for each, tab in self._tabs.items():
            tab.display = each == name
        self.set_focus(self.tab)
        self.draw()

    def action_dialog(self, name: str, *arguments: object) -> None:
        dialog = pkgutil.resolve_name(f"ticketlab.tui.dialogs.{name}")
        self.app.push_screen(dialog(self.lab, *arguments))

    def action_help(self) -> None:
        self.action_dialog("pages:HelpPage", self.tab.explain())

    def action_type_ticket(self) -> None:
        advice = "Leave it empty for the validation ticket that the router is least sure of."
        self.action_dialog("prompt:Prompt", "Your own ticket", advice, self.lab.asked.choose)

    def action_step(self) -> None:
        self.lab.playback.step()

    def action_play(self) -> None:
        self.lab.playback.play_or_pause()

    def action_pace(self, faster: int) -> None:
        self.lab.playback.change_pace(faster)

    def action_review(self, by: int) -> None:
        self.lab.playback.review(self.lab.playback.epoch + by)

    def action_review_best(self) -> None:
        if best := self.lab.playback.history.best:
            self.lab.playback.review(best.epoch)

    def action_carry_on(self) -> None:
        self.lab.playback.pass_the_stop()

    def action_switch_mode(self) -> None:
        self.lab.asked.switch_mode()

    def action_ask_again(self) -> None:
        self.lab.asked.ask_again()

    def action_restart(self) -> None:
        self.lab.restart()
