"""AdamW in one pass over the weights."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from ticketlab.core.sparse import SparseGradient

_NUMBERS_AT_ONCE = 2**19  # a gradient of this size is still in the cache when it is used


class _Block(NamedTuple):
    """Some rows of one parameter, with AdamW's memory of them."""

    parameter: int
    rows: slice
    weights: Tensor
    means: Tensor
    squares: Tensor


class AdamW:
    """The kernel of `torch.optim.AdamW(fused=True)`, without its imports and its bookkeeping.

    Rows that a batch leaves out still move by their momentum and decay, so no step can skip
    them. But the step goes block by block, and the whole first-layer gradient never exists.
    """

    def __init__(self, parameters: Iterable[Tensor], lr: float, weight_decay: float) -> None:
        self._lr, self._weight_decay = lr, weight_decay
        self._steps = torch.zeros(())
        self._groups: list[list[_Block]] = [[]]
        for number, parameter in enumerate(parameters):
            height = max(1, _NUMBERS_AT_ONCE // parameter[0].numel())
            for start in range(0, len(parameter), height):
                if start:
                    self._groups.append([])
                rows = slice(start, start + height)
                weights = parameter.detach()[rows]
                memory = torch.zeros_like(weights), torch.zeros_like(weights)
                self._groups[-1].append(_Block(number, rows, weights, *memory))

    def step(self, gradients: Sequence[Tensor | SparseGradient]) -> None:
        self._steps += 1
        self._groups.reverse()  # begin with the blocks that are still in the cache
        for blocks in self._groups:
            torch._fused_adamw_(
                [block.weights for block in blocks],
                [gradients[block.parameter][block.rows] for block in blocks],
                [block.means for block in blocks],
                [block.squares for block in blocks],
                [],
                [self._steps] * len(blocks),
                lr=self._lr,
                weight_decay=self._weight_decay,
                beta1=0.9,
                beta2=0.999,
                eps=1e-8,
                amsgrad=False,
                maximize=False,
            )
