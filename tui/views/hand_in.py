"""A hand-in in words: the page beside it, and what the student is told."""

import math
import re
from collections.abc import Iterator
from dataclasses import asdict
from datetime import datetime
from pathlib import Path

from ticketlab.core.analysis.coverage import Coverage
from ticketlab.core.guide.goal_runs import is_too_much_work
from ticketlab.core.guide.hand_in import HandIn
from ticketlab.core.guide.progress import Answer
from ticketlab.core.guide.summary import RunSummary
from ticketlab.core.guide.tasks import Guide, Task
from ticketlab.core.settings import Settings
from ticketlab.core.tickets import Dataset
from ticketlab.tui.exports import check_free, free_name, new_file
from ticketlab.tui.views.coverage import coverage_sentence
from ticketlab.tui.views.formatting import NOTHING, number, percent, plain, setting_words
from ticketlab.tui.views.hand_in_charts import runs_panel
from ticketlab.tui.views.runs import as_plain_text, markdown_text

_DEFAULTS = asdict(Settings())


def write_hand_in(
    hand_in: HandIn, guide: Guide, dataset: Dataset, file: Path | None = None
) -> tuple[Path, Path]:
    """Gives the file and its page. Without a name, they are named after the student."""
    if file is None:
        stem = re.sub(r"[^\w]+", "-", hand_in.student).strip("-")[:50] or "hand-in"
        file = Path(f"{free_name(Path(), stem, '.json', '.md')}.json")
    contents = {file: hand_in.to_json(), file.with_suffix(".md"): page(hand_in, guide, dataset)}
    for path in contents:
        check_free(path)
    for path, content in contents.items():
        with new_file(path) as written:
            written.write(content)
    return file, file.with_suffix(".md")


def summary_sentence(hand_in: HandIn, guide: Guide) -> str:
    done = [task for task in guide.tasks if hand_in.done(task)]
    return plain(
        f"{hand_in.student} has done {len(done)} of {len(guide.tasks)} tasks of "
        f"{hand_in.guide.name}, on the tickets {hand_in.tickets}: "
        f"{sum(task.points for task in done):g} of {guide.most_points:g} points."
    )


def warnings(hand_in: HandIn, guide: Guide) -> Iterator[str]:
    """What the marker will hold against it, while the student can still mend it."""
    own = guide.own_settings
    for task in guide.tasks:
        if not (task.goal and hand_in.done(task)):
            continue
        for run in hand_in.answers[task.id].runs:
            about = plain(f"The run for “{task.title}”")
            if is_too_much_work(run, own.changed(task.settings)):
                yield f"{about} is too large to be marked. Meet the goal with a smaller one."
            if guide.seed_for_each_user and run.settings["seed"] != own.seed:
                yield f"{about} has seed {run.settings['seed']}, and yours is {own.seed}."


def page(hand_in: HandIn, guide: Guide, dataset: Dataset) -> str:
    """In Markdown, which reads well as plain text too."""
    date = datetime.fromisoformat(hand_in.date)
    parts = [
        f"# {markdown_text(hand_in.student)}",
        f"Handed in on {date:%Y-%m-%d at %H:%M}, by the login {markdown_text(hand_in.login)}, "
        f"with seed {hand_in.seed}.",
        markdown_text(summary_sentence(hand_in, guide)),
        coverage_sentence(Coverage.of(dataset.valid, dataset.teams)),
    ]
    charted: list[tuple[RunSummary, ...]] = []
    for place, task in enumerate(guide.tasks, 1):
        parts.append(f"## {place}. {markdown_text(task.title)}")
        if (answer := hand_in.answers.get(task.id)) is None:
            parts.append("Skipped.")
            continue
        parts += _answer_parts(task, answer)
        if answer.runs and answer.runs not in charted:
            charted.append(answer.runs)
            parts.append(f"```text\n{as_plain_text(runs_panel(task, answer.runs), 78, 16)}\n```")
        if answer.runs:
            parts.append(_runs_table(answer.runs))
    return "\n\n".join(filter(None, parts)) + "\n"


def _answer_parts(task: Task, answer: Answer) -> list[str]:
    parts = [markdown_text(answer.question)]
    attempt = f" (attempt {answer.attempt})" if answer.attempt > 1 else ""
    if task.check == "written":
        return [*parts, f"**My answer{attempt}:** {markdown_text(answer.prediction)}"]
    if task.goal:
        parts.append(f"**Goal:** {markdown_text(task.goal.text)}")
    elif answer.prediction:
        result = {True: "right", False: "wrong", None: "not judged"}[answer.right]
        parts.append(f"**My prediction{attempt}, {result}:** {markdown_text(answer.prediction)}")
    return [*parts, f"**What happened:** {markdown_text(answer.explanation) or 'Not done yet.'}"]


def _runs_table(runs: tuple[RunSummary, ...]) -> str:
    rows = [
        "| Run | Epochs | Kept | Train loss | Valid loss | Accuracy |",
        "|---|--:|--:|--:|--:|--:|",
    ]
    for run in runs:
        changed = [setting_words(n, v) for n, v in run.settings.items() if v != _DEFAULTS.get(n)]
        name = ", ".join(filter(None, [*changed, run.remark])) or "the default settings"
        train, valid, accuracy = (
            math.nan if (figure := run.kept.get(name)) is None else figure
            for name in ("train_loss", "valid_loss", "valid_acc")
        )
        rows.append(
            f"| {markdown_text(name)} | {len(run.valid_losses)} | {run.kept.get('epoch', NOTHING)} "
            f"| {number(train)} | {number(valid)} | {percent(accuracy)} |"
        )
    return "\n".join(rows)
