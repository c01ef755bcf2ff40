"""Tickets as the trainer takes them: numbers only, and nothing of the test set."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ticketlab.core.augment import automatic_copies
from ticketlab.core.counts import Counts, Indices
from ticketlab.core.settings import Settings
from ticketlab.core.tickets import Copy, Dataset, Ticket
from ticketlab.core.vocabulary import Tokenized, Vocabulary


@dataclass(frozen=True)
class Examples:
    counts: Counts
    teams: Indices  # each ticket's right team

    def __len__(self) -> int:
        return len(self.teams)

    def batches(self, order: Indices, size: int) -> Iterator["Examples"]:
        """The rows in that order, `size` at a time."""
        for rows in np.split(order, range(32 * size, len(order), 32 * size)):
            counts, teams = self.counts.take(rows), self.teams[rows]  # one gather for many batches
            for start in range(0, len(rows), size):
                yield Examples(counts.between(start, start + size), teams[start : start + size])


@dataclass(frozen=True, eq=False)
class Corpus:
    vocabulary: Vocabulary
    teams: tuple[str, ...]
    train: Examples
    valid: Examples
    planted: Indices  # rows of `train` with a planted wrong label
    copies: tuple[Copy, ...]  # the last rows of `train`

    def parameters(self, hidden: int) -> int:
        return (len(self.vocabulary) + 1) * hidden + (hidden + 1) * len(self.teams)


def team_numbers(tickets: Sequence[Ticket | Copy], teams: Sequence[str]) -> Indices:
    number = {team: index for index, team in enumerate(teams)}
    return np.array([number[ticket.team] for ticket in tickets], dtype=np.int64)


def examples_of(
    tickets: Sequence[Ticket], vocabulary: Vocabulary, teams: Sequence[str]
) -> Examples:
    return Examples(vocabulary.count([t.text for t in tickets]), team_numbers(tickets, teams))


def prepare(dataset: Dataset, settings: Settings, copies: Sequence[Copy] = ()) -> Corpus:
    """Count the words. `copies`, if given, take the place of those that `settings` would make."""
    that_matter = Settings(
        max_vocabulary=settings.max_vocabulary,
        without_suspects=settings.without_suspects,
        augment=settings.augment,
        seed=0 if settings.augment == "none" else settings.seed,
    )
    return _prepare(dataset, that_matter, tuple(copies))


@lru_cache(maxsize=2)  # a restart, or the next run of a comparison, counts nothing again
def _prepare(dataset: Dataset, settings: Settings, copies: Sequence[Copy]) -> Corpus:
    train = dataset.train
    if settings.without_suspects:
        from ticketlab.core.suspects import without_suspects  # scikit-learn takes a second to load

        train = without_suspects(dataset, settings.without_suspects)
        gone = {ticket.id for ticket in dataset.train} - {ticket.id for ticket in train}
        copies = [copy for copy in copies if copy.source_id not in gone]
    if not copies:
        copies = automatic_copies(train, settings)

    # Copies stay out of the vocabulary: they would make every rare word one that is seen twice.
    tokenized = Tokenized(ticket.text for ticket in train)
    vocabulary = Vocabulary.learn(tokenized, settings.max_vocabulary, dataset.token_limit)
    counts = vocabulary.count(tokenized)
    if copies:
        counts = Counts.join([counts, vocabulary.count([copy.text for copy in copies])])
    return Corpus(
        vocabulary,
        dataset.teams,
        train=Examples(counts, team_numbers([*train, *copies], dataset.teams)),
        valid=examples_of(dataset.valid, vocabulary, dataset.teams),
        planted=np.flatnonzero([ticket.id in dataset.planted for ticket in train]),
        copies=tuple(copies),
    )
