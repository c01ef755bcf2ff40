"""Training tickets whose label is probably wrong, found from the training tickets alone."""

import warnings
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from ticketlab.core.baseline import fit_tfidf
from ticketlab.core.corpus import team_numbers
from ticketlab.core.errors import LabError
from ticketlab.core.tickets import Dataset, Ticket
from ticketlab.core.tokens import tokenize

FOLDS = 5


@dataclass(frozen=True)
class Suspect:
    row: int  # in the training set
    ticket: Ticket
    suggested: str
    score: float  # by how much the suggested team beats the label; above 0, the judge disagrees


@lru_cache(maxsize=1)
def find_suspects(dataset: Dataset) -> list[Suspect]:
    """Training tickets, the most suspect first.

    Each is judged by a linear model that was trained without it, and so cannot have learned its
    label by heart. A team with fewer tickets than there are folds is not judged.
    """
    train, names = dataset.train, dataset.teams
    _, words = fit_tfidf([ticket.text for ticket in train], len(names), tokenize, longest_phrase=2)
    teams = team_numbers(train, names)
    judged = np.bincount(teams)[teams] >= FOLDS
    if len(set(teams[judged])) < 2:
        raise LabError(f"Finding suspects needs two teams with {FOLDS} or more training tickets.")
    shuffled = np.random.RandomState(0).permutation(len(train))  # numpy never changes this stream
    fold_of = np.empty(len(train), dtype=np.int64)
    fold_of[np.lexsort((shuffled, teams))] = np.arange(len(train)) % FOLDS

    suspects: list[Suspect] = []
    for fold in range(FOLDS):
        rows = np.flatnonzero(judged & (fold_of == fold))
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            judge = LinearSVC(C=0.3, random_state=0)
            judge.fit(words[fold_of != fold], teams[fold_of != fold])
        scores = judge.decision_function(words[rows])  # (tickets, teams), or (tickets,) for two
        if scores.ndim == 1:
            scores = np.stack([-scores, scores], axis=1)
        own = np.arange(len(rows)), np.searchsorted(judge.classes_, teams[rows])
        margins = scores - scores[own][:, None]
        margins[own] = -np.inf
        rivals, leads = judge.classes_[margins.argmax(1)], margins.max(1)
        suspects += (
            Suspect(row, train[row], names[rival], lead)
            for row, rival, lead in zip(rows.tolist(), rivals, leads.tolist(), strict=True)
        )
    return sorted(suspects, key=lambda suspect: (-suspect.score, suspect.row))


def usual_number(suspects: list[Suspect]) -> int:
    """Those that the judge disagrees with, but at most 1.5%: beyond that, most are just hard."""
    disputed = sum(suspect.score > 0 for suspect in suspects)
    return min(disputed, max(1, round(0.015 * len(suspects))))


def without_suspects(dataset: Dataset, number: int) -> tuple[Ticket, ...]:
    if number > len(dataset.train) // 2:
        raise LabError(
            f"--without-suspects can be at most {len(dataset.train) // 2:,}, which is half of "
            "these training tickets."
        )
    gone = {suspect.row for suspect in find_suspects(dataset)[:number]}
    return tuple(ticket for row, ticket in enumerate(dataset.train) if row not in gone)
