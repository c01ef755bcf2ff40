"""Checks on several runs: the rows of the Compare tab, or the points of a sweep."""

from collections.abc import Callable
from dataclasses import replace

from ticketlab.core.analysis.decay import shrinking
from ticketlab.core.comparing.results import VariantResult, Verdict, against_baseline, difference
from ticketlab.core.guide.summary import RunSummary
from ticketlab.core.guide.work import (
    CLEAR_RISE,
    NOT_SHOWN,
    Check,
    Figures,
    Finding,
    Work,
    check,
    summaries,
)
from ticketlab.core.variants import STRONGER_DECAYS

_DROPOUT = "no control", "dropout 0.5"
_CLEAR_CHANGE = 1.25  # between two best losses; another seed alone changes them by less
_OnRows = Callable[[Work, list[VariantResult]], Finding | None]


def _on_rows(presets: tuple[str, ...], outcomes: str, figures: str) -> Callable[[_OnRows], Check]:
    """For checks that wait until these rows of the Compare tab are trained."""

    def as_check(find: _OnRows) -> Check:
        def once_trained(work: Work) -> Finding | None:
            if not work.results.keys() >= set(presets):
                return None
            rows = [work.results[preset] for preset in presets]
            if not all(row.complete for row in rows):
                return NOT_SHOWN
            finding = find(work, rows)
            runs = summaries(*(history for row in rows for history in row.histories))
            return finding and replace(finding, runs=runs)

        return check(outcomes, figures, presets)(once_trained)

    return as_check


@_on_rows(_DROPOUT, "helps cures no_help", "plain_best dropout_best plain_last dropout_last")
def dropout(_work: Work, rows: list[VariantResult]) -> Finding:
    plain_best, best = (row.at_best("valid_loss") for row in rows)
    plain_last, last = (row.at_last("valid_loss") for row in rows)
    if plain_last <= CLEAR_RISE * plain_best:
        return NOT_SHOWN
    figures: Figures = {"plain_best": plain_best, "dropout_best": best}
    figures |= {"plain_last": plain_last, "dropout_last": last}
    if last <= CLEAR_RISE * best:
        return Finding("cures", figures)
    return Finding("helps" if best < plain_best else "no_help", figures)


@_on_rows(
    STRONGER_DECAYS,
    "worse same better",
    "plain_best mild_best medium_best strong_best plain_last medium_last strong_train_acc "
    "strong_train_loss plain_train_loss per_step per_epoch",
)
def decay(_work: Work, rows: list[VariantResult]) -> Finding:
    plain, _, medium, strong = rows
    shrink = shrinking(strong.variant.settings, int(strong.at_last("steps")))
    names = "plain_best", "mild_best", "medium_best", "strong_best"
    figures: Figures = {n: row.at_best("valid_loss") for n, row in zip(names, rows, strict=True)}
    figures |= {
        "plain_last": plain.at_last("valid_loss"),
        "medium_last": medium.at_last("valid_loss"),
        "strong_train_acc": strong.at_last("train_acc"),
        "strong_train_loss": strong.at_last("train_loss"),
        "plain_train_loss": plain.at_last("train_loss"),
        "per_step": shrink.per_step,
        "per_epoch": shrink.per_epoch,
    }
    change = difference(strong, plain)
    if change is None or change.loss_is_noise:
        return Finding("same", figures)
    return Finding("worse" if change.loss > 0 else "better", figures)


@_on_rows(_DROPOUT, "noise real", "seeds tickets loss seeds_lower turns one_ticket")
def seeds(work: Work, rows: list[VariantResult]) -> Finding | None:
    plain, with_dropout = rows
    change = difference(with_dropout, plain)
    if change is None or change.seeds == 1:
        return None
    figures: Figures = {"seeds": change.seeds, "tickets": change.tickets, "loss": change.loss}
    figures |= {"seeds_lower": change.seeds_lower, "one_ticket": 1 / work.valid_tickets}
    figures["turns"] = ", ".join(map(str, plain.best_epochs))
    return Finding("real" if change.tickets_verdict is Verdict.REAL else "noise", figures)


