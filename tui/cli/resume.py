"""`ticketlab resume`: the lab, on a saved run."""

from pathlib import Path

import click

from ticketlab.core.storage.store import LAST
from ticketlab.core.tickets import Source
from ticketlab.tui.cli.lab import screen_options
from ticketlab.tui.cli.opening import open_lab
from ticketlab.tui.cli.options import (
    current_store,
    saved_option,
    source_options,
    threads_option,
)
from ticketlab.tui.state.lab import Request


@click.command()
@click.argument("run", default=LAST)
@source_options
@threads_option
@saved_option
@screen_options
def resume(
    run: str, source: Source | None, threads: int, ascii: bool | None, guide: Path | None
) -> None:
    """RUN is an id, a folder, or last (the default). Give --data only if its tickets have moved."""
    stored = current_store().find(run)
    open_lab(Request.to_resume(stored, source), threads, ascii, guide)
