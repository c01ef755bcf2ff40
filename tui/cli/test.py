"""`ticketlab test`: a stored router's score on the test set."""

from dataclasses import asdict

import click

from ticketlab.core.analysis.scoring import score_on_test_set
from ticketlab.core.routing import TrainedRouter
from ticketlab.core.tickets import Source
from ticketlab.tui.cli.options import (
    current_store,
    json_option,
    saved_option,
    source_options,
)
from ticketlab.tui.cli.output import emit, progress, read_tickets, say, show
from ticketlab.tui.views.formatting import count, plain
from ticketlab.tui.views.score import look_sentence, score_view


@click.command()
@click.argument("run")
@source_options
@saved_option
@json_option
def test(run: str, source: Source | None, as_json: bool) -> None:
    """RUN is an id, a folder, or last. Give --data only if its tickets have moved."""
    store = current_store()
    stored = store.find(run)
    dataset = read_tickets(stored.source(source))
    stored.check_tickets(dataset)
    with progress("Measuring"):
        router = TrainedRouter.stored_in(stored)
        score = score_on_test_set(router, dataset, store)
    if as_json:
        emit(run=stored.id, epoch=router.epoch, **asdict(score))
        say(look_sentence(score))
    else:
        print(f"Run {plain(stored.id)}, weights of epoch {router.epoch}")
        show(score_view(score))
    if dataset.left_out:
        say(f"{count(sum(dataset.left_out.values()), 'row')} left out: see ticketlab data show.")
