"""What a comparison shows, in plain words."""

import math
from collections.abc import Sequence

from ticketlab.core.analysis.coverage import Coverage
from ticketlab.core.comparing.results import (
    Baseline,
    Difference,
    Verdict,
    against_baseline,
    difference,
)
from ticketlab.tui.views.comparison import Row
from ticketlab.tui.views.coverage import coverage_sentence
from ticketlab.tui.views.formatting import count, number, percent


def verdict(rows: Sequence[Row], baseline: Baseline | None, coverage: Coverage) -> list[str]:
    rows = [row for row in rows if not row.hidden]
    said = [sentence for row in rows if (sentence := row_verdict(row, rows))]
    return said + footnotes(rows, baseline, coverage)


def footnotes(rows: Sequence[Row], baseline: Baseline | None, coverage: Coverage) -> list[str]:
    """The baseline, and how far the figures can be trusted."""
    said = [too_few] if (too_few := coverage_sentence(coverage)) else []
    if baseline and (sentence := baseline_verdict(rows, baseline)):
        said.append(sentence)
        settings = [row.result.variant.settings for row in rows]
        if any(each.train_share < 1 or each.label_noise for each in settings):
            said.append("The baseline has all the training tickets, without added noise.")
    seeds = max((len(row.result.finished) for row in rows), default=0)
    if seeds == 1:
        said.append("This is one seed: too few seeds to tell a small effect from luck.")
    elif seeds:
        said.append(
            f"All {seeds} seeds share one validation set of {coverage.tickets:,} tickets, so they "
            "measure the luck of training, and not the luck of the split."
        )
    return said


def row_verdict(row: Row, rows: Sequence[Row]) -> str:
    """Against the first row that is not hidden."""
    result, reference = row.result, next((r for r in rows if not r.hidden), row)
    if result.failure:
        return f"{row.name} failed: {result.failure}"
    if not result.finished:
        diverged = any(h.last and h.last.diverged for h in result.histories)
        return f"{row.name} diverged before it had a best epoch." if diverged else ""
    epochs = ", ".join(map(str, result.best_epochs))
    if row is reference:
        rises = all(h.best is not h.last for h in result.finished)
        turn = "turns upward after" if rises else "is lowest at"
        each = ", seed by seed" if len(result.finished) > 1 else ""
        return f"{row.name}: the validation loss {turn} epoch {epochs}{each}."
    found = difference(result, reference.result)
    if found is None:
        return ""
    lowest = f" Best epochs: {epochs}." if found.seeds > 1 else ""
    return f"{row.name} against {reference.name}: {_loss(found)}; {_tickets(found)}.{lowest}"


def _loss(found: Difference) -> str:
    size = f"best loss {number(abs(found.loss))} {'lower' if found.loss < 0 else 'higher'}"
    if not round(found.loss, 4):
        return "the same best loss"
    if found.loss_verdict is not Verdict.REAL:
        return size + doubt(found.loss_verdict, found.seeds)
    agree = found.seeds_lower if found.loss < 0 else found.seeds - found.seeds_lower
    return (
        f"{size} ({agree} of {found.seeds} seeds), so it {'helps' if found.loss < 0 else 'hurts'}"
    )


def _tickets(found: Difference) -> str:
    if not found.tickets:
        return "as many wrong tickets"
    more = _how_many(
        found.tickets, "fewer wrong ticket" if found.tickets < 0 else "more wrong ticket"
    )
    return more + doubt(found.tickets_verdict, found.seeds)


def doubt(verdict: Verdict, seeds: int) -> str:
    """The words that follow a difference."""
    if verdict is Verdict.TOO_FEW_SEEDS:
        return " on this seed" if seeds == 1 else ", but too few seeds to tell"
    return ", within noise" if verdict is Verdict.NOISE else ""


def _how_many(tickets: float, thing: str = "ticket") -> str:
    size = round(abs(tickets), 1)
    return count(int(size), thing) if size == int(size) else f"{size} {thing}s"


def baseline_verdict(rows: Sequence[Row], baseline: Baseline) -> str:
    found = against_baseline([row.result for row in rows], baseline)
    if found is None:
        return ""
    name = next(row.name for row in rows if row.result is found.network)
    scores = f"{percent(baseline.valid_acc)} against {percent(found.network.at_best('valid_acc'))}"
    outcome = "ties with the best network"
    if found.tickets:
        outcome = f"{'wins' if found.tickets > 0 else 'loses'} by {_how_many(found.tickets)}"
        outcome += doubt(found.verdict, len(found.network.finished))
    said = f"The {baseline.name} {outcome}: {scores} for {name}."
    if math.isnan(baseline.valid_loss):
        return said
    losses = f"{number(baseline.valid_loss)} against {number(found.network.at_best('valid_loss'))}"
    return f"{said} Its loss is {losses}."
