"""Training tickets whose label is probably wrong, found from the training tickets alone."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ticketlab.core.errors import LabError
from ticketlab.core.inputs.corpus import team_numbers
from ticketlab.core.system.limits import give_back_free_memory
from ticketlab.core.tickets import Dataset, Ticket

FOLDS = 5


@dataclass(frozen=True)
class Suspect:
    row: int  # in the training set
    ticket: Ticket
    suggested: str
    score: float  # by how much the suggested team beats the label; above 0, the judge disagrees


def find_suspects(dataset: Dataset) -> list[Suspect]:
    """Training tickets, the most suspect first.

    Each is judged by a linear model that was trained without it, and so cannot have learned its
    label by heart. A team with fewer tickets than there are folds is not judged.
    """
    suspects = _judge(dataset.train, dataset.teams)
    give_back_free_memory()
    return suspects


@lru_cache(maxsize=2)  # by the tickets themselves, so any set that holds them finds it
def _judge(train: tuple[Ticket, ...], names: tuple[str, ...]) -> list[Suspect]:
    # scikit-learn takes a second and 70 MB to load, and most runs never need it.
    from ticketlab.core.inputs import linear  # noqa: PLC0415

    words = linear.words_and_pairs((ticket.text for ticket in train), len(names))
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
        others = fold_of != fold
        judge = linear.fit_svm(words[others], teams[others], strength=0.3)
        scores = linear.svm_scores(judge, words[rows])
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
