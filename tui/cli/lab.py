"""`ticketlab` itself: it opens the lab, or hands over to a subcommand."""

from pathlib import Path

import click
from click.core import ParameterSource

from ticketlab.core.kinds import Value
from ticketlab.core.tickets import Source
from ticketlab.core.training.student_code import StudentCode
from ticketlab.tui.cli.classroom import class_settings, class_source, guide_option
from ticketlab.tui.cli.code_option import code_option
from ticketlab.tui.cli.options import (
    Command,
    saved_option,
    settings_options,
    source_options,
    threads_option,
)
from ticketlab.tui.cli.subcommands import Subcommands


def screen_options(command: Command) -> Command:
    ascii_option = click.option(
        "--ascii/--no-ascii",
        default=None,
        help="Draw without braille or box glyphs.  [default: if the terminal lacks them]",
    )
    return ascii_option(guide_option(command))


@click.group(
    cls=Subcommands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@source_options
@settings_options
@code_option
@threads_option
@saved_option
@screen_options
@click.version_option(package_name="ticketlab", message="%(prog)s %(version)s")
def lab(
    source: Source | None,
    changes: dict[str, Value],
    code: StudentCode | None,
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
    from ticketlab.tui.cli.opening import open_lab  # noqa: PLC0415 - loads Textual
    from ticketlab.tui.state.lab import Request  # noqa: PLC0415

    request = Request(source or class_source(), class_settings().changed(changes), code=code)
    open_lab(request, threads, ascii, guide)
