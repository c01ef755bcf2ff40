"""`ticketlab code`: a starter file for a student's own router, and its checks."""

import shlex
from pathlib import Path

import click

from ticketlab.core.exercises.catalogue import DEFAULT_FILE, starter
from ticketlab.core.exercises.checking import check_code
from ticketlab.core.training.student_code import StudentCode
from ticketlab.tui.cli.options import json_option
from ticketlab.tui.cli.output import emit, progress, say, show
from ticketlab.tui.exports import new_file
from ticketlab.tui.views.exercises import printed_lines, report_view
from ticketlab.tui.views.formatting import plain


@click.group()
def code() -> None:
    """Start with `code new`. To train the file: ticketlab --code FILE"""


@code.command()
@click.argument("file", type=click.Path(path_type=Path, readable=False), default=DEFAULT_FILE)
def new(file: Path) -> None:
    """Write a starter file, by default my_router.py. It never replaces one."""
    with new_file(file) as written:
        written.write(starter())
    name = plain(shlex.quote(str(file)))
    print(f"Wrote {name}. It overfits as it stands, and its six TODOs are the cures.")
    print(f"Check it:  ticketlab code check {name}")
    print(f"Watch it:  ticketlab --code {name}")


@code.command()
@click.argument("file", type=click.Path(readable=False))
@json_option
@click.pass_context
def check(context: click.Context, file: str, as_json: bool) -> None:
    """Run the nine checks on what the file does. Exits with 1 if any fails."""
    student_code = StudentCode.read(file)
    with progress("Checking"):
        report = check_code(student_code)
    if report.printed:
        say("\n".join(printed_lines(report.printed)))
    if as_json:
        for result in report.results:
            emit(check=result.check, passed=result.passed, why=result.why)
    else:
        show(report_view(report))
    context.exit(1 if report.failures else 0)
