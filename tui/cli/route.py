"""`ticketlab route`: a stored router at work."""

import io
import json
import math
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cache
from itertools import chain, starmap
from pathlib import Path

import click

from ticketlab.core.errors import LabError
from ticketlab.core.exercises.model import stored_router
from ticketlab.core.inputs.batching import in_batches
from ticketlab.core.reading.table import Entry
from ticketlab.core.reading.unlabelled import arriving_lines, open_unlabelled
from ticketlab.core.routing import Routed
from ticketlab.core.tickets import Source
from ticketlab.core.training.student_code import StudentCode
from ticketlab.tui.cli.code_option import code_option
from ticketlab.tui.cli.options import current_store, json_option, reading_options, saved_option
from ticketlab.tui.cli.output import say, write_out
from ticketlab.tui.exports import check_table_name, with_own_columns
from ticketlab.tui.views.data_summary import routed_columns_sentence
from ticketlab.tui.views.formatting import count, number, plain
from ticketlab.tui.views.names import short_names

_ANSWER_COLUMNS = ("id", "text", "team", "probability", "unsure")
_WIDEST_TEAM = 50

Answered = Iterable[Iterable[tuple[Entry, Routed]]]  # a batch at a time


@click.command()
@click.argument("run")
@click.argument("texts", nargs=-1, metavar="[TEXT]...")
@click.option("--file", metavar="F", type=click.Path(readable=False), help="A table, or lines.")
@reading_options
@click.option(
    "--unsure-below",
    metavar="P",
    type=float,
    help="Mark these for a person.  [default: the run's threshold]",
)
@click.option("--out", metavar="F", type=click.Path(path_type=Path), help="Write .csv or .xlsx.")
@code_option
@saved_option
@json_option
def route(
    run: str,
    texts: tuple[str, ...],
    file: str | None,
    how: Source,
    unsure_below: float | None,
    out: Path | None,
    code: StudentCode | None,
    as_json: bool,
) -> None:
    """RUN is an id, a folder, or last.
    Without TEXT or --file, reads one ticket a line from stdin."""
    if unsure_below is not None and not 0 <= unsure_below <= 1:
        raise LabError(f"--unsure-below must be a probability from 0 to 1, not {unsure_below}.")
    if texts and file:
        raise LabError("Give either texts or --file, not both.")
    if out and as_json:
        raise LabError("--out writes a table. For JSON in a file, use: --json > FILE")
    if out:
        check_table_name(out)
    stored = current_store().find(run)
    source = replace(how, place=file or "-").like(stored.origin.source)
    with ExitStack() as files:
        batches, own_columns = _input(texts, source, files, with_rows=out is not None)
        router = stored_router(stored, code)
        if unsure_below is None and router.threshold:
            say(
                f"Unsure below {router.threshold:.4g}, the threshold stored with run {stored.id} "
                "(--unsure-below overrides it)."
            )
        answered = (
            zip(batch, router.route([entry.text for entry in batch], unsure_below), strict=True)
            for batch in batches
        )
        if out:
            _write(answered, out, own_columns)
        else:
            _print(answered, router.teams, as_json)


def _input(
    texts: tuple[str, ...], source: Source, files: ExitStack, with_rows: bool
) -> tuple[Iterable[list[Entry]], tuple[str, ...]]:
    """The tickets in batches, and their table's columns."""
    if texts and texts != ("-",):
        return [[Entry(str(n), text) for n, text in enumerate(texts, 1)]], ()
    if source.place == "-":
        if sys.stdin.isatty():
            say("Type one ticket a line. Ctrl+D ends.")
        assert isinstance(sys.stdin.buffer, io.BufferedIOBase)
        return arriving_lines(sys.stdin.buffer, source), ()
    if (path := Path(source.place)).is_fifo():
        return arriving_lines(files.enter_context(path.open("rb")), source), ()
    file = files.enter_context(open_unlabelled(source, with_rows))
    say(routed_columns_sentence(file))
    return in_batches(_telling_flaws(file.entries), _length), file.columns


def _length(entry: Entry) -> int:
    if entry.row is None:
        return len(entry.text)
    return sum(map(len, entry.row.cells)) + 60 * len(entry.row.cells)  # a string's own bytes


def _telling_flaws(entries: Iterator[Entry]) -> Iterator[Entry]:
    for entry in entries:
        if entry.flaw:
            say(f"Ticket {entry.id} is a row with {entry.flaw}, so it counts as empty.")
            entry = entry._replace(text="")
        yield entry


def _write(answered: Answered, out: Path, own_columns: Sequence[str]) -> None:
    def row(entry: Entry, answer: Routed) -> list[object]:
        unsure, own = str(answer.unsure).lower(), entry.row.cells if entry.row else ()
        return [entry.id, entry.text, answer.team, answer.probability, unsure, *own]

    rows = starmap(row, chain.from_iterable(answered))
    written = write_out(out, with_own_columns(_ANSWER_COLUMNS, own_columns), rows)
    say(f"Wrote {count(written, 'ticket')} to {out}.")


def _print(answered: Answered, teams: Sequence[str], as_json: bool) -> None:
    names = short_names(teams, _WIDEST_TEAM)
    width = min(30, max(map(len, names.values())))
    for batch in answered:
        printed = (
            _json_line(entry, answer)
            if as_json
            else _line(entry, answer, names[answer.team], width)
            for entry, answer in batch
        )
        print("".join(f"{line}\n" for line in printed), end="", flush=True)


def _json_line(entry: Entry, answer: Routed) -> str:
    id = json.encoder.encode_basestring_ascii(entry.id)
    before, after = _json_around_probability(answer.team, answer.unsure)
    probability = answer.probability if math.isfinite(answer.probability) else "null"
    return f'{{"id": {id}, {before}{probability}{after}'


@cache  # encoding every line afresh is a tenth of the time of a large file
def _json_around_probability(team: str, unsure: bool) -> tuple[str, str]:
    line = json.dumps({"team": team, "probability": None, "unsure": unsure})
    before, _, after = line.removeprefix("{").rpartition("null")
    return before, after


def _line(entry: Entry, answer: Routed, team: str, team_width: int) -> str:
    said = f"{team} {number(answer.probability, 3)}"
    return f"{said:{team_width + 6}}  {'unsure' * answer.unsure:6}  {plain(entry.text, 56)}"