@_on_rows(_DROPOUT, "network tie baseline", "baseline_acc network_acc tickets")
def baseline(work: Work, rows: list[VariantResult]) -> Finding | None:
    if not work.baseline or not (result := against_baseline(rows, work.baseline)):
        return None
    figures: Figures = {"baseline_acc": work.baseline.valid_acc, "tickets": abs(result.tickets)}
    figures["network_acc"] = result.network.at_best("valid_acc")
    winner = "baseline" if result.tickets > 0 else "network"
    return Finding("tie" if result.is_noise else winner, figures)


@check(
    "better same worse",
    "tiny tiny_loss tiny_train_loss small small_loss small_epoch large large_loss large_epoch",
)
def size(work: Work) -> Finding | None:
    """The two largest networks of the sweep against each other, and the smallest beside them."""
    if work.series is None:
        return None
    tiny, small, large = (work.series[n] for n in (0, -2, -1))
    if not (tiny.best and small.best and large.best):
        return NOT_SHOWN
    figures: Figures = {"tiny": tiny.settings.hidden, "tiny_loss": tiny.best.valid_loss}
    figures |= {"tiny_train_loss": tiny.best.train_loss}
    figures |= {"small": small.settings.hidden, "small_loss": small.best.valid_loss}
    figures |= {"large": large.settings.hidden, "large_loss": large.best.valid_loss}
    figures |= {"small_epoch": small.best.epoch, "large_epoch": large.best.epoch}
    outcome = _change(small.best.valid_loss, large.best.valid_loss)
    return Finding(outcome, figures, summaries(*work.series))


@check(
    "valid_only both neither",
    "share few_train_loss few_train_acc few_valid_loss few_valid_acc "
    "all_train_loss all_valid_loss all_valid_acc",
)
def less_data(work: Work) -> Finding | None:
    """The smallest share of the sweep against the largest."""
    if work.series is None:
        return None
    few, most = work.series[0].best, work.series[-1].best
    if not (few and most):
        return NOT_SHOWN
    figures: Figures = {"share": work.series[0].settings.train_share}
    figures["few_train_acc"] = few.train_acc
    for name in "train_loss", "valid_loss", "valid_acc":
        figures |= {f"few_{name}": getattr(few, name), f"all_{name}": getattr(most, name)}
    outcome = "valid_only" if few.train_loss < few.valid_loss / 2 else "both"
    if _change(most.valid_loss, few.valid_loss) != "worse":
        outcome = "neither"
    return Finding(outcome, figures, summaries(*work.series))


@check("less as_much harm", "copies plain_loss copies_loss real_loss")
def copies(work: Work) -> Finding | None:
    """The series is the run without its copies, and then with twice the share of real tickets."""
    if work.series is None or not work.copies or not work.run.at_stop.ending:
        return None
    plain, real, copied = work.series[0].best, work.series[-1].best, work.run.best
    if not (plain and real and copied) or real.valid_loss >= plain.valid_loss:
        return NOT_SHOWN
    figures: Figures = {"copies": work.copies, "copies_loss": copied.valid_loss}
    figures |= {"plain_loss": plain.valid_loss, "real_loss": real.valid_loss}
    gain = (plain.valid_loss - copied.valid_loss) / (plain.valid_loss - real.valid_loss)
    outcome = "as_much" if gain > 0.75 else "less"
    if _change(plain.valid_loss, copied.valid_loss) == "worse":
        outcome = "harm"
    with_copies = RunSummary.of(work.run, f"with {work.copies:,} copies")
    return Finding(outcome, figures, (*summaries(*work.series), with_copies))


def _change(loss_before: float, loss_after: float) -> str:
    if loss_after > _CLEAR_CHANGE * loss_before:
        return "worse"
    return "better" if loss_before > _CLEAR_CHANGE * loss_after else "same"
