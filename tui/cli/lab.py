"""`ticketlab` and `ticketlab resume`: the two ways into the lab."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from ticketlab.core.reading.places import locate, split_files
from ticketlab.core.settings import Settings, Value
from ticketlab.core.storage.store import LAST
from ticketlab.core.tickets import Source
from ticketlab.tui.cli.options import (
    Command,
    current_store,
    saved_option,
    settings_options,
    source_options,
    threads_option,
)

if TYPE_CHECKING:
    from ticketlab.tui.lab import Request


def screen_options(command: Command) -> Command:
    ascii_option = click.option(
        "--ascii/--no-ascii",
        default=None,
        help="Draw without braille or box glyphs.  [default: if the terminal lacks them]",
    )
    guide_option = click.option(
        "--guide", metavar="FILE", type=click.Path(path_type=Path), help="Your own guide tasks."
    )
    return ascii_option(guide_option(command))


@click.group(invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@source_options
@settings_options
@threads_option
@saved_option
@screen_options
@click.version_option(package_name="ticketlab", message="%(prog)s %(version)s")
def lab(
    source: Source | None,
    changes: dict[str, Value],
    threads: int,
    ascii: bool | None,
    guide: Path | None,
) -> None:
    """Watch a ticket router overfit, and learn to stop it. Without a command, opens the lab."""
    context = click.get_current_context()
    if command := context.invoked_subcommand:
        if any(
            context.get_parameter_source(p) is ParameterSource.COMMANDLINE for p in context.params
        ):
            raise click.UsageError(f"Put the options after the command: ticketlab {command} …")
        return
    from ticketlab.tui.lab import Request

    _open(Request(source or Source(), Settings().changed(changes)), threads, ascii, guide)


@click.command()
@click.argument("run", default=LAST)
@source_options
@threads_option
@saved_option
@screen_options
def resume(
    run: str, source: Source | None, threads: int, ascii: bool | None, guide: Path | None
) -> None:
    """Open the lab on a saved run.

    RUN is an id, a folder, or last (the default). Give --data only if its tickets have moved.
    """
    from ticketlab.tui.lab import Request

    stored = current_store().find(run)
    _open(Request.to_resume(stored, source), threads, ascii, guide)


def _open(request: "Request", threads: int, ascii: bool | None, guide: Path | None) -> None:
    split_files(locate(request.source.place))  # a wrong path is refused before the screen clears
    if guide:
        from ticketlab.core.guide.tasks import read_guide

        read_guide(guide)
    os.environ.setdefault("TEXTUAL_FPS", "240")  # a change waits for the next tick; idle has none
    from ticketlab.tui.app import LabApp
    from ticketlab.tui.lab import Options
    from ticketlab.tui.launch import check_terminal, lacks_glyphs, launch

    check_terminal()
    ascii = lacks_glyphs() if ascii is None else ascii
    launch(LabApp(request, Options(current_store(), threads, ascii, guide)))
