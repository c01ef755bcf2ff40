"""The only place that measures on the test set, or on other labelled tickets held back."""

import math
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from ticketlab.core.analysis.coverage import Coverage
from ticketlab.core.analysis.looks import count_look
from ticketlab.core.analysis.threshold import ThresholdEffect, effect_of_threshold
from ticketlab.core.errors import LabError
from ticketlab.core.inputs.corpus import examples_of
from ticketlab.core.preparing.choosing import choose
from ticketlab.core.reading.load import load_dataset
from ticketlab.core.routing import TrainedRouter
from ticketlab.core.storage.store import Store
from ticketlab.core.storage.stored import StoredRun
from ticketlab.core.tickets import Dataset, Source, Ticket, gist
from ticketlab.core.training.measuring import measure

MOST_CONFUSED = 5


@dataclass(frozen=True)
class TeamScore:
    team: str
    tickets: int  # that belong to the team
    right: int  # of those, sent to it
    sent: int  # tickets sent to the team, rightly or not


@dataclass(frozen=True)
class Confusion:
    """Two teams that the router mixes up. The first loses more of its tickets to the second."""

    team: str
    sent_to: str
    tickets: int
    other_way: int


@dataclass(frozen=True)
class UnknownTeams:
    """Tickets of teams that the router lacks. They can only go wrong, or to a person."""

    teams: dict[str, int]  # name -> tickets, the largest first
    tickets: int
    caught: int  # that the router is unsure of

    @property
    def share_caught(self) -> float:
        return self.caught / self.tickets


@dataclass(frozen=True)
class Score:
    """On the tickets of the teams that the router knows."""

    tickets: int
    wrong: int
    loss: float
    accuracy: float
    interval: tuple[float, float]  # of the accuracy, at 95%
    teams: tuple[TeamScore, ...]
    look: int | None  # 1 for the first look at these tickets; None if it could not be counted
    seen: int = 0  # tickets that an earlier look had too
    unplaced_looks: int = 0  # by 0.1, at sets that may have had some of these tickets
    confused: tuple[Confusion, ...] = ()
    threshold: ThresholdEffect | None = None  # if the router has one
    unknown: UnknownTeams | None = None

    @property
    def coverage(self) -> Coverage:
        return Coverage(self.tickets, sum(not team.tickets for team in self.teams))


@dataclass(frozen=True)
class Overlap:
    """How many of some tickets a run has met before."""

    trained_on: int
    validated_on: int


def score_on_test_set(router: TrainedRouter, dataset: Dataset, store: Store) -> Score:
    if not dataset.test:
        raise LabError(f"{dataset.source.place} has no test set: it needs a test.csv.")
    return score_on(router, dataset.test, store, dataset.token_limit)


def score_on(
    router: TrainedRouter, tickets: Sequence[Ticket], store: Store, token_limit: int | None = None
) -> Score:
    """Any labelled tickets. This counts as a look at them."""
    teams = set(router.teams)
    known = [ticket for ticket in tickets if ticket.team in teams]
    if not known:
        raise LabError(
            f"None of these tickets has one of the router's teams. The first has "
            f"{tickets[0].team[:40]!r}, and the router's first is {router.teams[0][:40]!r}."
        )
    examples = examples_of(known, router.vocabulary, router.teams, token_limit)
    answers = measure(router.model, examples)
    per_team = (
        np.bincount(numbers, minlength=len(router.teams)).tolist()
        for numbers in (examples.teams, examples.teams[answers.right], answers.team)
    )
    given = [router.teams[number] for number in answers.team.tolist()]
    look = count_look(store, known)
    return Score(
        tickets=len(examples),
        wrong=answers.wrong,
        loss=answers.mean_loss,
        accuracy=answers.accuracy,
        interval=wilson_interval(answers.accuracy, len(examples)),
        teams=tuple(map(TeamScore, router.teams, *per_team)),
        look=look.number if look else None,
        seen=look.seen if look else 0,
        unplaced_looks=look.unplaced if look else 0,
        confused=most_confused([ticket.team for ticket in known], given),
        threshold=effect_of_threshold(router, known) if router.threshold else None,
        unknown=_unknown_teams(router, [t for t in tickets if t.team not in teams]),
    )


def most_confused(right: Sequence[str], given: Sequence[str]) -> tuple[Confusion, ...]:
    """The pairs of teams with the most mistakes between them, counting both ways."""
    mistakes = Counter(pair for pair in zip(right, given, strict=True) if pair[0] != pair[1])
    pairs = (
        Confusion(team, sent_to, tickets, mistakes[sent_to, team])
        for (team, sent_to), tickets in sorted(mistakes.items())
        if (tickets, sent_to) > (mistakes[sent_to, team], team)  # each pair once
    )
    return tuple(sorted(pairs, key=lambda pair: -pair.tickets - pair.other_way)[:MOST_CONFUSED])


def overlap(run: StoredRun, tickets: Sequence[Ticket], source: Source) -> Overlap | None:
    """None if the run's own tickets are no longer at that source, as they were."""
    with suppress(LabError):
        dataset = load_dataset(source)
        run.check_tickets(dataset)
        chosen = choose(dataset, run.settings, run.copies())
        train = {gist(each.text) for each in chosen.tickets + chosen.copies}
        valid = {gist(ticket.text) for ticket in dataset.valid} - train
        texts = [gist(ticket.text) for ticket in tickets]
        return Overlap(sum(t in train for t in texts), sum(t in valid for t in texts))
    return None


def wilson_interval(share: float, tickets: int) -> tuple[float, float]:
    """The 95% interval of a share. Unlike ±1.96 standard errors, it holds near 100%."""
    z = 1.959964
    centre = share + z**2 / (2 * tickets)
    reach = z * math.sqrt(share * (1 - share) / tickets + z**2 / (4 * tickets**2))
    scale = 1 + z**2 / tickets
    return max(0.0, (centre - reach) / scale), min(1.0, (centre + reach) / scale)


def _unknown_teams(router: TrainedRouter, tickets: Sequence[Ticket]) -> UnknownTeams | None:
    if not tickets:
        return None
    caught = sum(answer.unsure for answer in router.stream(ticket.text for ticket in tickets))
    teams = Counter(ticket.team for ticket in tickets)
    return UnknownTeams(dict(teams.most_common()), len(tickets), caught)
