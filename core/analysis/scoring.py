"""The only place that measures on the test set."""

import math
import secrets
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from ticketlab.core.errors import LabError
from ticketlab.core.inputs.corpus import examples_of
from ticketlab.core.routing import TrainedRouter
from ticketlab.core.storage.store import Store
from ticketlab.core.tickets import Dataset, fingerprint
from ticketlab.core.training.measuring import measure


@dataclass(frozen=True)
class TeamScore:
    team: str
    tickets: int  # that belong to the team
    right: int  # of those, sent to it
    sent: int  # tickets sent to the team, rightly or not


@dataclass(frozen=True)
class Score:
    tickets: int
    wrong: int
    loss: float
    accuracy: float
    interval: tuple[float, float]  # of the accuracy, at 95%
    teams: tuple[TeamScore, ...]
    look: int | None  # 1 for the first look at this test set; None if it could not be counted


def score_on_test_set(router: TrainedRouter, dataset: Dataset, store: Store) -> Score:
    if not dataset.test:
        raise LabError(f"{dataset.source.place} has no test set: it needs a test.csv.")
    examples = examples_of(dataset.test, router.vocabulary, router.teams, dataset.token_limit)
    answers = measure(router.model, examples)
    per_team = (
        np.bincount(teams, minlength=len(router.teams)).tolist()
        for teams in (examples.teams, examples.teams[answers.right], answers.team)
    )
    return Score(
        tickets=len(examples),
        wrong=answers.wrong,
        loss=answers.mean_loss,
        accuracy=answers.accuracy,
        interval=wilson_interval(answers.accuracy, len(examples)),
        teams=tuple(map(TeamScore, router.teams, *per_team)),
        look=_count_look(store, fingerprint(dataset.test)),
    )


def wilson_interval(share: float, tickets: int) -> tuple[float, float]:
    """The 95% interval of a share. Unlike ±1.96 standard errors, it holds near 100%."""
    z = 1.959964
    centre = share + z**2 / (2 * tickets)
    reach = z * math.sqrt(share * (1 - share) / tickets + z**2 / (4 * tickets**2))
    scale = 1 + z**2 / tickets
    return max(0.0, (centre - reach) / scale), min(1.0, (centre + reach) / scale)


def _count_look(store: Store, test_set: str) -> int | None:
    """One empty file for each look, so that two labs at once need no lock."""
    with suppress(OSError):
        looks = store.side_folder("looks")
        (looks / f"{test_set}-{secrets.token_hex(4)}").touch(mode=0o600)
        return len(list(looks.glob(f"{test_set}-*")))
    return None
