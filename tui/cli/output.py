"""Results to stdout, and progress to stderr."""

import json
import math
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ticketlab.core.tickets import Dataset, Source
from ticketlab.tui.cli.classroom import class_source
from ticketlab.tui.exports import Rows, write_table
from ticketlab.tui.views.formatting import count, plain, plain_lines

if TYPE_CHECKING:
    from rich.console import RenderableType

Update = Callable[..., None]  # (words, share done or None)


def say(message: object) -> None:
    print(plain_lines(message), file=sys.stderr, flush=True)


def show(view: "RenderableType", height: int | None = None) -> None:
    from ticketlab.tui.views.theme import make_console  # noqa: PLC0415 - --json needs no Rich

    # Our tables are never wrapped, and in a pipe they are not cut short either.
    width = terminal_width() or (1000 if getattr(view, "no_wrap", False) else 100)
    make_console(width=width).print(view, height=height)


def terminal_width() -> int | None:
    """None in a pipe, where nothing need be cut short."""
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else None


def emit(**fields: Any) -> None:
    print(json.dumps(_finite(fields)), flush=True)


def _finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _finite(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(each) for each in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


@contextmanager
def progress(words: str) -> Iterator[Update]:
    """A bar on stderr that goes when the work ends. Nothing, if stderr is no terminal."""
    if not sys.stderr.isatty():
        yield lambda *_: None
        return
    from rich import progress as bars  # noqa: PLC0415 - a pipe needs no Rich

    from ticketlab.tui.views.theme import make_console  # noqa: PLC0415 - as above

    with bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TimeElapsedColumn(),
        console=make_console(stderr=True),
        transient=True,
        refresh_per_second=4,
        redirect_stdout=sys.stdout.isatty(),
    ) as bar:
        task = bar.add_task(words, total=1)
        yield lambda words, share=None: bar.update(task, description=plain(words), completed=share)


def read_tickets(source: Source | None) -> Dataset:
    from ticketlab.core.reading.load import load_dataset  # noqa: PLC0415 - --help needs none

    with progress("Reading the tickets") as update:
        return load_dataset(source or class_source(), update)


def write_out(path: Path, header: Sequence[str], rows: Rows) -> int:
    """What --out asks for. Gives the number of rows."""
    written = write_table(path, header, rows)
    if written.shortened:
        say(f"{count(written.shortened, 'cell')} had to be cut to fit a workbook. CSV keeps all.")
    return written.rows
