"""Asking one router the same thing several times, in train mode or in eval mode."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from ticketlab.core.inputs.corpus import Examples
from ticketlab.core.routing import TrainedRouter
from ticketlab.core.training.measuring import measure
from ticketlab.core.training.protocol import Pass


@dataclass(frozen=True)
class Spread:
    """Many passes in train mode, against the one answer of eval mode."""

    steady: Pass
    probabilities: list[float]  # of eval mode's team, in each pass
    teams: Counter[int]  # how many passes chose each

    @property
    def flips(self) -> int:
        return len(self.probabilities) - self.teams[self.steady.team]

    def histogram(self, bins: int) -> list[int]:
        return [int(n) for n in np.histogram(self.probabilities, bins, range=(0, 1))[0]]


@dataclass(frozen=True)
class Scores:
    """The same tickets, scored several times in one mode."""

    accuracies: list[float]
    losses: list[float]

    @property
    def mean_accuracy(self) -> float:
        return float(np.mean(self.accuracies))

    @property
    def mean_loss(self) -> float:
        return float(np.mean(self.losses))

    @property
    def move(self) -> bool:
        return len(set(self.losses)) > 1


class Questioner:
    """Shares a router's weights, but has its own mode and random stream: looking changes no run."""

    def __init__(self, router: TrainedRouter, dropout: float | None = None, seed: int = 0) -> None:
        self.router = router
        self.dropout = router.model.dropout if dropout is None else dropout
        self._in_mode = {False: router.model, True: router.model.in_train_mode(self.dropout, seed)}

    def ask(self, text: str, times: int, train_mode: bool) -> list[Pass]:
        counts = self.router.vocabulary.count([text])
        return [self._in_mode[train_mode].one_pass(counts) for _ in range(times)]

    def spread(self, text: str, passes: int = 200) -> Spread:
        [steady] = self.ask(text, 1, train_mode=False)
        counts = self.router.vocabulary.count([text]).take(np.zeros(passes, dtype=np.int64))
        log_p = self._in_mode[True].log_probabilities(counts)  # each row has its own mask
        answers = np.nan_to_num(np.exp(log_p))
        return Spread(steady, answers[:, steady.team].tolist(), Counter(answers.argmax(1).tolist()))

    def scores(self, examples: Examples, times: int, train_mode: bool) -> Scores:
        each = [measure(self._in_mode[train_mode], examples) for _ in range(times)]
        return Scores([one.accuracy for one in each], [one.mean_loss for one in each])


def by_doubt(router: TrainedRouter, valid: Examples) -> list[int]:
    """The validation rows, from the one that the router is least sure of."""
    confidence = measure(router.model, valid).confidence
    return [int(row) for row in np.argsort(confidence, kind="stable")]


def least_sure(router: TrainedRouter, valid: Examples) -> int:
    """Of the doubtful tickets that the router gets right, the one most torn between two teams."""
    answers = measure(router.model, valid)
    rows = np.flatnonzero(answers.right if answers.right.any() else ~answers.right)
    doubtful = rows[np.argsort(answers.confidence[rows], kind="stable")[:50]]
    ranked = np.sort(np.exp(router.model.log_probabilities(valid.counts.take(doubtful))))
    return int(doubtful[(ranked[:, -1] - ranked[:, -2]).argmin()])
