"""Running one check at a time on a student's file."""

from collections.abc import Callable
from functools import partial

from ticketlab.core.exercises.catalogue import Result
from ticketlab.core.exercises.child import stopping_checks, training_checks
from ticketlab.core.exercises.child.parts import Parts
from ticketlab.core.exercises.child.training import Progress, load_optimizers, seed_everything
from ticketlab.core.exercises.child.trial import INPUTS, TEAMS, Blocked, Failed, Trial
from ticketlab.core.settings import Settings
from ticketlab.core.training.student_code import StudentCode

# Each check, and the parts that it judges. It is made if the file has any of them.
CHECKS: dict[str, tuple[Callable[[Trial], str], list[str]]] = {
    "learns": (
        training_checks.learns,
        ["train_epoch", "make_network", "make_optimizer", "predict"],
    ),
    "zero_grad": (training_checks.zero_grad, ["train_epoch"]),
    "dropout": (training_checks.dropout, ["make_network"]),
    "train_mode": (training_checks.train_mode, ["train_epoch"]),
    "eval_mode": (training_checks.eval_mode, ["predict"]),
    "no_grad": (training_checks.no_grad, ["predict"]),
    "decay": (training_checks.decay, ["make_optimizer"]),
    "stops": (stopping_checks.stops, ["EarlyStopping"]),
    "restores": (stopping_checks.restores, ["EarlyStopping.restore"]),
}


class Checking:
    prepare = staticmethod(load_optimizers)

    def __init__(self, progress: Progress, code: StudentCode) -> None:
        seed_everything(0)
        self._parts = Parts(code, Settings(), INPUTS, TEAMS)
        self._new_trial = partial(Trial, self._parts, lambda: progress(0))

    def check(self, name: str) -> Result:
        """Raises `CodeError` if the student's code raises."""
        check, judged = CHECKS[name]
        written = any(map(self._parts.has, judged))
        why = f"The file has no {judged[0]}, so the lab uses its own."
        try:
            if written:
                why = check(self._new_trial())
            elif name == "eval_mode" and self._parts.has("make_network"):
                check(self._new_trial())  # a network can ignore the mode that the lab sets
        except Failed as failure:
            return Result(name, False, str(failure))
        except Blocked as by:
            return Result.blocked_by(name, str(by))
        return Result(name, written or None, why)
