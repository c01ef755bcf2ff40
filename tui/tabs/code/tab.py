"""The Code tab."""

import os

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal

from ticketlab.core.exercises.catalogue import DEFAULT_FILE, EXERCISES, starter
from ticketlab.core.system.locations import typed_path
from ticketlab.core.training.student_code import StudentCode
from ticketlab.core.variants import Variant
from ticketlab.tui.dialogs.prompt import Prompt
from ticketlab.tui.exports import new_file
from ticketlab.tui.state.lab import Lab
from ticketlab.tui.tabs.base import Tab
from ticketlab.tui.tabs.code import listing, panels
from ticketlab.tui.terminal.editor import editor_command, run_editor
from ticketlab.tui.views.chrome import Hints
from ticketlab.tui.views.exercises import tally
from ticketlab.tui.views.formatting import plain
from ticketlab.tui.views.help import Help
from ticketlab.tui.views.shapes import Fitted, Stacked, lines, panel
from ticketlab.tui.widgets.canvas import Canvas
from ticketlab.tui.widgets.keys import cursor_keys

_HELP = Help(
    "Code",
    "Write the cures yourself, in one file of plain PyTorch. Each exercise has checks that look "
    "only at what your code does, so any right solution passes. They run whenever you save the "
    "file, here or in another terminal. An exercise is left out if the file has no such part: the "
    "lab then uses its own. It waits if another mistake keeps it from being checked.",
    keys=[
        ("↑ ↓", "Choose an exercise. Its part of the file stands out"),
        ("enter  e", "Edit at the line marked ▸, in $VISUAL or $EDITOR, or else in nano or vi"),
        ("h", "One more hint. The last is a solution"),
        ("g", "Train your code, and watch it on the Train tab"),
        ("x", "Go back to the built-in router"),
        ("v", "What your code printed, or your file again"),
        ("pgup pgdn", "Scroll the file or the output"),
        ("f", "Take another file, or start a new one"),
    ],
    terms=["dropout", "train mode", "eval mode", "decay", "patience", "best", "batch", "weights"],
)


class CodeTab(Tab):
    BINDINGS = [
        *cursor_keys(),
        Binding("enter,e", "edit"),
        Binding("h", "hint"),
        Binding("g", "train"),
        Binding("x", "built_in"),
        Binding("v", "switch_view"),
        Binding("f", "other_file"),
    ]

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self._bench = lab.workbench
        self._printed_view = False
        self._scrolled, self._page = 0, 1  # in lines

    def compose(self) -> ComposeResult:
        with Horizontal(id="upper"):
            yield Canvas("exercises")
            yield Canvas("exercise")
        yield Canvas("file")
        yield Canvas("notice")

    def explain(self) -> Help:
        return _HELP

    def hints(self) -> Hints:
        if not self._bench.code:
            return [("enter", "start"), ("↑↓", "exercise"), ("h", "hint"), ("f", "other file")]
        back = [("x", "built-in")] if self.lab.request.code else []
        first = [("enter", "edit"), ("↑↓", "choose"), ("h", "hint"), ("g", "train it")]
        return [*first, ("v", "output"), *back, ("f", "file")]

    def draw(self) -> None:
        self._bench.watch()
        self.show("exercises", lambda: panels.exercises_panel(self._bench))
        self.show("exercise", lambda: panels.task_panel(self._bench))
        self.show("file", lambda: Fitted(self._lower_half))
        self.say(self._finding())

    def _lower_half(self, _width: int, height: int) -> RenderableType:
        solution = panels.solution_lines(self._bench)
        if not solution or self._printed_view:
            return self._file_or_output(height)
        above, rest = panel("Solution", lines(*solution)), height - len(solution) - 2
        return above if rest < 5 else Stacked(above, self._file_or_output(rest), height - rest)

    def _file_or_output(self, height: int) -> RenderableType:
        bench, code, rows = self._bench, self._bench.code, max(1, height - 2)
        self._page = max(1, rows - 1)
        if code is None:
            return panels.offer_panel(os.path.lexists(DEFAULT_FILE))
        if self._printed_view:
            view, self._scrolled = panels.printed_panel(bench, rows, self._scrolled)
            return view
        part, focus = bench.exercise.lines_in(code), self._line_to_edit(code)
        home = listing.first_line_shown(code, part, focus, rows)
        first = max(1, min(home + self._scrolled, len(listing.highlighted(code.source)) - rows + 1))
        self._scrolled = first - home
        state = "checking…" if bench.checking else tally(bench.report) if bench.report else ""
        return listing.file_panel(code, part, focus, first, rows, Text(state))

    def _finding(self) -> str | Text:
        bench, code = self._bench, self._bench.code
        if bench.problem:
            return Text(plain(bench.problem), "bad")
        if bench.run_error and self.lab.request.code == code:
            return Text(f"The run failed. {plain(str(bench.run_error))}", "bad")
        if code is None:
            return ""
        if bench.checking or not bench.report:
            return Text(f"Checking {plain(code.name)}…", "muted")
        if len(bench.report.passed) == len(bench.report.results):
            return "All the checks pass. `g` trains your router: see where your own rule stops it."
        result = bench.report.cause_of(bench.report.of(bench.exercise))
        name = (f"{result.check}: ", "bad" if result.passed is False else "muted")
        return Text.assemble(name, plain(result.why))

    def _line_to_edit(self, code: StudentCode) -> int:
        """That of an error, if there is one."""
        bench = self._bench
        line = None
        if bench.run_error and self.lab.request.code == code:
            line = getattr(bench.run_error, "line", None)
        elif bench.report and not bench.checking:
            line = bench.report.cause_of(bench.report.of(bench.exercise)).line
        return line or bench.exercise.line_to_edit(code)

    def action_move(self, rows: int, pages: int = 0) -> None:
        row = EXERCISES.index(self._bench.exercise) + rows
        self._bench.exercise = EXERCISES[max(0, min(row, len(EXERCISES) - 1))]
        self._scrolled = self._scrolled + pages * self._page if pages else 0

    def action_edit(self) -> None:
        code = self._bench.code
        if code is None:
            self._use_file(DEFAULT_FILE)
            return
        command = editor_command(code.path, self._line_to_edit(code))
        self._bench.set_editing(True)
        with self.app.suspend():
            self.lab.error = run_editor(command)
        self._bench.set_editing(False)
        self._bench.hide_solution()
        self._printed_view, self._scrolled = False, 0

    def action_hint(self) -> None:
        self._bench.next_hint()
        self._printed_view = False

    def action_train(self) -> None:
        code = self._bench.latest(self._bench.code)
        if code is None:
            self.lab.hint = "There is no code of yours yet: press `enter` first."
            return
        self._open(code)
        self.lab.playback.play_or_pause()

    def action_built_in(self) -> None:
        if self.lab.request.code:
            self._open(None)

    def action_switch_view(self) -> None:
        self._printed_view, self._scrolled = not self._printed_view, 0

    def action_other_file(self) -> None:
        advice = "The lab runs this file to check it. If there is none, it writes the starter."
        self.app.push_screen(Prompt(self.lab, "Your file", advice, self._use_file, DEFAULT_FILE))

    def _use_file(self, typed: str) -> None:
        path = typed_path(typed.strip() or DEFAULT_FILE)
        if not os.path.lexists(path):
            with new_file(path) as file:
                file.write(starter())
        self._bench.use(path)
        self._printed_view, self._scrolled = False, 0

    def _open(self, code: StudentCode | None) -> None:
        self.lab.open_variant(
            Variant(self.lab.settings, self.lab.variant.copies, code), train=False
        )
        self.lab.host.go_to_tab("Train")
