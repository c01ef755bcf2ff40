"""The checks that a guide file can name. Each works out the right answer from real runs.

Those that need no training are here. The others are in run_checks.py and comparison_checks.py.
"""

from ticketlab.core.guide import comparison_checks, run_checks
from ticketlab.core.guide.work import NOT_SHOWN, Check, Figures, Finding, Work, check

_TOP_SUSPECTS = 100


@check("solved", "stop kept best_loss patience")
def stopping(work: Work) -> Finding | None:
    if not (puzzle := work.puzzle):
        return None
    figures: Figures = {"stop": puzzle.stop, "kept": puzzle.kept, "patience": puzzle.patience}
    return Finding("solved", figures | {"best_loss": puzzle.losses[puzzle.kept - 1]})


@check("first second both neither", "first_distance second_distance")
def swaps(work: Work) -> Finding | None:
    if work.swaps is None:
        return None
    if len(work.swaps) < 2:
        return NOT_SHOWN
    first, second = work.swaps
    outcome = ["neither", "first", "second", "both"][first.risky + 2 * second.risky]
    return Finding(outcome, {"first_distance": first.distance, "second_distance": second.distance})


@check("most some few", "top found planted planted_share caught")
def suspects(work: Work) -> Finding | None:
    if work.suspects is None:
        return None
    if not (planted := sum(work.suspects)):
        return NOT_SHOWN
    top = min(_TOP_SUSPECTS, planted)
    found = sum(work.suspects[:top])
    figures: Figures = {"top": top, "found": found, "planted": planted}
    figures["planted_share"] = planted / len(work.suspects)
    figures["caught"] = sum(work.suspects[:planted]) / planted
    return Finding("most" if found > 0.8 * top else "some" if found > 0.4 * top else "few", figures)


CHECKS: dict[str, Check] = {
    "overfitting": run_checks.overfitting,
    "gap": run_checks.gap,
    "confidence": run_checks.confidence,
    "size": comparison_checks.size,
    "less_data": comparison_checks.less_data,
    "memorising": run_checks.memorising,
    "suspects": suspects,
    "random_labels": run_checks.random_labels,
    "stopping": stopping,
    "dropout": comparison_checks.dropout,
    "train_mode": run_checks.train_mode,
    "decay": comparison_checks.decay,
    "swaps": swaps,
    "copies": comparison_checks.copies,
    "seeds": comparison_checks.seeds,
    "baseline": comparison_checks.baseline,
    "name_the_run": run_checks.name_the_run,
    "test_set": run_checks.on_test_set,
}
