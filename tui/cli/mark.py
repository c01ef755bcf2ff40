"""`ticketlab mark`: a row of points for each hand-in in a folder."""

from collections.abc import Sequence
from pathlib import Path

import click
from rich.text import Text

from ticketlab.core.comparison import Comparison
from ticketlab.core.guide.file import read_guide
from ticketlab.core.guide.marking import Mark, Marking
from ticketlab.core.guide.tasks import Guide
from ticketlab.core.tickets import Source
from ticketlab.tui.cli.classroom import guide_option
from ticketlab.tui.cli.executors import Executor, executor_options
from ticketlab.tui.cli.options import current_store, json_option, saved_option, source_options
from ticketlab.tui.cli.output import emit, read_tickets, say, show, terminal_width
from ticketlab.tui.exports import check_table_name, write_table
from ticketlab.tui.views.formatting import count, plain
from ticketlab.tui.views.shapes import table


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@guide_option
@click.option("--out", metavar="F", type=click.Path(path_type=Path), help="A .csv or .xlsx file.")
@source_options
@executor_options
@saved_option
@json_option
def mark(
    folder: Path,
    guide: Path | None,
    out: Path | None,
    source: Source | None,
    executor: Executor,
    as_json: bool,
) -> None:
    """The runs behind goal tasks are trained again. A student's code is never run."""
    chosen = read_guide(guide)
    if out:
        check_table_name(out)
    dataset = read_tickets(source or chosen.source)
    marking, comparison = Marking(folder, chosen, dataset), Comparison(dataset, current_store())
    for _ in executor.train(comparison, marking.runs):
        pass
    marks = marking.finish(comparison)
    if out:
        rows = [_columns(each, chosen) for each in marks]
        write_table(out, [name for name, _ in rows[0]], ([cell for _, cell in r] for r in rows))
        say(f"Wrote {count(len(marks), 'row')} to {out}.")
    if as_json:
        for each in marks:
            _emit(each, chosen)
    else:
        _show(marks, chosen)


def _columns(mark: Mark, guide: Guide) -> list[tuple[str, object]]:
    """A name and a cell for each. Every mark has the same names."""
    columns: list[tuple[str, object]] = [
        ("student", plain(mark.student)),
        ("points", mark.points),
        ("most", guide.most_points),
        ("verified", str(mark.verified).lower()),
        *mark.tasks.items(),
    ]
    for task in guide.tasks:
        if task.check == "written":
            columns.append((f"{task.id} answer", plain(mark.written.get(task.id, ""))))
        elif task.check == "code":
            passed = "passed" if mark.reported.get(task.id) else "not passed"
            columns.append((f"{task.id} checks", f"{passed}, as reported"))
    return [*columns, ("notes", plain("; ".join(mark.notes))), ("file", plain(mark.file))]


def _emit(mark: Mark, guide: Guide) -> None:
    emit(
        student=mark.student,
        points=mark.points,
        most=guide.most_points,
        verified=mark.verified,
        tasks=mark.tasks,
        written=mark.written,
        code_as_reported=mark.reported,
        notes=mark.notes,
        file=mark.file,
    )


def _show(marks: Sequence[Mark], guide: Guide) -> None:
    rows: list[list[str | Text]] = [
        [
            plain(each.student, 30),
            f"{each.points:g}",
            f"{guide.most_points:g}",
            "yes" if each.verified else Text("no", "bad"),
            ", ".join(plain(t.id) for t in guide.tasks if t.points and not each.tasks[t.id]),
        ]
        for each in marks
    ]
    header = ["student", "points", "most", "verified", "no points for"]
    show(table(header, rows, "lrrl*", terminal_width()))
    notes = [plain(f"{each.file}: {note}") for each in marks for note in each.notes]
    if any(task.check == "code" for task in guide.tasks):
        notes.append("Code checks are as the students reported them.")
    if notes:
        print("", *notes, sep="\n")
