"""`ticketlab test`: a stored router's score on the test set, or on any labelled file."""

from collections.abc import Mapping
from dataclasses import asdict, replace

import click

from ticketlab.core.analysis.scoring import Overlap, Score, overlap, score_on, score_on_test_set
from ticketlab.core.exercises.model import stored_router
from ticketlab.core.reading.load import load_labelled
from ticketlab.core.routing import TrainedRouter
from ticketlab.core.storage.stored import StoredRun
from ticketlab.core.tickets import Source
from ticketlab.core.training.student_code import StudentCode
from ticketlab.tui.cli.code_option import code_option
from ticketlab.tui.cli.options import current_store, json_option, saved_option, source_options
from ticketlab.tui.cli.output import emit, progress, read_tickets, say, terminal_width
from ticketlab.tui.cli.printers import print_parts
from ticketlab.tui.views.coverage import coverage_sentence
from ticketlab.tui.views.data_summary import columns_sentence
from ticketlab.tui.views.formatting import count, plain
from ticketlab.tui.views.runs import experiment_sentence
from ticketlab.tui.views.score import look_sentence, overlap_sentence, score_parts


@click.command()
@click.argument("run")
@click.option(
    "--on",
    metavar="FILE",
    type=click.Path(readable=False),
    help="Labelled tickets to use in place of the test set.",
)
@source_options
@code_option
@saved_option
@json_option
def test(
    run: str, on: str | None, source: Source | None, code: StudentCode | None, as_json: bool
) -> None:
    """RUN is an id, a folder, or last. Give --data only if its tickets have moved.
    With --on, the flags for columns and encoding are about that file."""
    stored = current_store().find(run)
    stored.check_code(code)
    if on is None:
        _test_on_its_test_set(stored, source, code, as_json)
    else:
        _test_on_file(stored, on, source or Source(), code, as_json)


def _test_on_its_test_set(
    stored: StoredRun, source: Source | None, code: StudentCode | None, as_json: bool
) -> None:
    dataset = read_tickets(stored.source(source))
    stored.check_tickets(dataset)
    with progress("Measuring"):
        router = stored_router(stored, code)
        score = score_on_test_set(router, dataset, current_store())
    _say_left_out(dataset.left_out)
    if as_json:
        emit(run=stored.id, epoch=router.epoch, **asdict(score))
    _report(stored, router, score, "test", [look_sentence(score)], as_json)


def _test_on_file(
    stored: StoredRun, file: str, given: Source, code: StudentCode | None, as_json: bool
) -> None:
    moved = None if given.place == Source().place else Source(given.place)
    with progress("Reading the tickets") as update:
        _, teams = stored.vocabulary()
        read = load_labelled(replace(given, place=file).like(stored.origin.source), teams, update)
        update("Measuring")
        router = stored_router(stored, code)
        score = score_on(router, read.tickets, current_store())
        update("Comparing with the training tickets")
        met = overlap(stored, read.tickets, stored.source(moved))
    say(columns_sentence(read))
    _say_left_out(read.left_out)
    if as_json:
        counts = asdict(met) if met else {"trained_on": None, "validated_on": None}
        emit(run=stored.id, epoch=router.epoch, **asdict(score), **counts)
    look = look_sentence(score, "this file", fair=met == Overlap(0, 0))
    _report(stored, router, score, "", [overlap_sentence(met), look], as_json)


def _report(
    stored: StoredRun,
    router: TrainedRouter,
    score: Score,
    kind: str,
    remarks: list[str],
    as_json: bool,
) -> None:
    """Beside JSON, only the cautions, and those on stderr."""
    experiment = experiment_sentence(stored.settings, stored.code)
    if as_json:
        for caution in filter(
            None, [experiment, coverage_sentence(score.coverage, kind), *remarks]
        ):
            say(caution)
        return
    heading = filter(None, [f"Run {plain(stored.id)}, weights of epoch {router.epoch}", experiment])
    print_parts(*heading, *score_parts(score, kind, terminal_width()), "", *remarks)


def _say_left_out(left_out: Mapping[str, int]) -> None:
    if left_out:
        rows = (f"{count(n, 'row')} with {reason}" for reason, n in left_out.items())
        say(f"Left out: {', '.join(rows)}.")
