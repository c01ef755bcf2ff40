"""`ticketlab resume`: the lab, on a saved run."""

from dataclasses import replace
from pathlib import Path

import click

from ticketlab.core.guide.used import remembered_guide
from ticketlab.core.storage.store import LAST
from ticketlab.core.tickets import Source
from ticketlab.core.training.student_code import StudentCode
from ticketlab.tui.cli.code_option import code_option
from ticketlab.tui.cli.lab import screen_options
from ticketlab.tui.cli.opening import open_lab
from ticketlab.tui.cli.options import (
    current_store,
    saved_option,
    source_options,
    threads_option,
)
from ticketlab.tui.cli.output import say
from ticketlab.tui.state.lab import Request


@click.command()
@click.argument("run", default=LAST)
@source_options
@code_option
@threads_option
@saved_option
@screen_options
def resume(
    run: str,
    source: Source | None,
    code: StudentCode | None,
    threads: int,
    ascii: bool | None,
    guide: Path | None,
) -> None:
    """RUN is an id, a folder, or last (the default). Give --data only if its tickets have moved.
    The guide is the one that the run was trained with."""
    store = current_store()
    stored = store.find(run)
    if code:
        stored.check_code(code)
    if not guide and (guide := remembered_guide(store, stored.id)) and not guide.is_file():
        say(f"The guide {guide} is gone, so this is the built-in one. --guide names another.")
        guide = None
    open_lab(replace(Request.to_resume(stored, source), code=code), threads, ascii, guide)
