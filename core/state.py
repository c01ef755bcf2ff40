"""What a run hands to the screen after each epoch."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ticketlab.core.training.history import History

if TYPE_CHECKING:  # the lab shows a state before numpy has loaded
    from ticketlab.core.routing import TrainedRouter
    from ticketlab.core.training.measuring import Answers


@dataclass(frozen=True)
class State:
    """A run after some epoch. Nothing in it changes, so any thread may read it."""

    history: History
    kept: "TrainedRouter | None" = None  # the best epoch's, or what a student's `restore` gave
    answers: Sequence["Answers"] = ()  # each epoch's, to the validation tickets
    run_id: str | None = None
    save_problem: str | None = None
    replay_difference: float = 0  # the most that a loss differs from the resumed run's
    remarks: tuple[str, ...] = ()  # what the lab sees go wrong in a student's own code
