"""The router's answers to labelled tickets."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ticketlab.core.inputs.corpus import Examples
from ticketlab.core.inputs.counts import Floats
from ticketlab.core.training.protocol import Model

TICKETS_AT_ONCE = 1024  # keeps the hidden layer in the cache, and memory flat on large sets


@dataclass(frozen=True)
class Answers:
    """Four numbers for each ticket, however many teams there are."""

    loss: Floats  # -ln p of the right team
    team: NDArray[np.int16]
    confidence: Floats  # p of the team given
    right: NDArray[np.bool_]

    @property
    def mean_loss(self) -> float:
        return _mean(self.loss)

    @property
    def accuracy(self) -> float:
        return (len(self.right) - self.wrong) / len(self.right)

    @property
    def wrong(self) -> int:
        return int((~self.right).sum())

    @property
    def sure_when_wrong(self) -> float:
        return _mean(self.confidence[~self.right])

    @property
    def sure_when_right(self) -> float:
        return _mean(self.confidence[self.right])


def measure(model: Model, examples: Examples) -> Answers:
    parts = []
    for start in range(0, len(examples), TICKETS_AT_ONCE):
        stop = start + TICKETS_AT_ONCE
        log_p = model.log_probabilities(examples.counts.between(start, stop))  # (tickets, teams)
        rows, right_team, team = np.arange(len(log_p)), examples.teams[start:stop], log_p.argmax(1)
        loss, top = np.abs(log_p[rows, right_team]), log_p[rows, team]
        right = (team == right_team) & ~np.isnan(top)
        parts.append((loss, team.astype(np.int16), np.exp(top), right))
    return Answers(*(np.concatenate(column) for column in zip(*parts, strict=True)))


def _mean(values: Floats) -> float:
    return float(values.mean(dtype=np.float64)) if len(values) else float("nan")
