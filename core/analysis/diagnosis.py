"""What the two losses say about a run, right now."""

import math
from enum import Enum, auto

from ticketlab.core.training.history import History

# Shares of ln(teams), the loss of a router that only guesses.
_HIGH, _WILD = 0.25, 3


class Diagnosis(Enum):
    UNTRAINED = auto()
    DIVERGED = auto()  # a loss is no number any more
    DIVERGING = auto()  # the training loss is far worse than guessing
    UNDERFITTING = auto()  # both losses are high
    LEARNING = auto()  # a new best
    LEARNING_WITH_GAP = auto()  # a new best, though the gap grew
    SETBACK = auto()  # one epoch without a new best, which may be chance
    OVERFITTING = auto()  # no new best, while the training loss fell
    STALLED = auto()  # no new best, and the training loss did not fall either


def diagnose(history: History, teams: int) -> Diagnosis:
    now, best = history.last, history.best
    if now is None:
        return Diagnosis.UNTRAINED
    if now.diverged or best is None:
        return Diagnosis.DIVERGED
    guessing = math.log(teams)
    if now.train_loss > _WILD * guessing:
        return Diagnosis.DIVERGING
    if min(now.train_loss, now.valid_loss) > _HIGH * guessing:
        return Diagnosis.UNDERFITTING
    if now is best:
        gap_grew = len(history) > 1 and now.gap > max(0, history.records[-2].gap)
        return Diagnosis.LEARNING_WITH_GAP if gap_grew else Diagnosis.LEARNING
    if now.waited == 1:
        return Diagnosis.SETBACK
    fell = now.train_loss < 0.9 * best.train_loss  # less than a tenth is the noise of a plateau
    return Diagnosis.OVERFITTING if fell else Diagnosis.STALLED
