"""The whole guide at a glance: its tasks, and what the student has found so far."""

import re
from collections.abc import Mapping, Sequence

from rich.console import Group
from rich.panel import Panel
from rich.text import Text

from ticketlab.core.guide.progress import Answer
from ticketlab.core.guide.tasks import Task
from ticketlab.tui.tabs.guide.task import prose
from ticketlab.tui.views.formatting import plain
from ticketlab.tui.views.glossary import GLOSSARY
from ticketlab.tui.views.shapes import Fitted, lines, panel
from ticketlab.tui.views.theme import make_console

Answers = Mapping[str, Answer]

_STEPS = [
    ("Predict", "Choose with `↑↓` and `enter`. A wrong prediction costs nothing."),
    ("Try it", "The lab sets the run up. A line on the other tabs says what to press."),
    ("Read", "Press `6` to come back. The explanation uses your own run's figures."),
    ("Hand in", "At the end, `e` writes your answers and charts to a file."),
]
_MARKS = "✓ done  ✗ predicted wrong  + extra"


def contents_panel(tasks: Sequence[Task], answers: Answers, current: int) -> Panel:
    rows, chosen = [], 0
    for place, task in enumerate(tasks):
        if task.part and (not place or task.part != tasks[place - 1].part):
            rows.append(Text(plain(task.part), "title"))
        style = "chosen" if place == current else "muted" if task.extra else ""
        name = f"{place + 1:2} {plain(task.title)}{' +' * task.extra}"
        chosen = len(rows) if place == current else chosen
        rows.append(Text.assemble(_mark(answers.get(task.id)), " ", (name, style)))

    def draw(_width: int, height: int) -> Text:
        top = max(0, min(chosen - height // 2, len(rows) - height))
        return lines(*rows[top : top + height])

    return panel("Tasks", Fitted(draw), _MARKS)


def _mark(answer: Answer | None) -> tuple[str, str]:
    if answer is None or not answer.done:
        return "·", "muted"
    return ("✗", "bad") if answer.right is False else ("✓", "good")


def words_panel(task: Task) -> Panel:
    text = f"{task.intro} {task.question} {' '.join(task.choices.values())}".lower()
    places = {term: re.search(rf"\b{re.escape(term.lower())}", text) for term in GLOSSARY}
    used = sorted((found.start(), term) for term, found in places.items() if found)
    return _notes_panel("Words in this task", [(term, GLOSSARY[term]) for _, term in used])


def so_far_panel(tasks: Sequence[Task], answers: Answers) -> Panel:
    """The lessons of the finished tasks, the latest first. Before any, how the guide works."""
    done = [task for task in tasks if task.id in answers and answers[task.id].done]
    done.sort(key=lambda task: answers[task.id].at, reverse=True)
    lessons = [(t.title, t.lesson) for t in done if t.lesson and t.check != "name_the_run"]
    if lessons:
        return _notes_panel("What you have found so far", lessons)
    return _notes_panel("How a task goes", _STEPS)


def _notes_panel(title: str, notes: Sequence[tuple[str, str]]) -> Panel:
    """As many of the notes as fit whole."""

    def draw(width: int, height: int) -> Group:
        console, fitting = make_console(width=width), []
        for name, words in notes:
            note = Text.assemble("\n", (f"{plain(name)}: ", "title"), prose(words))
            height -= len(note.wrap(console, width))
            if height < 0:
                break
            fitting.append(note)
        return Group(*fitting)

    return panel(title, Fitted(draw))


def progress_sentence(tasks: Sequence[Task], answers: Answers) -> str:
    core = [task for task in tasks if not task.extra]
    done = sum(task.id in answers and answers[task.id].done for task in core)
    return f"Core path: {done} of {len(core)} done."


def second_look_sentence(tasks: Sequence[Task], answers: Answers) -> str:
    wrong = [
        str(n) for n, t in enumerate(tasks, 1) if t.id in answers and answers[t.id].right is False
    ]
    return f"Worth a second look: task{'s' * (len(wrong) > 1)} {', '.join(wrong)}." if wrong else ""
