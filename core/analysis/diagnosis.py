"""What the two losses say about a run, right now."""

import math
from enum import Enum, auto

from ticketlab.core.training.history import History, Record

# Shares of ln(teams), the loss of a router that only guesses.
_HIGH, _GUESSING, _WILD = 0.2, 0.97, 3
_EARLY_EPOCHS = 7  # every run starts with high losses, so they are no fault yet


class Diagnosis(Enum):
    UNTRAINED = auto()
    DIVERGED = auto()  # a loss is no number any more
    DIVERGING = auto()  # the training loss is far worse than guessing
    UNDERFITTING = auto()  # both losses stay high
    LEARNING = auto()  # a new best
    LEARNING_WITH_GAP = auto()  # a new best, though the gap grew
    SETBACK = auto()  # one epoch without a new best, which may be chance
    OVERFITTING = auto()  # no new best, while the training loss fell
    MEMORISING = auto()  # the same, and no epoch did better than guessing on new tickets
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
    # Less than a tenth is the noise of a plateau.
    if now.waited > 1 and now.train_loss < 0.9 * best.train_loss:
        learned_nothing = best.valid_loss > _GUESSING * guessing
        return Diagnosis.MEMORISING if learned_nothing else Diagnosis.OVERFITTING
    if _stays_high(history, now, _HIGH * guessing):
        return Diagnosis.UNDERFITTING
    if now is best:
        gap_grew = len(history) > 1 and now.gap > max(0, history.records[-2].gap)
        return Diagnosis.LEARNING_WITH_GAP if gap_grew else Diagnosis.LEARNING
    return Diagnosis.SETBACK if now.waited == 1 else Diagnosis.STALLED


def fewest_wrong(history: History) -> Record | None:
    """An epoch with fewer wrong tickets than the best one has, if there is one."""
    sound = (record for record in history.records if not record.diverged)
    fewest = min(sound, key=lambda record: record.wrong, default=None)
    return fewest if fewest and history.best and fewest.wrong < history.best.wrong else None


def _stays_high(history: History, now: Record, high: float) -> bool:
    if history.settings.label_noise:  # wrong labels hold even a perfect router's losses up
        return False
    return now.epoch > _EARLY_EPOCHS and min(now.train_loss, now.valid_loss) > high
