"""Tickets as the trainer takes them: numbers only, and nothing of the test set."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ticketlab.core.inputs.counts import Counts, Indices
from ticketlab.core.inputs.tokenized import Tokenized
from ticketlab.core.inputs.vocabulary import Vocabulary
from ticketlab.core.tickets import Copy, Ticket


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
    tickets: Sequence[Ticket], vocabulary: Vocabulary, teams: Sequence[str], token_limit: int | None
) -> Examples:
    counts = vocabulary.count([ticket.text for ticket in tickets], token_limit)
    return Examples(counts, team_numbers(tickets, teams))


def count_tickets(
    train: tuple[Ticket, ...],
    planted: tuple[int, ...],
    copies: tuple[Copy, ...],
    valid: tuple[Ticket, ...],
    teams: tuple[str, ...],
    token_limit: int | None,
    **counting: Any,
) -> Corpus:
    """`counting` are the settings of that step."""
    # Copies stay out of the vocabulary: they would make every rare word one that is seen twice.
    tokenized = Tokenized(ticket.text for ticket in train)
    vocabulary = Vocabulary.learn(tokenized, **counting)
    counts = vocabulary.count(tokenized, token_limit)
    if copies:
        copied = vocabulary.count([copy.text for copy in copies], token_limit)
        counts = Counts.join([counts, copied])
    return Corpus(
        vocabulary,
        teams,
        train=Examples(counts, team_numbers([*train, *copies], teams)),
        valid=examples_of(valid, vocabulary, teams, token_limit),
        planted=np.array(planted, dtype=np.int64),
        copies=copies,
    )
