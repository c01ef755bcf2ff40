"""The guide's task in a line or two, for the other tabs."""

from rich.text import Text

from ticketlab.core.guide.progress import Answer
from ticketlab.core.guide.tasks import Task
from ticketlab.tui.state.guided_lab import GuidedLab
from ticketlab.tui.views.formatting import plain
from ticketlab.tui.views.shapes import with_keys


def reminder(
    lab: GuidedLab, heading: str, task: Task, answer: Answer | None, just_done: bool
) -> Text:
    if just_done:  # a sweep needs no key, so this is the first that the student sees of it
        said = (
            f"{task.action} Then press `6`." if task.values else "Press `6` to read what happened."
        )
        said = f"Done. {said}"
    elif answer is None or answer.done:
        said = f"{task.title}. Press `6` to go on."
    elif not task.allows(lab.variant):
        said = "It needs other settings. Press `6` and `enter` to set them."
    else:
        said = f"{task.action} {status(lab, task, answer)}"
    return Text.assemble((heading, "bold"), with_keys(plain(said)))


def status(lab: GuidedLab, task: Task, answer: Answer | None) -> str:
    if task.goal:
        closest = answer.runs[0] if answer and answer.runs else None
        so_far = f" Closest so far: {task.goal.describe(closest)}." if closest else ""
        return f"Goal: {task.goal.text}.{so_far}"
    if task.check == "code":
        passed = lab.workbench.report.passed if lab.workbench.report else frozenset()
        return f"To pass: {', '.join(name for name in task.checks if name not in passed)}."
    table, playback = lab.comparison_table, lab.playback
    if table.working or table.preparing or lab.doing or playback.wanted > len(playback.history) + 1:
        return "Waiting for training; your keys count."
    return ""
