"""`torch.optim.AdamW`, for a network whose first layer is sparse."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from ticketlab.core.inputs.counts import Counts
from ticketlab.core.training.fast.adamw import AdamW
from ticketlab.core.training.fast.rare import RareRows
from ticketlab.core.training.fast.sparse import (
    Handover,
    SparseGradient,
    first_layer,
    rows_at_once,
)
from ticketlab.core.training.fast.threads import SpareCores


class _Block(NamedTuple):
    """Some rows of one parameter, with AdamW's two running averages for them."""

    parameter: nn.Parameter
    rows: slice | None  # None: all
    weights: Tensor
    means: Tensor
    squares: Tensor


class FastAdamW:
    """It goes block by block, so the whole first-layer gradient never exists.

    Threads take whole rows, and no sum's order changes, so their number never changes a run.
    """

    def __init__(
        self,
        network: nn.Module,
        lr: float,
        weight_decay: float,
        rare_columns: NDArray[np.bool_],
        threads: int,
    ) -> None:
        _reuse_freed_memory()
        self._adamw, self._cores = AdamW(lr, weight_decay), SpareCores(threads)
        self._parameters = list(network.parameters())
        layer = self._layer = first_layer(network)
        self._handover = layer.handover = Handover()
        layer.move_to_the_end(rare_columns)
        common, height = int((~rare_columns).sum()), rows_at_once(layer.weight)
        self._rare = None
        if rare_columns.any():
            self._rare = RareRows(layer.weight.detach(), common, self._adamw)
        self._groups = [
            [_block(layer.weight, slice(start, min(start + height, common)))]
            for start in range(0, common, height)
        ] or [[]]
        self._groups[-1] += (_block(p) for p in self._parameters if p is not layer.weight)

    def plan(self, batches: Iterable[Counts]) -> None:
        """Call it before each epoch, with the inputs of the batches to come."""
        if self._rare:
            self._rare.plan(self._layer.by_row(b).columns.astype(np.int64) for b in batches)

    def zero_grad(self) -> None:
        self._handover.gradient = None
        for parameter in self._parameters:
            parameter.grad = None

    def step(self) -> None:
        self._adamw.next_step()
        with self._cores.borrowed():
            if self._rare:
                self._step_rare_rows(self._rare)
            self._groups.reverse()  # begin with the blocks that are still in the cache
            for blocks in self._groups:
                found = [(b, g) for b in blocks if (g := self._gradient(b)) is not None]
                if found:
                    self._adamw.update(
                        [block.weights for block, _ in found],
                        [gradient for _, gradient in found],
                        [block.means for block, _ in found],
                        [block.squares for block, _ in found],
                    )
        self._handover.threads = self._cores.threads()

    def _step_rare_rows(self, rare: RareRows) -> None:
        if self._layer.weight.grad is not None:
            raise RuntimeError(
                "Rare rows need a gradient from one batch alone, and this one is from more. "
                "Call zero_grad() for each batch, or train with torch.optim.AdamW."
            )
        if self._handover.gradient:
            rare.step(self._handover.gradient)

    def _gradient(self, block: _Block) -> Tensor | None:
        dense = block.parameter.grad
        if block.rows is None:
            return dense
        sparse: SparseGradient | None = self._handover.gradient
        if dense is None:
            return sparse[block.rows] if sparse else None
        return dense[block.rows] + sparse[block.rows] if sparse else dense[block.rows]


def _block(parameter: nn.Parameter, rows: slice | None = None) -> _Block:
    weights = parameter.detach()[rows] if rows else parameter.detach()
    return _Block(parameter, rows, weights, torch.zeros_like(weights), torch.zeros_like(weights))


def _reuse_freed_memory() -> None:
    # Once glibc has freed a block this large, it keeps smaller ones for reuse. Otherwise each
    # gradient and each saved router is fresh memory, whose page faults cost a fifth of an epoch.
    torch.empty(30 * 2**20, dtype=torch.uint8)
