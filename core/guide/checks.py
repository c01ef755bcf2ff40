"""Each task's right answer, worked out from the student's own runs.

A check gives None while the student has not yet done what it needs.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TYPE_CHECKING

from ticketlab.core.analysis.decay import shrinking
from ticketlab.core.comparing.results import Baseline, VariantResult, against_baseline, difference
from ticketlab.core.training.history import History, Record

if TYPE_CHECKING:
    from ticketlab.core.analysis.inspection import Triage
    from ticketlab.core.analysis.scoring import Score
    from ticketlab.core.augment.risk import Evidence
    from ticketlab.core.guide.puzzle import Puzzle
    from ticketlab.core.passes import Spread

Figures = dict[str, float | str]
UNSURE_BELOW = 0.8
_CLEAR_RISE = 1.1  # of the validation loss, from its best to the last epoch


@dataclass(frozen=True)
class Work:
    """What the student has done, as far as any check cares."""

    run: History
    parameters: int
    train_tickets: int
    valid_tickets: int
    has_test_set: bool
    triage: "Callable[[int], Triage | None]"  # of that epoch, at UNSURE_BELOW
    spread: "Spread | None" = None  # of a ticket asked in train mode
    results: Mapping[str, VariantResult] = field(default_factory=dict)  # by preset, all finished
    baseline: Baseline | None = None
    puzzle: "Puzzle | None" = None
    swaps: "list[Evidence] | None" = None
    score: "Score | None" = None


@dataclass(frozen=True)
class Finding:
    outcome: str
    figures: Figures = field(default_factory=dict)


@dataclass(frozen=True)
class Check:
    find: Callable[[Work], Finding | None]
    outcomes: tuple[str, ...]
    figures: tuple[str, ...]  # that an explanation may quote


CHECKS: dict[str, Check] = {}
NOT_SHOWN = Finding("not_shown")  # these tickets or settings cannot answer the question
_Find = Callable[[Work], Finding | None]


def _check(outcomes: str, figures: str) -> Callable[[_Find], _Find]:
    def register(find: _Find) -> _Find:
        CHECKS[find.__name__] = Check(find, tuple(outcomes.split()), tuple(figures.split()))
        return find

    return register


def _whole_run(find: Callable[[Work, Record, Record], Finding | None]) -> _Find:
    """For checks on the best and last epochs of a run that went to its end."""

    def once_finished(work: Work) -> Finding | None:
        if work.run.can_go_on(carry_on=True):
            return None
        best, last = work.run.best, work.run.records[-1]
        return find(work, best, last) if best and not last.diverged else NOT_SHOWN

    once_finished.__name__ = find.__name__
    return once_finished


def _both(best: Record, last: Record, *names: str) -> Figures:
    records = {"best": best, "last": last}
    return {f"{at}_{n}": getattr(r, n) for at, r in records.items() for n in ("epoch", *names)}


@_check(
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
    if last.valid_loss <= _CLEAR_RISE * best.valid_loss:
        return Finding("neither", figures)
    return Finding("both" if best.valid_acc - last.valid_acc > 0.03 else "loss_only", figures)


@_check("before after", "best_epoch last_epoch best_gap last_gap opens rises steps")
@_whole_run
def gap(work: Work, best: Record, last: Record) -> Finding:
    steps = list(pairwise(work.run.records))
    growing = [now.epoch for before, now in steps if now.gap > max(0, before.gap)]
    if not growing or best is last:
        return NOT_SHOWN
    rises = sum(now.gap > before.gap for before, now in steps)
    figures = _both(best, last, "gap") | {"opens": growing[0], "rises": rises, "steps": len(steps)}
    return Finding("before" if growing[0] <= best.epoch else "after", figures)


@_check(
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


@_check("solved", "stop kept best_loss patience")
def stopping(work: Work) -> Finding | None:
    if not (puzzle := work.puzzle):
        return None
    figures: Figures = {"stop": puzzle.stop, "kept": puzzle.kept, "patience": puzzle.patience}
    return Finding("solved", figures | {"best_loss": puzzle.losses[puzzle.kept - 1]})


def _compared(work: Work, *presets: str) -> list[VariantResult] | Finding | None:
    if not work.results.keys() >= set(presets):
        return None
    results = [work.results[preset] for preset in presets]
    return results if all(result.complete for result in results) else NOT_SHOWN


@_check("helps cures no_help", "plain_best dropout_best plain_last dropout_last")
def dropout(work: Work) -> Finding | None:
    if not isinstance(found := _compared(work, "no control", "dropout 0.5"), list):
        return found
    plain_best, best = (result.at_best("valid_loss") for result in found)
    plain_last, last = (result.at_last("valid_loss") for result in found)
    if plain_last <= _CLEAR_RISE * plain_best:
        return NOT_SHOWN
    figures: Figures = {"plain_best": plain_best, "dropout_best": best}
    figures |= {"plain_last": plain_last, "dropout_last": last}
    if last <= _CLEAR_RISE * best:
        return Finding("cures", figures)
    return Finding("helps" if best < plain_best else "no_help", figures)


@_check("team probability", "passes flips steady low high")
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
    return Finding("team" if spread.flips else "probability", figures)


@_check(
    "worse same better",
    "plain_best mild_best medium_best strong_best plain_last medium_last strong_train_acc "
    "per_step per_epoch",
)
def decay(work: Work) -> Finding | None:
    presets = "no control", "weight decay 0.05", "weight decay 0.5", "weight decay 5"
    if not isinstance(found := _compared(work, *presets), list):
        return found
    plain, _, medium, strong = found
    shrink = shrinking(strong.variant.settings, int(strong.at_last("steps")))
    names = "plain_best", "mild_best", "medium_best", "strong_best"
    figures: Figures = {n: s.at_best("valid_loss") for n, s in zip(names, found, strict=True)}
    figures |= {
        "plain_last": plain.at_last("valid_loss"),
        "medium_last": medium.at_last("valid_loss"),
        "strong_train_acc": strong.at_last("train_acc"),
        "per_step": shrink.per_step,
        "per_epoch": shrink.per_epoch,
    }
    change = difference(strong, plain)
    if change is None or change.loss_is_noise:
        return Finding("same", figures)
    return Finding("worse" if change.loss > 0 else "better", figures)


@_check("noise real", "seeds tickets loss seeds_lower turns one_ticket")
def seeds(work: Work) -> Finding | None:
    if not isinstance(found := _compared(work, "no control", "dropout 0.5"), list):
        return found
    change = difference(found[1], found[0])
    if change is None or change.seeds == 1:
        return None
    figures: Figures = {"seeds": change.seeds, "tickets": change.tickets, "loss": change.loss}
    figures |= {"seeds_lower": change.seeds_lower, "one_ticket": 1 / work.valid_tickets}
    figures["turns"] = ", ".join(map(str, found[0].best_epochs))
    return Finding("noise" if change.tickets_are_noise else "real", figures)


@_check("network tie baseline", "baseline_acc network_acc tickets")
def baseline(work: Work) -> Finding | None:
    if not isinstance(found := _compared(work, "no control", "dropout 0.5"), list):
        return found
    if not work.baseline or not (result := against_baseline(found, work.baseline)):
        return None
    figures: Figures = {"baseline_acc": work.baseline.valid_acc, "tickets": abs(result.tickets)}
    figures["network_acc"] = result.network.at_best("valid_acc")
    winner = "baseline" if result.tickets > 0 else "network"
    return Finding("tie" if result.is_noise else winner, figures)


@_check("first second both neither", "first_distance second_distance")
def swaps(work: Work) -> Finding | None:
    if work.swaps is None:
        return None
    if len(work.swaps) < 2:
        return NOT_SHOWN
    first, second = work.swaps
    outcome = ["neither", "first", "second", "both"][first.risky + 2 * second.risky]
    return Finding(outcome, {"first_distance": first.distance, "second_distance": second.distance})


@_check("close lower higher", "epoch valid_acc test_acc low high look")
def test_set(work: Work) -> Finding | None:
    if not work.has_test_set:
        return NOT_SHOWN
    if not (score := work.score) or not (best := work.run.best):
        return None
    low, high = score.interval
    figures: Figures = {
        "epoch": best.epoch,
        "valid_acc": best.valid_acc,
        "test_acc": score.accuracy,
    }
    figures |= {"low": low, "high": high, "look": score.look or 1}
    if low <= best.valid_acc <= high:
        return Finding("close", figures)
    return Finding("lower" if score.accuracy < best.valid_acc else "higher", figures)
