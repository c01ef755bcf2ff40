"""The Guide tab."""

import sys
from functools import partial
from pathlib import Path

from rich.console import Group, RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical

from ticketlab.core.errors import LabError
from ticketlab.core.guide.hand_in import make_hand_in
from ticketlab.tui.state.guidance import Guidance
from ticketlab.tui.state.guided_lab import is_training
from ticketlab.tui.state.lab import Lab
from ticketlab.tui.tabs.base import Tab
from ticketlab.tui.tabs.guide import overview
from ticketlab.tui.tabs.guide.dialogs import ConfirmTest, Question
from ticketlab.tui.tabs.guide.task import Scroll, TaskPage, prose, puzzle_table, task_panel
from ticketlab.tui.views.chrome import Hints
from ticketlab.tui.views.coverage import coverage_sentence
from ticketlab.tui.views.formatting import number, percent, plain
from ticketlab.tui.views.hand_in import warnings, write_hand_in
from ticketlab.tui.views.hand_in_charts import runs_panel
from ticketlab.tui.views.help import Help
from ticketlab.tui.views.runs import settings_words
from ticketlab.tui.views.shapes import Beside, Stacked, panel
from ticketlab.tui.widgets.canvas import Canvas
from ticketlab.tui.widgets.cursor import Cursor
from ticketlab.tui.widgets.keys import cursor_keys

_HELP = Help(
    "Guide",
    "Tasks that take you through the lab. In most, you predict what will happen, try it on another "
    "tab, and come back to read why. The right answer is worked out from your own runs. Points "
    "are for doing the work, so a wrong prediction costs nothing. `enter` follows the core path, "
    "and leaves the extra tasks (+) for last. Your answers are saved as you go.",
    keys=[
        ("↑↓  enter", "Choose a prediction; give it, do the task, or go on to the next"),
        ("[ ]  n", "The task before, the task after; skip this one"),
        ("v", "The list of all tasks: ✓ done, ✗ done with a wrong prediction, · not done"),
        ("x", "Do the task again. Your first prediction stays the one that you hand in"),
        ("e", "Write the file to hand in, and a page to read"),
        ("h", "Hide or show the task on the other tabs"),
        ("T", "In the test task: test the router that you have chosen. It asks first"),
    ],
    terms=["overfitting", "underfitting", "loss", "valid", "best", "test"],
)
_ENTER_BEGINS = {"written": "write", "read": "next", "goal": "begin", "code": "begin"}


