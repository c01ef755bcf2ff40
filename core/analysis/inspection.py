"""The validation tickets behind an epoch's figures."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ticketlab.core.inputs.corpus import Corpus
from ticketlab.core.inputs.counts import Indices
from ticketlab.core.routing import TrainedRouter
from ticketlab.core.suspects import Suspect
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


@dataclass(frozen=True)
class Pushes:
    """Why one epoch's router chose a team."""

    epoch: int
    team: str
    words: list[tuple[str, float]]  # what each adds to its lead over the next team, largest first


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

    def mistakes_by_sureness(self, answers: Answers, limits: Sequence[float]) -> list[int]:
        """How many mistakes are less sure than the first limit, between each two, and beyond."""
        bins = np.digitize(answers.confidence[~answers.right], limits)
        return [int(n) for n in np.bincount(bins, minlength=len(limits) + 1)]

    def triage(self, answers: Answers, unsure_below: float) -> Triage:
        sure = self._sure(answers, unsure_below)
        right = int((sure & answers.right).sum())
        return Triage(int((~sure).sum()), int(sure.sum()) - right, right)

    def sure_mistakes(self, answers: Answers, unsure_below: float | None = None) -> list[int]:
        """The wrong rows, the surest first. With a threshold, those that no person would see."""
        wrong = ~answers.right
        if unsure_below is not None:
            wrong &= self._sure(answers, unsure_below)
        rows = np.flatnonzero(wrong)
        return [int(row) for row in rows[np.argsort(-answers.confidence[rows], kind="stable")]]

    def pushing_words(self, router: TrainedRouter, row: int) -> Pushes:
        counts = self._corpus.valid.counts.between(row, row + 1)
        amounts, team = router.model.pushes(counts), router.model.log_probabilities(counts).argmax()
        words = router.vocabulary.by_word(self.tickets[row].text, counts, amounts)
        return Pushes(router.epoch, self.teams[int(team)], words)

    def _sure(self, answers: Answers, unsure_below: float) -> NDArray[np.bool_]:
        """By the same rule as `TrainedRouter.route`."""
        sure: NDArray[np.bool_] = self._has_word & (
            answers.confidence.astype(float) >= unsure_below
        )
        return sure


def planted_among(suspects: Iterable[Suspect], dataset: Dataset) -> int:
    return sum(suspect.ticket.id in dataset.planted for suspect in suspects)
