"""An instructor's guide file, and what its [class] table sets for every command."""

import os
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ticketlab.core.settings import Settings
from ticketlab.core.tickets import Source

if TYPE_CHECKING:
    from ticketlab.core.guide.tasks import Guide

GUIDE_VARIABLE = "TICKETLAB_GUIDE"


def _choose(context: click.Context, _option: click.Parameter, path: Path | None) -> Path | None:
    context.meta["guide file"] = path
    return path


guide_option = click.option(
    "--guide",
    metavar="FILE",
    type=click.Path(path_type=Path, readable=False),
    envvar=GUIDE_VARIABLE,
    callback=_choose,
    help=f"An instructor's guide.  [default: ${GUIDE_VARIABLE}, or the built-in one]",
)


def class_guide() -> "Guide | None":
    """The one that --guide or the variable names. A mistake in it is raised here."""
    path = click.get_current_context().meta.get("guide file") or os.environ.get(GUIDE_VARIABLE)
    return checked_guide(Path(path)) if path else None


@cache
def checked_guide(path: Path) -> "Guide":
    from ticketlab.core.guide.file import read_guide  # noqa: PLC0415 - most start without it

    return read_guide(path)


def class_source() -> Source:
    guide = class_guide()
    return (guide and guide.source) or Source()


def class_settings() -> Settings:
    """What a command's own flags change."""
    guide = class_guide()
    return guide.own_settings if guide else Settings()
