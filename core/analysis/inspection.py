"""The validation tickets behind an epoch's figures."""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np

from ticketlab.core.inputs.corpus import Corpus
from ticketlab.core.inputs.counts import Indices
from ticketlab.core.routing import TrainedRouter
from ticketlab.core.tickets import Dataset, normalise
from ticketlab.core.training.measuring import Answers


@dataclass(frozen=True)
class Filter:
    wrong_only: bool = False
    team: str | None = None  # the right one
    text: str = ""


@dataclass(frozen=True)
class Cost:
    """What one ticket adds to the mean loss."""

    p_right: float
    loss: float
    of_mean: float
    share: float


@dataclass(frozen=True)
class Triage:
    """Where the tickets end up if the unsure ones go to a person."""

    to_person: int
    wrong_team: int
    right_team: int


class Inspector:
    def __init__(self, dataset: Dataset, corpus: Corpus) -> None:
        self.tickets, self.teams, self._corpus = dataset.valid, dataset.teams, corpus
        self._has_word = np.array(corpus.vocabulary.knows_a_word(corpus.valid.counts))
        self._search, self._found = "", np.ones(len(self.tickets), dtype=bool)

    def by_loss(self, answers: Answers, only: Filter) -> Indices:
        """The rows that pass the filter, the highest loss first."""
        if only.text != self._search:
            wanted, self._search = normalise(only.text), only.text
            self._found = np.array([wanted in normalise(ticket.text) for ticket in self.tickets])
        passing = self._found & ~answers.right if only.wrong_only else self._found
        if only.team in self.teams:
            passing = passing & (self._corpus.valid.teams == self.teams.index(only.team))
        rows = np.flatnonzero(passing)
        return rows[np.argsort(-answers.loss[rows], kind="stable")]

    def cost(self, answers: Answers, row: int) -> Cost:
        loss, mean = float(answers.loss[row]), answers.mean_loss
        of_mean = loss / len(self.tickets)
        return Cost(math.exp(-loss), loss, of_mean, of_mean / mean if mean else 0)

    def confusion(self, answers: Answers) -> Counter[tuple[int, int]]:
        """(right team, team given) -> tickets."""
        pairs = self._corpus.valid.teams * len(self.teams) + answers.team
        found, times = (each.tolist() for each in np.unique(pairs, return_counts=True))
        return Counter({divmod(p, len(self.teams)): n for p, n in zip(found, times, strict=True)})

    def triage(self, answers: Answers, unsure_below: float) -> Triage:
        """By the same rule as `TrainedRouter.route`."""
        sure = self._has_word & (answers.confidence.astype(np.float64) >= unsure_below)
        right = int((sure & answers.right).sum())
        return Triage(int((~sure).sum()), int(sure.sum()) - right, right)

    def pushing_words(self, router: TrainedRouter, row: int) -> tuple[str, list[tuple[str, float]]]:
        """The router's team, and what each input adds to that team's lead over the runner-up."""
        counts = self._corpus.valid.counts.between(row, row + 1)
        first, pushes = router.model.log_probabilities(counts).argmax(), router.model.pushes(counts)
        tokens = map(router.vocabulary.token_at, counts.columns.tolist())
        ranked = sorted(zip(tokens, pushes.tolist(), strict=True), key=lambda token: -token[1])
        return self.teams[int(first)], ranked
