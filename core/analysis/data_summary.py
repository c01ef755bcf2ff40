"""What is in a set of tickets, before any training."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ticketlab.core.inputs.tokenized import Tokenized
from ticketlab.core.inputs.vocabulary import Vocabulary
from ticketlab.core.settings import Settings, Step
from ticketlab.core.tickets import Dataset, gist


@dataclass(frozen=True)
class DataSummary:
    dataset: Dataset
    per_team: dict[str, dict[str, int]]  # team -> split -> tickets
    lengths: tuple[int, int, int]  # shortest, median and longest training ticket, in tokens
    vocabulary: Vocabulary
    conflicts: dict[str, list[str]]  # a text -> the different teams that its duplicates have
    shared: dict[tuple[str, str], int]  # two splits -> texts that are in both


def data_summary(dataset: Dataset, settings: Settings) -> DataSummary:
    splits = {"train": dataset.train, "valid": dataset.valid, "test": dataset.test}
    sizes = {split: Counter(ticket.team for ticket in tickets) for split, tickets in splits.items()}
    tokenized = Tokenized(ticket.text for ticket in dataset.train)
    lengths = np.diff(tokenized.offsets)

    texts: dict[str, set[str]] = {split: set() for split in splits}
    first_team: dict[str, str] = {}
    conflicts: dict[str, set[str]] = defaultdict(set)
    for split, tickets in splits.items():
        for ticket in tickets:
            text = gist(ticket.text)
            texts[split].add(text)
            if first_team.setdefault(text, ticket.team) != ticket.team:
                conflicts[text] |= {first_team[text], ticket.team}
    shared = {(a, b): len(texts[a] & texts[b]) for a, b in combinations(splits, 2)}
    return DataSummary(
        dataset,
        per_team={team: {split: sizes[split][team] for split in splits} for team in dataset.teams},
        lengths=(int(lengths.min()), int(np.median(lengths)), int(lengths.max())),
        vocabulary=Vocabulary.learn(tokenized, **settings.of_step(Step.COUNTING)),
        conflicts={text: sorted(teams) for text, teams in conflicts.items()},
        shared={pair: count for pair, count in shared.items() if count},
    )
