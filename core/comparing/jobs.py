"""One job of a comparison: training one run as far as its goals need."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from typing import NamedTuple

from ticketlab.core.comparing.turns import Turns
from ticketlab.core.errors import LabError
from ticketlab.core.preparing.plan import make_plan
from ticketlab.core.run import Run
from ticketlab.core.storage.origin import computed_by
from ticketlab.core.system.limits import memory_needed
from ticketlab.core.tickets import Dataset
from ticketlab.core.training.history import History
from ticketlab.core.variants import Goal, Variant

OTHER_CODE = (
    "A worker has another version of ticketlab, torch or numpy, so its figures could differ. "
    "Install the same versions there, and restart it."
)
_PLANNING = threading.Lock()  # so that the second run finds the words counted by the first


class Job(NamedTuple):
    run: Variant
    threads: int
    needs_more: Callable[[History], bool]  # is asked after each epoch
    is_wanted: Callable[[], bool] = lambda: True  # is asked after each batch


def train(dataset: Dataset, job: Job, turns: Turns) -> History:
    """The epochs that were finished, also if the job was dropped half-way."""

    def leave_if_dropped() -> None:
        if not job.is_wanted():
            raise CancelledError

    def after_batch(_share: float) -> None:
        turns.after_batch()
        leave_if_dropped()

    history = History(job.run.settings)
    with _PLANNING:
        plan = make_plan(dataset, job.run.settings, job.run.copies, code=job.run.code)
    with suppress(CancelledError), turns.joined(memory_needed(plan.corpus, plan.settings)):
        leave_if_dropped()
        with Run.of(plan, threads=job.threads, figures_only=True, waiting=leave_if_dropped) as run:
            for state in run.epochs(after_batch, carry_on=True):
                history = state.history
                if not job.needs_more(history):
                    break
                turns.after_epoch()
    return history


def train_elsewhere(dataset: Dataset, goals: Sequence[Goal], threads: int, code: str) -> History:
    """It needs nothing but its arguments, so it can run on any machine that has the same code."""
    if code != computed_by():
        raise LabError(OTHER_CODE)

    def needs_more(history: History) -> bool:
        return not all(goal.is_met_by(history) for goal in goals)

    return train(dataset, Job(goals[0].run.endless, threads, needs_more), Turns(1))
