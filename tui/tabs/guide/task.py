"""One guide task on the screen."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.padding import Padding
from rich.panel import Panel
from rich.segment import Segment, SegmentLines
from rich.text import Text

from ticketlab.core.errors import LabError
from ticketlab.core.guide.progress import Answer
from ticketlab.core.guide.puzzle import Puzzle
from ticketlab.core.guide.tasks import Task
from ticketlab.core.guide.unnamed import UnnamedRun
from ticketlab.tui.views.formatting import count, number, plain, plain_lines
from ticketlab.tui.views.hand_in_charts import losses_panel
from ticketlab.tui.views.shapes import Beside, Stacked, panel, table, with_keys

_VERDICTS = {
    True: ("✓ You were right. ", "good"),
    False: ("✗ Not this time. ", "bad"),
    None: ("– No answer is right or wrong here. ", "muted"),
}


@dataclass(frozen=True)
class TaskPage:
    """All that the screen shows of a task."""

    task: Task
    place: str  # such as 3/29
    answer: Answer | None
    question: str
    choices: Sequence[str]
    chosen: int
    puzzle: Puzzle
    status: str = ""
    unnamed: UnnamedRun | LabError | None = None
    teams: int = 2


class Scroll:
    """Paragraphs in the rows that there are. Gaps go first, and then they scroll."""

    def __init__(self) -> None:
        self.paragraphs: Sequence[RenderableType] = ()
        self.top = 0
        self._height = 1

    def move(self, rows: int, pages: int) -> None:
        self.top = max(0, self.top + rows + pages * (self._height - 2))

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        drawn = [console.render_lines(p, options.update(height=None)) for p in self.paragraphs]
        needed = sum(map(len, drawn))
        self._height = options.height or needed + len(drawn) + 1
        rows: list[list[Segment]] = []
        for after, paragraph in enumerate(reversed(drawn)):
            rows = [[]] * (after < self._height - needed) + paragraph + rows
        self.top = max(0, min(self.top, len(rows) - self._height))
        shown, muted = rows[self.top : self.top + self._height], console.get_style("muted")
        if self.top:
            shown[0] = [Segment("↑ more: page up", muted)]
        if self.top + self._height < len(rows):
            shown[-1] = [Segment("↓ more: page down", muted)]
        yield SegmentLines(shown, new_lines=True)


def task_panel(page: TaskPage, scroll: Scroll) -> Panel:
    task = page.task
    body: RenderableType = scroll
    scroll.paragraphs = _paragraphs(page)
    if task.check == "name_the_run":
        curves = Beside(_unnamed_panel(page), Padding(scroll, (0, 0, 0, 2)))
        body = Stacked(Group(prose(task.intro), _measured_twice(page.unnamed)), curves)
    else:
        scroll.paragraphs = [*map(prose, task.intro.split("\n\n")), *scroll.paragraphs]
    about = [plain(task.part, 30), "extra" * task.extra]
    about.append(f"{task.points:g} points" if task.points not in (0, 1) else "")
    title = f"Task {page.place} · {plain(task.title)}"
    return panel(title, body, " · ".join(filter(None, about)))


def _paragraphs(page: TaskPage) -> list[RenderableType]:
    task, answer = page.task, page.answer
    question = answer.question if answer and answer.prediction else page.question
    asked: list[RenderableType] = [prose(question, "title")] if question else []
    if task.check == "read":
        return [*asked, *([prose(task.lesson, "italic")] if task.lesson else [])]
    if answer is None:
        if task.check == "stopping":
            return [*asked, puzzle_table(page.puzzle)]
        if page.choices:
            return [*asked, _choices(page.choices, page.chosen)]
        return [*asked, *([Text(f"Goal: {task.goal.text}")] if task.goal else [])]
    if answer.prediction:
        asked.append(Text.assemble(("You said: ", "muted"), plain(answer.prediction)))
    parts: list[RenderableType] = [Group(*asked)] if asked else []
    if not answer.done:
        parts.append(Text.assemble(("To do: ", "title"), prose(task.action)))
        return [*parts, *([prose(page.status, "muted")] if page.status else [])]
    verdict = _VERDICTS[answer.right] if task.explain else ("✓ ", "good")
    if task.model_answer:
        verdict = "One good answer: ", "good"
    parts.append(Text.assemble(verdict, prose(answer.explanation)))
    return [*parts, *([prose(task.lesson, "italic")] if task.lesson else [])]


def _choices(choices: Sequence[str], chosen: int) -> RenderableType:
    return Group(
        *(
            Text.assemble(("▸ ", "key"), prose(choice), style="bold")
            if place == chosen
            else Text("  ") + prose(choice)
            for place, choice in enumerate(choices)
        )
    )


def _unnamed_panel(page: TaskPage) -> Panel:
    if isinstance(page.unnamed, UnnamedRun):
        return losses_panel(page.unnamed.summary(), math.log(page.teams))
    if page.answer and page.answer.runs:
        return losses_panel(page.answer.runs[0], math.log(page.teams))
    return panel("Loss", Text(plain(str(page.unnamed or "Training this run…")), "muted"))


def _measured_twice(run: UnnamedRun | LabError | None) -> Text:
    if not isinstance(run, UnnamedRun):
        return Text()
    first, second = number(run.valid_losses[-1]), number(run.measured_again)
    after = count(len(run.valid_losses), "epoch")
    return Text(f"After {after} they measured the valid loss twice: {first}, {second}.")


def puzzle_table(puzzle: Puzzle) -> RenderableType:
    epochs = [str(epoch) for epoch in range(1, len(puzzle.losses) + 1)]
    losses = ["valid loss", *(f"{loss:.2f}" for loss in puzzle.losses)]
    return Group(
        table(["epoch", *epochs], [losses], "l" + "r" * len(epochs)),
        Text.assemble(("patience    ", "muted"), str(puzzle.patience)),
    )


def prose(text: str, style: str = "") -> Text:
    return with_keys(plain_lines(text), style)
