"""Asking one router the same thing several times, in train mode or in eval mode."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from ticketlab.core.corpus import Examples
from ticketlab.core.counts import Floats
from ticketlab.core.measuring import Answers, measure
from ticketlab.core.router import Router
from ticketlab.core.routing import TrainedRouter


@dataclass(frozen=True)
class Pass:
    """One forward pass of one ticket."""

    before: Floats  # (hidden,) the neurons' outputs, as they enter dropout
    after: Floats  # (hidden,) and as they leave it
    probabilities: Floats  # (teams,)

    @property
    def team(self) -> int:
        return int(self.probabilities.argmax())

    @property
    def probability(self) -> float:
        return float(self.probabilities.max())

    def neurons(self) -> list[str]:
        """`silent` (0 already), `dropped` or `active`, for each neuron."""
        states = np.where(self.before == 0, "silent", np.where(self.after, "active", "dropped"))
        return [str(state) for state in states]

    def likeliest_teams(self) -> list[tuple[int, float]]:
        return sorted(enumerate(self.probabilities.tolist()), key=lambda team: -team[1])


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


class Questioner:
    """Shares a router's weights, but has its own mode and random stream: looking changes no run."""

    def __init__(self, router: TrainedRouter, dropout: float | None = None, seed: int = 0) -> None:
        self.router = router
        self.dropout = router.network.dropout.p if dropout is None else dropout
        stream = torch.Generator().manual_seed(seed)
        self._network = Router(router.network.weights(), self.dropout, stream)

    def ask(self, text: str, times: int, train_mode: bool) -> list[Pass]:
        counts = self.router.vocabulary.count([text])
        seen: list[Tensor] = []
        # The hook sees what the dropout layer takes and gives, so the mask shown is the one used.
        with self._network.train(train_mode).dropout.register_forward_hook(
            lambda _, inputs, output: seen.extend([inputs[0], output])
        ):
            answers = [self._network(counts).softmax(1) for _ in range(times)]
        return [
            Pass(before[0].numpy(), after[0].numpy(), answer[0].numpy())
            for before, after, answer in zip(seen[::2], seen[1::2], answers, strict=True)
        ]

    def spread(self, text: str, passes: int = 200) -> Spread:
        [steady] = self.ask(text, 1, train_mode=False)
        counts = self.router.vocabulary.count([text]).take(np.zeros(passes, dtype=np.int64))
        answers = self._network.train()(counts).softmax(1).nan_to_num()  # each row has its own mask
        return Spread(steady, answers[:, steady.team].tolist(), Counter(answers.argmax(1).tolist()))

    def scores(self, examples: Examples, times: int, train_mode: bool) -> list[Answers]:
        return [measure(self._network.train(train_mode), examples) for _ in range(times)]


def by_doubt(router: TrainedRouter, valid: Examples) -> list[int]:
    """The validation rows, from the one that the router is least sure of."""
    confidence = measure(router.network, valid).confidence
    return [int(row) for row in np.argsort(confidence, kind="stable")]


def least_sure(router: TrainedRouter, valid: Examples) -> int:
    """Of the doubtful validation tickets, the one most torn between two teams."""
    doubtful = np.array(by_doubt(router, valid)[:50])
    top_two = router.network(valid.counts.take(doubtful)).softmax(1).topk(2).values
    return int(doubtful[int((top_two[:, 0] - top_two[:, 1]).argmin())])
