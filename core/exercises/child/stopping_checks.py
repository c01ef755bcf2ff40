"""The checks of `EarlyStopping`, against the lab's own rule."""

import copy
import math
import random
from collections.abc import Iterator
from typing import NamedTuple

import torch
from torch import Tensor

from ticketlab.core.exercises.child.networks import differ
from ticketlab.core.exercises.child.trial import Blocked, Failed, Trial
from ticketlab.core.training import stopping

_ROWS = 120


class Row(NamedTuple):
    losses: list[float]
    patience: int

    def __str__(self) -> str:
        shown = ", ".join("NaN" if math.isnan(loss) else f"{loss:.10g}" for loss in self.losses)
        return f"the loss{'es' * (len(self.losses) > 1)} {shown}"

    @property
    def stop(self) -> int | None:
        rule = stopping.EarlyStopping(self.patience)
        return next((n for n, loss in enumerate(self.losses, 1) if rule.should_stop(loss)), None)


def stops(trial: Trial) -> str:
    row = next((row for row in _rows() if _disagrees(trial, row)), None)
    if row is None:
        return f"It stops where the lab's rule does, on {_ROWS} rows of losses."
    while simpler := next((each for each in _simpler(row) if _disagrees(trial, each)), None):
        row = simpler
    example, own = f"On {row} with patience {row.patience}", _own_stop(trial, row)
    if own is None:
        raise Failed(f"{example}, yours goes on; it should stop after epoch {row.stop}.")
    raise Failed(f"{example}, yours stops after epoch {own}; it should go on.")


def restores(trial: Trial) -> str:
    # A rule that takes the wrong epoch for a new best keeps the wrong weights too. That is one
    # mistake, and `stops` shows it.
    if _own_stop(trial, Row([0.9, 0.8, 0.7, 0.6, 0.5], patience=4)):
        raise Blocked("stops")
    rows = [[0.5, 0.6], [0.6, 0.5], [0.6, 0.5, 0.7, 0.8]]
    harder = [[0.5, 0.5], [0.5, math.nan], [0.5, 0.7, 0.6], [0.5, 0.6, 0.4, 0.7]]
    if not any(_disagrees(trial, Row(losses, n)) for losses in harder for n in (1, 2)):
        rows += harder
    for row in (Row(losses, patience=5) for losses in rows):
        if problem := _wrong_weights(trial, row):
            raise Failed(f"After {row}, {problem}")
    return "After more training, restore gives the weights of the best epoch."


def _wrong_weights(trial: Trial, row: Row) -> str | None:
    network, rule = trial.network.train(), trial.parts.make_rule(row.patience)
    epochs: list[dict[str, Tensor]] = []
    for loss in row.losses:
        _stand_in_for_training(trial)
        epochs.append(copy.deepcopy(network.state_dict()))
        rule.should_stop(loss, network)
    rule.restore(network)

    now = {name: w for name, w in network.state_dict().items() if w.is_floating_point()}
    same = (n for n, then in enumerate(epochs, 1) if not any(differ(now[k], then[k]) for k in now))
    given, best = next(same, None), 1 + row.losses.index(min(row.losses))
    if given == best:
        return None
    if given is None:
        return f"restore gave weights that no epoch had; it should give all those of epoch {best}."
    problem = f"restore gave the weights of epoch {given}; it should give those of epoch {best}."
    if given == len(epochs):
        problem += " Did you keep a real copy, and put it back?"
    return problem


def _stand_in_for_training(trial: Trial) -> None:
    """Changes the weights in place, as an optimizer does, and needs no loop that works."""
    with torch.no_grad():
        for weight in trial.network.parameters():
            if weight.requires_grad:
                weight.add_(0.01 * torch.randn_like(weight))
    trial.scores()  # some layers keep running averages


def _own_stop(trial: Trial, row: Row) -> int | None:
    trial.still_going()
    rule, numbered = trial.parts.make_rule(row.patience), enumerate(row.losses, 1)
    return next((n for n, loss in numbered if rule.should_stop(loss, trial.network)), None)


def _disagrees(trial: Trial, row: Row) -> bool:
    return _own_stop(trial, row) != row.stop


def _rows() -> Iterator[Row]:
    """The same rows each time. None starts with NaN: such a run has ended before the rule."""
    chance = random.Random(0)
    for number in range(_ROWS):
        patience = (2, 1, 3, 2, 5, 8)[number % 6]
        losses = [chance.choice([0.9, 0.9, 0.9, 4.6, 1200.0])]
        for _ in range(chance.randint(patience, 2 * patience + 6)):
            best = min(losses)
            steps = [-0.1, -0.1, -0.000001, 0, 0.1, 0.2, 0.3, math.nan]
            losses.append(round(max(best + chance.choice(steps), best / 2), 8))
        yield Row(losses, patience)


def _simpler(row: Row) -> Iterator[Row]:
    """Rows with an epoch less, with less patience, or with plainer numbers."""
    for patience in range(1, row.patience + 1):
        for left_out in range(len(row.losses) + (patience < row.patience)):
            losses = row.losses[:left_out] + row.losses[left_out + 1 :]
            if losses and not math.isnan(losses[0]):
                yield Row(losses, patience)
    ranked = sorted({loss for loss in row.losses if not math.isnan(loss)})
    if any(map(math.isnan, row.losses)):
        yield Row([ranked[-1] + 0.1 if math.isnan(x) else x for x in row.losses], row.patience)
    plain = {loss: round(0.4 + 0.1 * rank, 1) for rank, loss in enumerate(ranked)}
    if list(plain) != list(plain.values()):
        yield Row([plain.get(loss, loss) for loss in row.losses], row.patience)
