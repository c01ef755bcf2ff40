"""Rare tokens' weights, which take all their steps until their next use in one go.

A row that a batch leaves out has no gradient, but it still moves: by its fading momentum, and
by decay. In a large vocabulary, moving all those rows at every step would be most of an epoch.
"""

from collections.abc import Iterable

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ticketlab.core.inputs.corpus import Corpus
from ticketlab.core.inputs.counts import Indices
from ticketlab.core.settings import Settings
from ticketlab.core.training.fast.adamw import MOST_DECAY_TO_SUM, NEVER_IDLE, AdamW
from ticketlab.core.training.fast.sparse import SparseGradient, put_rows, rows_at_once, scaled_rows

_RARE_BELOW = 0.25  # uses in a batch. Picking a row out costs several steps in place.
_WORTH_IT_FROM = 2**21  # weights. Fewer stay in the processor's cache, where steps are cheap.


def rare_columns(corpus: Corpus, settings: Settings) -> NDArray[np.bool_]:
    """Which columns to treat as rare. A router of the lesson's size has none."""
    uses = np.zeros(len(corpus.vocabulary), np.int64)
    np.add.at(uses, corpus.train.counts.columns, 1)  # `bincount` would copy them to 64 bits
    rare = uses * settings.batch_size / len(corpus.train) < _RARE_BELOW
    worth_it = int(rare.sum()) * settings.hidden >= _WORTH_IT_FROM
    return rare & (worth_it and settings.lr * settings.weight_decay <= MOST_DECAY_TO_SUM)


class RareRows:
    """The weight's rows from `first` on. Each is right when it is read, and at an epoch's end."""

    def __init__(self, weight: Tensor, first: int, adamw: AdamW) -> None:
        weights, self._first, self._adamw = weight[first:], first, adamw
        self._tables = weights, torch.zeros_like(weights), torch.zeros_like(weights)
        self._visits: list[tuple[Indices, Indices]] = []  # the epoch's last step comes first

    def plan(self, batches: Iterable[Indices]) -> None:
        """For each step, note its rows and for how many steps each is then idle."""
        used = [np.unique(rows[rows >= self._first]) - self._first for rows in batches]
        every_row = np.arange(len(self._tables[0]))
        for step in range(len(used)):
            if step == 0 or self._adamw.steps + 1 + step in NEVER_IDLE:
                used[step] = every_row  # step 0 brings each row as far as its first use
        next_use = np.full(len(every_row), len(used))
        for step, rows in reversed(list(enumerate(used))):
            self._visits.append((rows, next_use[rows] - step - 1))
            next_use[rows] = step

    def step(self, gradient: SparseGradient) -> None:
        rows, idle = self._visits.pop()
        height = rows_at_once(self._tables[0])
        for start in range(0, len(rows), height):
            self._visit(rows[start : start + height], idle[start : start + height], gradient)

    def _visit(self, rows: Indices, idle: Indices, gradient: SparseGradient) -> None:
        before, after = self._adamw.with_idle_steps(idle)
        weights, means, squares = taken = [
            scaled_rows(table, rows, factors)
            for table, factors in zip(self._tables, before, strict=True)
        ]
        scaled = gradient[self._first + rows].mul_(torch.from_numpy(before[1])[:, None])
        self._adamw.update([weights], [scaled], [means], [squares])
        for table, values, factors in zip(self._tables, taken, after, strict=True):
            put_rows(table, rows, values.mul_(torch.from_numpy(factors)[:, None]))
