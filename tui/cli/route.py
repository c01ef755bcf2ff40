"""`ticketlab route`: a stored router at work."""

import io
import json
import math
import sys
from collections.abc import Iterable
from functools import cache
from itertools import chain
from pathlib import Path

import click

from ticketlab.core.errors import LabError
from ticketlab.core.inputs.batching import in_batches
from ticketlab.core.reading.columns import Entry
from ticketlab.core.reading.unlabelled import arriving_lines, read_unlabelled
from ticketlab.core.routing import Routed, TrainedRouter
from ticketlab.tui.cli.options import (
    current_store,
    json_option,
    saved_option,
)
from ticketlab.tui.cli.output import say
from ticketlab.tui.exports import write_csv
from ticketlab.tui.views.formatting import count, number, plain


@click.command()
@click.argument("run")
@click.argument("texts", nargs=-1, metavar="[TEXT]...")
@click.option("--file", metavar="F", type=click.Path(readable=False), help="A table, or lines.")
@click.option("--text-column", metavar="NAME", multiple=True, help="Repeat it to join columns.")
@click.option("--unsure-below", metavar="P", default=0.0, help="Mark these for a person.")
@click.option("--out", metavar="F", type=click.Path(path_type=Path), help="Write a CSV file.")
@saved_option
@json_option
def route(
    run: str,
    texts: tuple[str, ...],
    file: str | None,
    text_column: tuple[str, ...],
    unsure_below: float,
    out: Path | None,
    as_json: bool,
) -> None:
    """RUN is an id, a folder, or last.
    Without TEXT or --file, reads one ticket a line from stdin."""
    if not 0 <= unsure_below <= 1:
        raise LabError(f"--unsure-below must be a probability from 0 to 1, not {unsure_below}.")
    if texts and file:
        raise LabError("Give either texts or --file, not both.")
    if out and as_json:
        raise LabError("--out writes CSV. For JSON in a file, use: --json > FILE")
    stored = current_store().find(run)
    batches = _batches(texts, file, text_column, stored.origin.source.text_columns)
    router = TrainedRouter.stored_in(stored)
    answered = (
        zip(batch, router.route([entry.text for entry in batch], unsure_below), strict=True)
        for batch in batches
    )
    if out:
        rows = (
            (entry.id, entry.text, answer.team, answer.probability, str(answer.unsure).lower())
            for entry, answer in chain.from_iterable(answered)
        )
        written = write_csv(out, ["id", "text", "team", "probability", "unsure"], rows)
        say(f"Wrote {count(written, 'ticket')} to {out}.")
        return
    width = min(30, max(len(plain(team)) for team in router.teams))
    for batch in answered:
        printed = (
            _json_line(answer) if as_json else _line(entry.text, answer, width)
            for entry, answer in batch
        )
        print("".join(f"{line}\n" for line in printed), end="", flush=True)


def _json_line(answer: Routed) -> str:
    before, after = _json_around_probability(answer.team, answer.unsure)
    return f"{before}{answer.probability if math.isfinite(answer.probability) else 'null'}{after}"


@cache  # encoding every line afresh is a tenth of the time of a large file
def _json_around_probability(team: str, unsure: bool) -> tuple[str, str]:
    line = json.dumps({"team": team, "probability": None, "unsure": unsure})
    before, _, after = line.rpartition("null")
    return before, after


def _line(text: str, answer: Routed, team_width: int) -> str:
    said = f"{plain(answer.team)} {number(answer.probability, 3)}"
    return f"{said:{team_width + 6}}  {'unsure' * answer.unsure:6}  {plain(text, 56)}"


def _batches(
    texts: tuple[str, ...],
    file: str | None,
    text_columns: tuple[str, ...],
    trained_on: tuple[str, ...],
) -> Iterable[list[Entry]]:
    if texts and texts != ("-",):
        return [[Entry(str(n), text, "") for n, text in enumerate(texts, 1)]]
    if file and Path(file).is_fifo():
        return arriving_lines(Path(file).open("rb"))
    if file and file != "-":
        entries = read_unlabelled(Path(file), text_columns, trained_on)
        return in_batches(entries, lambda entry: len(entry.text))
    if sys.stdin.isatty():
        say("Type one ticket a line. Ctrl+D ends.")
    assert isinstance(sys.stdin.buffer, io.BufferedIOBase)
    return arriving_lines(sys.stdin.buffer)
