"""Checks on one run: the one on the Train tab, or one that the student must name."""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

from ticketlab.core.guide.work import (
    CLEAR_RISE,
    NOT_SHOWN,
    UNSURE_BELOW,
    Figures,
    Find,
    Finding,
    Work,
    check,
    summaries,
)
from ticketlab.core.training.history import Record


def _whole_run(find: Callable[[Work, Record, Record], Finding | None]) -> Find:
    """For checks on the best and last epochs of a run that went to its end."""

    def once_finished(work: Work) -> Finding | None:
        if work.run.can_go_on(carry_on=True):
            return None
        best, last = work.run.best, work.run.records[-1]
        finding = find(work, best, last) if best and not last.diverged else NOT_SHOWN
        return finding and replace(finding, runs=summaries(work.run))

    return once_finished


def _both(best: Record, last: Record, *names: str) -> Figures:
    records = {"best": best, "last": last}
    return {f"{at}_{n}": getattr(r, n) for at, r in records.items() for n in ("epoch", *names)}


@check(
    "loss_only both neither",
    "best_epoch last_epoch best_valid_loss last_valid_loss best_valid_acc last_valid_acc "
    "best_train_acc last_train_acc rise parameters per_ticket",
)
@_whole_run
def overfitting(work: Work, best: Record, last: Record) -> Finding:
    figures = _both(best, last, "valid_loss", "valid_acc", "train_acc") | {
        "rise": last.valid_loss / best.valid_loss - 1 if best.valid_loss else 0,
        "parameters": work.parameters,
        "per_ticket": work.parameters / work.train_tickets,
    }
    if last.valid_loss <= CLEAR_RISE * best.valid_loss:
        return Finding("neither", figures)
    return Finding("both" if best.valid_acc - last.valid_acc > 0.05 else "loss_only", figures)


@check("before after", "best_epoch last_epoch best_gap last_gap opens rises steps")
@_whole_run
def gap(work: Work, best: Record, last: Record) -> Finding:
    steps = list(pairwise(work.run.records))
    growing = [now.epoch for before, now in steps if now.gap > max(0, before.gap)]
    if not growing or best is last:
        return NOT_SHOWN
    rises = sum(now.gap > before.gap for before, now in steps)
    figures = _both(best, last, "gap") | {"opens": growing[0], "rises": rises, "steps": len(steps)}
    return Finding("before" if growing[0] <= best.epoch else "after", figures)


@check(
    "surer same less_sure",
    "best_epoch last_epoch best_wrong last_wrong best_sure_when_wrong last_sure_when_wrong "
    "best_worst_loss last_worst_loss threshold best_missed last_missed",
)
@_whole_run
def confidence(work: Work, best: Record, last: Record) -> Finding | None:
    if best is last or not best.wrong or not last.wrong:
        return NOT_SHOWN
    then, now = work.triage(best.epoch), work.triage(last.epoch)
    if then is None or now is None:
        return None
    figures = _both(best, last, "wrong", "sure_when_wrong", "worst_loss")
    figures |= {"threshold": UNSURE_BELOW, "best_missed": then.wrong_team}
    change = last.sure_when_wrong - best.sure_when_wrong
    outcome = "same" if abs(change) < 0.02 else "surer" if change > 0 else "less_sure"
    return Finding(outcome, figures | {"last_missed": now.wrong_team})


@check(
    "later together never",
    "best_epoch last_epoch best_valid_acc last_valid_acc planted best_true best_wrong last_wrong",
)
@_whole_run
def memorising(work: Work, best: Record, last: Record) -> Finding:
    true_labels = work.train_tickets - work.planted
    if not work.planted or not true_labels:
        return NOT_SHOWN
    best_true = (best.train_acc * work.train_tickets - best.memorised) / true_labels
    best_wrong, last_wrong = best.memorised / work.planted, last.memorised / work.planted
    figures = _both(best, last, "valid_acc") | {"planted": work.planted, "best_true": best_true}
    figures |= {"best_wrong": best_wrong, "last_wrong": last_wrong}
    if last_wrong < 0.5:
        return Finding("never", figures)
    return Finding("later" if best_true - best_wrong > 0.15 else "together", figures)


@check("all some chance", "last_epoch train_acc valid_acc valid_loss chance guessing_loss")
@_whole_run
def random_labels(work: Work, _best: Record, last: Record) -> Finding:
    chance = 1 / work.teams
    figures: Figures = {"last_epoch": last.epoch, "chance": chance}
    figures |= {"train_acc": last.train_acc, "valid_acc": last.valid_acc}
    figures |= {"valid_loss": last.valid_loss, "guessing_loss": math.log(work.teams)}
    learned = (last.train_acc - chance) / (1 - chance)
    return Finding("all" if learned > 0.8 else "some" if learned > 0.2 else "chance", figures)


@check(
    "healthy underfitting overfitting diverging train_mode",
    "best_epoch best_valid_loss train_loss valid_loss valid_loss_again guessing_loss",
)
def name_the_run(work: Work) -> Finding | None:
    if not (run := work.unnamed):
        return None
    train, valid, guessing = run.train_losses[-1], run.valid_losses[-1], math.log(work.teams)
    best = min(run.valid_losses)
    figures: Figures = {"best_epoch": run.valid_losses.index(best) + 1, "best_valid_loss": best}
    figures |= {"train_loss": train, "valid_loss": valid, "valid_loss_again": run.measured_again}
    if not train < 2 * guessing:  # NaN comes here too
        outcome = "diverging"
    elif run.measured_again != valid:
        outcome = "train_mode"
    elif valid > CLEAR_RISE * best and train < valid / 2:
        outcome = "overfitting"
    else:
        outcome = "underfitting" if train > guessing / 4 else "healthy"
    return Finding(outcome, figures | {"guessing_loss": guessing}, (run.summary(),))


@check("team probability", "passes flips steady low high")
def train_mode(work: Work) -> Finding | None:
    if work.run.ending and not work.run.best:
        return NOT_SHOWN
    if not (spread := work.spread):
        return None
    low, high = min(spread.probabilities), max(spread.probabilities)
    if high - low < 0.001:
        return NOT_SHOWN
    figures: Figures = {"passes": len(spread.probabilities), "flips": spread.flips}
    figures |= {"steady": spread.steady.probability, "low": low, "high": high}
    return Finding("team" if spread.flips else "probability", figures, summaries(work.run))


@check("close lower higher", "epoch valid_acc test_acc low high look")
def on_test_set(work: Work) -> Finding | None:
    if not work.has_test_set:
        return NOT_SHOWN
    if not (score := work.score) or not (best := work.run.kept):
        return None
    low, high = score.interval
    figures: Figures = {"epoch": best.epoch, "valid_acc": best.valid_acc}
    figures |= {"test_acc": score.accuracy, "low": low, "high": high, "look": score.look or 1}
    outcome = "lower" if best.valid_acc > high else "higher" if best.valid_acc < low else "close"
    return Finding(outcome, figures, summaries(work.run))
