"""`ticketlab suspects`: training tickets whose label is probably wrong."""

import click

from ticketlab.core.suspects import find_suspects
from ticketlab.core.tickets import Source
from ticketlab.tui.cli.options import json_option, source_options
from ticketlab.tui.cli.output import emit, progress, read_tickets, say, show, terminal_width
from ticketlab.tui.views.suspects import suspects_table


@click.command()
@source_options
@click.option("--top", metavar="N", type=click.IntRange(1), default=20, show_default=True)
@json_option
def suspects(source: Source | None, top: int, as_json: bool) -> None:
    dataset = read_tickets(source)
    with progress("Judging each ticket"):
        found = find_suspects(dataset)[:top]
    if as_json:
        for suspect in found:
            id, text, label = suspect.ticket
            emit(id=id, text=text, label=label, suggested=suspect.suggested, score=suspect.score)
        return
    show(suspects_table(found, terminal_width() or 200))
    say(f"To train without them: ticketlab train --without-suspects {len(found)}")
