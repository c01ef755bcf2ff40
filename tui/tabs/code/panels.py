"""The Code tab's panels: the exercises, the task with its hints, and the printed output."""

from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.text import Text

from ticketlab.core.exercises.catalogue import DEFAULT_FILE, EXERCISES
from ticketlab.tui.state.code import Workbench
from ticketlab.tui.tabs.code.listing import highlighted
from ticketlab.tui.views.exercises import printed_lines, state_word
from ticketlab.tui.views.formatting import plain
from ticketlab.tui.views.shapes import Fitted, lines, panel, table, with_keys


def exercises_panel(bench: Workbench) -> RenderableType:
    report = bench.report
    rows: list[list[str | Text]] = [
        [f"{number} {each.title}", state_word(report.of(each)) if report else " "]
        for number, each in enumerate(EXERCISES, 1)
    ]
    chosen = EXERCISES.index(bench.exercise)

    def draw(width: int, height: int) -> Text:
        first = max(0, chosen - height + 1)
        return table([], rows[first:], "*r", width, chosen - first, gap=1)

    return panel("Exercises", Fitted(draw))


def task_panel(bench: Workbench) -> Panel:
    """The task and the hints so far or, where they do not all fit, the latest of them."""
    exercise, seen = bench.exercise, len(bench.hints)
    paragraphs = [Text(exercise.task)]
    for number, hint in enumerate(bench.hints, 1):
        name = "Solution" if number == len(exercise.hints) else f"Hint {number}"
        paragraphs.append(Text.assemble((f"{name}. ", "title"), hint.partition("\n\n")[0]))

    def draw(width: int, height: int) -> Group:
        rows = [-(-each.cell_len // max(1, width - 5)) for each in paragraphs]
        fitting = (n for n in range(len(rows)) if sum(rows[n:]) <= height)
        return Group(*paragraphs[next(fitting, -1) :])

    left = len(exercise.hints) - seen
    offer = "`h` the solution" if left == 1 else f"`h` hint {seen + 1} of {len(exercise.hints) - 1}"
    return panel(exercise.title, Fitted(draw), with_keys(offer if left else "`h` hide the hints"))


def solution_lines(bench: Workbench) -> list[Text]:
    """None, until the student has asked for the last hint."""
    code = bench.hints[-1].partition("\n\n")[2] if bench.hints else ""
    return highlighted(code) if code else []


def printed_panel(bench: Workbench, height: int, scrolled: int) -> tuple[Panel, int]:
    """The end of the output, or that many lines before it. Gives how far it really scrolled."""
    rows: list[str | Text] = []
    checks = bench.report.printed if bench.report else ""
    for heading, text in ("In the checks:", checks), ("In the run:", bench.printed):
        if text:
            rows += [Text(heading, "muted"), *printed_lines(text)]
    if bench.run_error:
        rows.append(Text(plain(str(bench.run_error)), "bad"))
    scrolled = max(min(scrolled, 0), min(0, height - len(rows)))
    shown = rows[: len(rows) + scrolled][-height:] or [Text("Nothing so far.", "muted")]
    return panel("What your code printed", lines(*shown), with_keys("`v` your file")), scrolled


def offer_panel(file_exists: bool) -> Panel:
    offer = f"`enter` writes {DEFAULT_FILE} here: a short router that runs, and overfits."
    if file_exists:
        offer = f"There is a {DEFAULT_FILE} in this folder. `enter` runs its checks."
    about = (
        "Write the cures yourself, in plain PyTorch. The lab checks your file each time that you "
        "save it, and can train it in place of the built-in router."
    )
    return panel("Your own code", with_keys(f"{about}\n\n{offer}\n`f` takes another file."))
