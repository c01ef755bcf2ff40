"""The Guide tab."""

from pathlib import Path

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal

from ticketlab.tui.dialogs.prompt import Prompt
from ticketlab.tui.exports import free_name, new_file
from ticketlab.tui.state.guidance import Guidance
from ticketlab.tui.state.lab import Lab
from ticketlab.tui.tabs.base import Tab
from ticketlab.tui.tabs.guide.task import answers_page, contents_panel, task_panel
from ticketlab.tui.views.chrome import Hints, notice
from ticketlab.tui.views.formatting import plain
from ticketlab.tui.views.shapes import panel
from ticketlab.tui.widgets.canvas import Canvas
from ticketlab.tui.widgets.cursor import Cursor
from ticketlab.tui.widgets.keys import cursor_keys


class GuideTab(Tab):
    BINDINGS = [
        *cursor_keys(),
        Binding("enter", "go_on"),
        Binding("n,right_square_bracket", "turn(1)"),
        Binding("left_square_bracket", "turn(-1)"),
        Binding("x", "redo"),
        Binding("e", "export"),
        Binding("h", "hide_reminder"),
        Binding("T", "test"),
    ]

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self._choice = Cursor()

    def compose(self) -> ComposeResult:
        with Horizontal():
            yield Canvas("contents")
            yield Canvas("task")
        yield Canvas("notice")

    @property
    def _guidance(self) -> Guidance:
        assert self.lab.guidance  # `check_action` lets no key through without it
        return self.lab.guidance

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.lab.guidance is not None

    def hints(self) -> Hints:
        guidance, rest = self.lab.guidance, [("[ ]", "task"), ("e", "export"), ("h", "reminder")]
        if guidance is None or guidance.answer is None:
            return [("↑↓", "choose"), ("enter", "predict"), ("n", "skip"), *rest]
        return [("enter", "do it" if guidance.acting else "next"), ("x", "redo"), *rest]

    def draw(self) -> None:
        guidance = self.lab.guidance
        if guidance is None:
            self.show("task", lambda: panel("Guide", Text("Reading the tickets…", "muted")))
            return
        guidance.opened()
        chosen = self._choice.within(len(guidance.task.choices))
        said = (
            ""
            if guidance.answer
            else "Commit to a prediction first. Being wrong is how this works."
        )
        if guidance.finished:
            said = "That was the last task. `e` writes your answers to a page that you can hand in."
        self.show("contents", lambda: contents_panel(guidance))
        self.show("task", lambda: task_panel(guidance, chosen))
        self.show("notice", lambda: notice(self.lab, said, remind=False))

    def action_move(self, rows: int, pages: int = 0) -> None:
        self._choice.move(rows, pages)

    def action_go_on(self) -> None:
        guidance = self._guidance
        choices = list(guidance.task.choices)
        if guidance.acting:
            guidance.begin()
        elif guidance.answer:
            self.action_turn(1)
        elif choices:
            guidance.predict(choices[self._choice.within(len(choices))])
        else:
            losses = " ".join(f"{n}:{loss:.2f}" for n, loss in enumerate(guidance.puzzle.losses, 1))
            advice = f"{losses}\nPatience {guidance.puzzle.patience}. Type two epochs, such as: 9 4"
            self.app.push_screen(Prompt(self.lab, "Stop after, and keep", advice, guidance.solve))

    def action_turn(self, by: int) -> None:
        self._guidance.go_to(self._guidance.number + by)
        self._choice.to(0)

    def action_redo(self) -> None:
        self._guidance.redo()

    def action_hide_reminder(self) -> None:
        shown = self._guidance.reminding = not self._guidance.reminding
        self.lab.hint = f"The other tabs {'now' if shown else 'no longer'} show the task."

    def action_test(self) -> None:
        self._guidance.open_the_test_set()

    def action_export(self) -> None:
        path = Path(f"{free_name(Path(), 'ticketlab-guide', '.md')}.md")
        with new_file(path) as file:
            file.write(answers_page(self._guidance))
        self.lab.hint = plain(f"Wrote {path} in {Path.cwd()}").replace("`", "'")
