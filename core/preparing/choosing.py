"""Which tickets a run trains on, and with which labels. It never touches validation or test."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ticketlab.core.augment.rules import automatic_copies
from ticketlab.core.errors import LabError
from ticketlab.core.settings import Settings
from ticketlab.core.suspects import find_suspects
from ticketlab.core.tickets import Copy, Dataset, Ticket


@dataclass(frozen=True)
class Chosen:
    tickets: tuple[Ticket, ...]
    planted: tuple[int, ...]  # rows of `tickets` whose label is wrong on purpose
    copies: tuple[Copy, ...]
    labelled: Dataset  # the share with its noise, before any suspect is left out


def choose(dataset: Dataset, settings: Settings, copies: Sequence[Copy] = ()) -> Chosen:
    """A share, then noise, then suspects out, then copies in.

    `copies`, if given, take the place of those that the settings would make.
    """
    rows = _share(dataset.train, settings)
    new_teams = _noise(dataset, rows, settings)
    tickets = {row: dataset.train[row] for row in rows}
    planted = {row for row in rows if tickets[row].id in dataset.planted} | new_teams.keys()
    tickets |= {row: tickets[row]._replace(team=team) for row, team in new_teams.items()}
    labelled = dataset
    if len(rows) < len(dataset.train) or new_teams:
        ids = frozenset(tickets[row].id for row in planted)
        labelled = replace(dataset, train=tuple(tickets.values()), planted=ids)

    for place in _suspects(labelled, settings.without_suspects):
        del tickets[rows[place]]
    train = tuple(tickets.values())
    if copies:  # a copy goes where its source goes, and has its label
        present = {ticket.id for ticket in train}
        moved = {dataset.train[row].id: team for row, team in new_teams.items()}
        gone = {ticket.id for ticket in dataset.train} - present
        copies = [
            copy._replace(team=moved.get(copy.source_id, copy.team))
            for copy in copies
            if copy.source_id not in gone
        ]
    return Chosen(
        train,
        tuple(place for place, row in enumerate(tickets) if row in planted),
        tuple(copies or automatic_copies(train, settings)),
        labelled,
    )


def _chance(settings: Settings, purpose: int) -> np.random.RandomState:
    """A stream for each purpose, so that one setting never changes what another draws."""
    return np.random.RandomState([settings.seed, purpose])  # numpy never changes this stream


def _share(train: Sequence[Ticket], settings: Settings) -> list[int]:
    """The rows that are used. Each team gives its share, rounded up, so none is left empty.

    They are the first in one shuffled order, so a smaller share is a part of each larger one.
    """
    if settings.train_share == 1:
        return list(range(len(train)))
    sizes = Counter(ticket.team for ticket in train)
    # Without `round`, 0.07 × 100 is a little over 7, and would become 8.
    room = {team: math.ceil(round(settings.train_share * n, 9)) for team, n in sizes.items()}
    rows = []
    for row in _chance(settings, 1).permutation(len(train)).tolist():
        if room[train[row].team]:
            room[train[row].team] -= 1
            rows.append(row)
    return sorted(rows)


def _noise(dataset: Dataset, rows: list[int], settings: Settings) -> dict[int, str]:
    """The rows that the noise gives another team. A drawn team can be the one that it had."""
    if not settings.label_noise:
        return {}
    chance, everything = _chance(settings, 2), len(dataset.train)
    turn, drawn = chance.permutation(everything), chance.randint(0, len(dataset.teams), everything)
    noisy = sorted(rows, key=turn.__getitem__)[: round(settings.label_noise * len(rows))]
    teams = {row: dataset.teams[drawn[row]] for row in noisy}
    return {row: team for row, team in teams.items() if team != dataset.train[row].team}


def _suspects(dataset: Dataset, number: int) -> list[int]:
    if number > len(dataset.train) // 2:
        raise LabError(
            f"--without-suspects can be at most {len(dataset.train) // 2:,}, which is half of "
            "these training tickets."
        )
    return [suspect.row for suspect in find_suspects(dataset)[:number]] if number else []
