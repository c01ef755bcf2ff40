"""The router's answers to labelled tickets."""

from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray

from ticketlab.core.corpus import Examples
from ticketlab.core.counts import Floats
from ticketlab.core.router import Router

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


def measure(router: Router, examples: Examples) -> Answers:
    """In whichever mode the router is: setting it is the caller's job, and the lesson's point."""
    parts = []
    for start in range(0, len(examples), TICKETS_AT_ONCE):
        stop = start + TICKETS_AT_ONCE
        log_p = router(examples.counts.between(start, stop)).log_softmax(1)  # (tickets, teams)
        right_team = torch.from_numpy(examples.teams[start:stop])
        loss = torch.nn.functional.nll_loss(log_p, right_team, reduction="none")
        top, team = log_p.max(1)
        parts.append((loss.abs(), team.short(), top.exp(), (team == right_team) & ~top.isnan()))
    return Answers(*(torch.cat(column).numpy() for column in zip(*parts, strict=True)))


def _mean(values: Floats) -> float:
    return float(values.mean(dtype=np.float64)) if len(values) else float("nan")
