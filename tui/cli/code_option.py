"""`--code FILE`: the one way in which a command is told to run a student's code."""

import click

from ticketlab.core.training.student_code import StudentCode


def _read(
    _context: click.Context, _option: click.Parameter, file: str | None
) -> StudentCode | None:
    return None if file is None else StudentCode.read(file)


code_option = click.option(
    "--code",
    metavar="FILE",
    type=click.Path(readable=False),
    callback=_read,
    help="Your own PyTorch, in place of the built-in router. See: ticketlab code new",
)
