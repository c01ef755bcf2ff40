"""Reading a guide from its TOML file. docs/guide.md describes the format."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ticketlab.core.errors import LabError
from ticketlab.core.guide.checks import CHECKS, NOT_SHOWN, Finding
from ticketlab.core.kinds import Value
from ticketlab.core.reading.text import open_text
from ticketlab.core.settings import Settings

BUILT_IN = Path(__file__).with_name("guide.toml")
TABS = ("Train", "Dropout", "Compare", "Tickets", "Augment", "Guide")
VIEWS = (
    *("Loss", "Gap", "Accuracy", "Confidence", "Answers", "Curves", "Verdict", "Decay"),
    *("Accuracies", "By loss", "Best and now", "Unsure", "Memorising", "Suspects", "Swap"),
)
QUESTION_FIGURES = ("first", "second")  # the two swaps, which a question may name


@dataclass(frozen=True)
class Task:
    id: str
    title: str
    check: str
    intro: str
    question: str
    action: str
    explain: Mapping[str, str]  # by outcome
    lesson: str = ""  # follows the explanation, whatever the outcome
    choices: Mapping[str, str] = field(default_factory=dict)  # by the outcome that each predicts
    tab: str = "Guide"  # where the action is
    view: str = ""  # that the student must have seen
    settings: Mapping[str, Value] = field(default_factory=dict)  # of the run that it needs
    train: bool = False  # whether the lab trains that run by itself

    def explanation(self, finding: Finding) -> str:
        return self.explain[finding.outcome].format_map(finding.figures)


def read_guide(path: Path | None = None) -> tuple[Task, ...]:
    path = path or BUILT_IN
    with open_text(path) as file:
        try:
            tables = tomllib.loads(file.read()).get("task")
        except tomllib.TOMLDecodeError as error:
            raise LabError(f"{path.name} is not valid TOML: {error}.") from None
    if not tables or not isinstance(tables, list):
        raise LabError(f"{path.name} has no [[task]].")
    tasks: dict[str, Task] = {}
    for number, table in enumerate(tables, 1):
        try:
            task = _task(table)
            if tasks.setdefault(task.id, task) is not task:
                raise LabError(f"the id {task.id!r} is taken.")
        except (LabError, TypeError, ValueError, AttributeError, IndexError) as error:
            cause = str(error).removeprefix("Task.__init__() ")
            raise LabError(f"{path.name}, task {number}: {cause}") from None
    return tuple(tasks.values())


def _task(table: dict[str, Any]) -> Task:
    task = Task(**_unwrapped(table))
    for name in "id", "title", "intro", "question", "action", "lesson":
        if not isinstance(getattr(task, name), str):
            raise LabError(f"{name} must be text.")
    for name, allowed in ("check", tuple(CHECKS)), ("tab", TABS), ("view", ("", *VIEWS)):
        if getattr(task, name) not in allowed:
            raise LabError(f"{name} must be one of: {', '.join(filter(None, allowed))}.")
    check = CHECKS[task.check]
    puzzle = task.check == "stopping"
    needed = {*check.outcomes, *([] if puzzle else [NOT_SHOWN.outcome])}
    if missing := needed - task.explain.keys():
        raise LabError(f"explain lacks {', '.join(sorted(missing))}.")
    if not puzzle and not (task.choices and all(isinstance(c, str) for c in task.choices.values())):
        raise LabError("choices must give a text for each answer.")
    Settings().changed(task.settings)
    texts: list[tuple[str, tuple[str, ...]]] = [
        (text, QUESTION_FIGURES) for text in (task.question, *task.choices.values())
    ]
    for outcome, text in task.explain.items():
        texts.append((text, () if outcome == NOT_SHOWN.outcome else check.figures))
    for text, names in texts:
        try:
            text.format_map({name: "" if name in _TEXT_FIGURES else 1.0 for name in names})
        except KeyError as error:
            known = ", ".join(names) or "none"
            raise LabError(f"there is no figure {error} here. There are: {known}.") from None
    return task


_TEXT_FIGURES = ("turns", *QUESTION_FIGURES)


def _unwrapped(value: Any) -> Any:
    """In the file, a line break is only a space, and an empty line parts paragraphs."""
    if isinstance(value, dict):
        return {key: _unwrapped(each) for key, each in value.items()}
    if isinstance(value, str):
        return "\n\n".join(" ".join(part.split()) for part in value.strip().split("\n\n"))
    return value
