"""One step for all of the router's weights."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from ticketlab.core.adamw import AdamW
from ticketlab.core.counts import Indices
from ticketlab.core.rare import RareRows
from ticketlab.core.sparse import SparseGradient, rows_at_once


class _Block(NamedTuple):
    """Some rows of one parameter, with AdamW's memory of them."""

    parameter: int
    rows: slice
    weights: Tensor
    means: Tensor
    squares: Tensor


class Optimizer:
    """It goes block by block, so the whole first-layer gradient never exists."""

    def __init__(self, parameters: Iterable[Tensor], adamw: AdamW, rare: int) -> None:
        """The first parameter is the sparse layer's weight, and its last `rare` rows are rare."""
        self._adamw = adamw
        sparse, *others = parameters
        common = len(sparse) - rare
        self._rare = RareRows(sparse, common, adamw) if rare else None
        self._groups: list[list[_Block]] = [[]]
        for number, parameter in enumerate([sparse[:common], *others]):
            height = rows_at_once(parameter)
            for start in range(0, len(parameter), height):
                if start:
                    self._groups.append([])
                rows = slice(start, min(start + height, len(parameter)))
                weights = parameter[rows]
                memory = torch.zeros_like(weights), torch.zeros_like(weights)
                self._groups[-1].append(_Block(number, rows, weights, *memory))

    def plan(self, batches: Iterable[Indices]) -> None:
        """Before each epoch, with the sparse layer's rows that each of its batches reads."""
        if self._rare:
            self._rare.plan(batches)

    def step(self, gradients: Sequence[Tensor | SparseGradient]) -> None:
        self._adamw.next_step()
        if self._rare:
            assert isinstance(gradients[0], SparseGradient)
            self._rare.step(gradients[0])
        self._groups.reverse()  # begin with the blocks that are still in the cache
        for blocks in self._groups:
            self._adamw.update(
                [block.weights for block in blocks],
                [gradients[block.parameter][block.rows] for block in blocks],
                [block.means for block in blocks],
                [block.squares for block in blocks],
            )