class GuideTab(Tab):
    SHOWS_TASK = False
    BINDINGS = [
        *cursor_keys(),
        Binding("enter", "go_on"),
        Binding("n,right_square_bracket", "turn(1)"),
        Binding("left_square_bracket", "turn(-1)"),
        Binding("v", "list"),
        Binding("x", "redo"),
        Binding("e", "hand_in"),
        Binding("h", "hide_reminder"),
        Binding("T", "test"),
    ]

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self._choice, self._scroll = Cursor(), Scroll()
        self._shown: tuple[str, bool] | None = None  # the task, and whether it was answered
        self._drafts: dict[str, str] = {}

    def compose(self) -> ComposeResult:
        with Vertical():
            with Horizontal():
                yield Canvas("list")
                yield Canvas("page")
            yield Canvas("notice")

    @property
    def _guidance(self) -> Guidance:
        assert self.lab.guidance  # `check_action` lets no key through without it
        return self.lab.guidance

    @property
    def _listing(self) -> bool:
        return self.has_class("-listing")

    @property
    def _can_test(self) -> bool:
        return self._guidance.acting and self._guidance.task.check == "test_set"

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.lab.guidance is not None

    def showing(self) -> set[str]:
        return {"Guide"}

    def explain(self) -> Help:
        return _HELP

    def hints(self) -> Hints:
        guidance = self.lab.guidance
        rest = [("[ ]", "task"), ("v", "list"), ("e", "hand in"), ("h", "reminder")]
        if guidance is None:
            return []
        if self._listing:
            return [("↑↓", "task"), ("enter", "open"), ("e", "hand in")]
        if self._can_test:
            return [("T", "test"), ("1", "train"), ("o", "open a run"), ("x", "redo"), *rest]
        if guidance.answer:
            return [("enter", "do it" if guidance.acting else "next"), ("x", "redo"), *rest]
        if guidance.task.choices:
            return [("↑↓", "choose"), ("enter", "predict"), *rest]
        return [("enter", _ENTER_BEGINS.get(guidance.task.check, "answer")), *rest]

    def draw(self) -> None:
        guidance = self.lab.guidance
        if guidance is None:
            self.show("page", lambda: panel("Guide", Text("Reading the tickets…", "muted")))
            return
        if self._shown != (shown := (guidance.task.id, guidance.answer is not None)):
            self._shown = shown
            self._choice.to(0)
            self._scroll.top = sys.maxsize if guidance.answer else 0
        answers = guidance.progress.answers
        self.show("list", lambda: overview.contents_panel(guidance.tasks, answers, guidance.number))
        self.show("page", lambda: self._page(guidance))
        self.say(self._sentence(guidance))

    def _page(self, guidance: Guidance) -> RenderableType:
        task, answer = guidance.task, guidance.answer
        page = TaskPage(
            task,
            f"{guidance.number + 1}/{len(guidance.tasks)}",
            answer,
            guidance.worded(task.question),
            [guidance.worded(choice) for choice in task.choices.values()],
            self._choice.within(len(task.choices)),
            guidance.puzzle,
            self._router_sentence() if self._can_test else guidance.status(),
            guidance.work.unnamed(task),
            len(guidance.dataset.teams),
        )
        shown = task_panel(page, self._scroll)
        if not self.screen.has_class("-large") or task.check == "name_the_run":
            return shown
        if answer and answer.runs:
            return Stacked(shown, runs_panel(task, answer.runs))
        so_far = overview.so_far_panel(guidance.tasks, guidance.progress.answers)
        return Stacked(shown, Beside(overview.words_panel(task), so_far))

    def _sentence(self, guidance: Guidance) -> str:
        tasks, answers, tested = guidance.tasks, guidance.progress.answers, guidance.work.tested
        if tested and (caution := coverage_sentence(tested[1].coverage, "test")):
            return caution
        if guidance.finished or guidance.task.check == "read":
            then = (
                f"`e` writes the file to hand in. {overview.second_look_sentence(tasks, answers)}"
            )
        elif self.lab.comparison_table.preparing:
            then = "While you read, the lab trains the runs that come next."
        elif guidance.task.choices and not guidance.answer:
            then = "Predict first. Being wrong costs nothing."
        else:
            then = ""
        return f"{overview.progress_sentence(tasks, answers)} {then}"

    def _router_sentence(self) -> str:
        lab, kept = self.lab, self.lab.playback.history.kept
        if is_training(lab):
            return "Waiting for training to end."
        if not (kept and lab.state.kept):
            return "There is no router on the Train tab yet."
        return (
            f"On the Train tab: {', '.join(settings_words(lab.settings, lab.variant.code))}. "
            f"It keeps epoch {kept.epoch}, with a validation loss of {number(kept.valid_loss)} "
            f"and {percent(kept.valid_acc)} right."
        )

    def action_move(self, rows: int, pages: int = 0) -> None:
        if self._listing:
            self.action_turn(rows + 10 * pages)
        elif rows and self._guidance.task.choices and not self._guidance.answer:
            self._choice.move(rows)
        else:
            self._scroll.move(rows, pages)

    def action_list(self) -> None:
        self.toggle_class("-listing")

    def action_go_on(self) -> None:
        guidance, task = self._guidance, self._guidance.task
        if self._listing:
            self.action_list()
        elif guidance.answer and guidance.answer.done:
            guidance.go_on()
        elif guidance.acting or task.check in ("goal", "code"):
            guidance.begin()
        elif task.check == "read":
            guidance.mark_as_read()
            if not guidance.finished:
                guidance.go_on()
        elif task.check == "written":
            question = Group(prose(task.intro), prose(task.question, "title"))
            keep = partial(self._drafts.__setitem__, task.id)
            draft = self._drafts.get(task.id, "")
            self.app.push_screen(Question(self.lab, question, guidance.write, 7, draft, keep))
        elif task.check == "stopping":
            how = Text("Type two epochs: where it stops, and the one that it keeps.", "title")
            question = Group(prose(task.intro), "", puzzle_table(guidance.puzzle), "", how)
            self.app.push_screen(Question(self.lab, question, guidance.solve))
        else:
            guidance.predict(list(task.choices)[self._choice.within(len(task.choices))])

    def action_turn(self, by: int) -> None:
        self._guidance.go_to(self._guidance.number + by)

    def action_redo(self) -> None:
        self._guidance.redo()

    def action_hide_reminder(self) -> None:
        shown = self._guidance.reminding = not self._guidance.reminding
        self.lab.hint = f"The other tabs {'now' if shown else 'no longer'} show the task."

    def action_test(self) -> None:
        if not self._can_test or self._guidance.work.testing:
            return
        if self.lab.state.kept is None or is_training(self.lab):
            raise LabError("First train a router on the Train tab (1), and let it come to rest.")
        self.app.push_screen(
            ConfirmTest(self.lab, self._router_sentence(), self._guidance.work.test)
        )

    def action_hand_in(self) -> None:
        guide, dataset = self._guidance.guide, self._guidance.dataset
        made = make_hand_in(guide, self._guidance.progress, dataset)
        file, page = write_hand_in(made, guide, dataset)
        said = [
            *warnings(made, guide),
            f"Wrote {file} to hand in, and {page} to read, in {Path.cwd()}",
        ]
        self.lab.hint = plain(" ".join(said)).replace("`", "'")
