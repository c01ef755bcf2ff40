"""A guide task on the screen, and the page of answers to hand in."""

from typing import TYPE_CHECKING

from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.text import Text

from ticketlab.core.guide.progress import Answer
from ticketlab.tui.views.formatting import plain, plain_lines
from ticketlab.tui.views.runs import markdown_text
from ticketlab.tui.views.shapes import lines, panel, table, with_keys

if TYPE_CHECKING:
    from ticketlab.core.guide.puzzle import Puzzle
    from ticketlab.tui.state.guidance import Guidance

_RESULTS = {
    True: ("✓", "You were right.", "good"),
    False: ("✗", "Not this time.", "bad"),
    None: ("–", "No answer is right or wrong here.", "muted"),
}


def task_panel(guidance: "Guidance", chosen: int) -> Panel:
    task, answer = guidance.task, guidance.answer
    parts: list[RenderableType]
    if answer is None:
        parts = [_prose(task.intro), _prose(guidance.worded(task.question), "title")]
        choices = [_prose(guidance.worded(choice)) for choice in task.choices.values()]
        marked = (
            Text.assemble(("▸ ", "key"), choice, style="bold")
            if n == chosen
            else Text("  ") + choice
            for n, choice in enumerate(choices)
        )
        parts.append(Group(*marked) if choices else _puzzle(guidance.puzzle))
    else:
        said = Text.assemble(("You said: ", "muted"), plain(answer.prediction))
        parts = [Group(_prose(answer.question, "title"), said)]
        if answer.explanation:
            mark, words, style = _RESULTS[answer.right]
            parts.append(Text.assemble((f"{mark} {words} ", style), _prose(answer.explanation)))
            parts.append(_prose(task.lesson, "italic"))
        else:
            parts.append(Text.assemble(("To do: ", "valid"), _prose(task.action)))
    marks = " ".join(_mark(guidance.progress.answers.get(each.id))[0] for each in guidance.tasks)
    title = f"Task {guidance.number + 1}/{len(guidance.tasks)} · {plain(task.title)}"
    return panel(title, Group(*(piece for part in parts for piece in ("", part))), marks, padding=2)


def contents_panel(guidance: "Guidance") -> Panel:
    rows = [
        Text.assemble(
            _mark(guidance.progress.answers.get(task.id)),
            (f" {n + 1:2} {plain(task.title)}", "chosen" if n == guidance.number else ""),
        )
        for n, task in enumerate(guidance.tasks)
    ]
    return panel("Tasks", lines("", *rows))


def answers_page(guidance: "Guidance") -> str:
    answers = guidance.progress.answers
    done = [a for task in guidance.tasks if (a := answers.get(task.id)) and a.explanation]
    page = [
        "# ticketlab guide",
        f"Tickets: {markdown_text(guidance.dataset.source.name)}. Done: {len(done)} of "
        f"{len(guidance.tasks)} tasks, with {sum(bool(a.right) for a in done)} predicted right.",
    ]
    for number, task in enumerate(guidance.tasks, 1):
        page.append(f"## {number}. {markdown_text(task.title)}")
        if (answer := answers.get(task.id)) is None:
            page.append("Skipped.")
            continue
        attempt = f" (attempt {answer.attempt})" if answer.attempt > 1 else ""
        result = {True: "right", False: "wrong", None: "not judged"}[answer.right]
        page += [
            markdown_text(answer.question),
            f"**My prediction{attempt}, {result}:** {markdown_text(answer.prediction)}",
            f"**What happened:** {markdown_text(answer.explanation) or 'Not done yet.'}",
        ]
    return "\n\n".join(page) + "\n"


def _prose(text: str, style: str = "") -> Text:
    return with_keys(plain_lines(text), style)


def _mark(answer: Answer | None) -> tuple[str, str]:
    if answer is None or not answer.explanation:
        return "·", "muted"
    return _RESULTS[answer.right][::2]


def _puzzle(puzzle: "Puzzle") -> RenderableType:
    epochs = [str(epoch) for epoch in range(1, len(puzzle.losses) + 1)]
    losses = ["valid loss", *(f"{loss:.2f}" for loss in puzzle.losses)]
    return Group(
        table(["epoch", *epochs], [losses], "l" + "r" * len(epochs)),
        Text.assemble(("patience    ", "muted"), str(puzzle.patience)),
    )
