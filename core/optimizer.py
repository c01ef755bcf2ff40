"""AdamW in one pass over the weights."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.optim.adamw import adamw

from ticketlab.core.sparse import SparseGradient

_NUMBERS_AT_ONCE = 2**20  # a gradient of this size is still in the cache when it is used


class _Block(NamedTuple):
    """Some rows of one parameter, with AdamW's memory of them."""

    parameter: int
    rows: slice
    weights: Tensor
    means: Tensor
    squares: Tensor
    steps: Tensor


class AdamW:
    """`torch.optim.AdamW(fused=True)`, less the second that it takes to import the compiler.

    Rows that a batch leaves out still move by their momentum and decay, so no step can skip
    them. But the step goes block by block, and the whole first-layer gradient never exists.
    """

    def __init__(self, parameters: Iterable[Tensor], lr: float, weight_decay: float) -> None:
        self._lr, self._weight_decay = lr, weight_decay
        self._groups: list[list[_Block]] = [[]]
        for number, parameter in enumerate(parameters):
            height = max(1, _NUMBERS_AT_ONCE // parameter[0].numel())
            for start in range(0, len(parameter), height):
                if start:
                    self._groups.append([])
                rows = slice(start, start + height)
                weights = parameter.detach()[rows]
                memory = torch.zeros_like(weights), torch.zeros_like(weights), torch.zeros(())
                self._groups[-1].append(_Block(number, rows, weights, *memory))

    def step(self, gradients: Sequence[Tensor | SparseGradient]) -> None:
        for blocks in self._groups:
            adamw(
                [block.weights for block in blocks],
                [gradients[block.parameter][block.rows] for block in blocks],
                [block.means for block in blocks],
                [block.squares for block in blocks],
                [],
                [block.steps for block in blocks],
                fused=True,
                lr=self._lr,
                weight_decay=self._weight_decay,
                beta1=0.9,
                beta2=0.999,
                eps=1e-8,
                amsgrad=False,
                maximize=False,
            )
