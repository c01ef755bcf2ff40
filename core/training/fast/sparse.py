"""`nn.Linear` for bags of words: the same sums, with the zeros left out."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from ticketlab.core.inputs.counts import Counts, Floats, Indices
from ticketlab.core.training.fast.threads import torch_threads

_NUMBERS_AT_ONCE = 2**19


@dataclass
class Handover:
    """What the sparse layer and `FastAdamW` tell each other. It takes the place of `.grad`."""

    gradient: "SparseGradient | None" = None
    threads: int = 1

    def __deepcopy__(self, memo: object) -> None:
        """A copy of the layer is no longer the one that this optimizer trains."""


class SparseLinear(nn.Module):
    """Its weight is (inputs, outputs), so that one token's weights lie side by side in memory.

    Its first weights and its `state_dict()` are those of `nn.Linear`. With any optimizer but
    `FastAdamW`, the weight gets an ordinary `.grad`.
    """

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        dense = nn.Linear(inputs, outputs)
        self.weight, self.bias = nn.Parameter(dense.weight.detach().T.contiguous()), dense.bias
        self.handover: Handover | None = None
        self._row_of: Indices | None = None  # for each column; None while they are in order
        self.register_state_dict_post_hook(_as_in_nn_linear)  # type: ignore[no-untyped-call]
        self.register_load_state_dict_pre_hook(_from_nn_linear)  # type: ignore[no-untyped-call]

    def forward(self, counts: Counts) -> Tensor:
        given = self.weight, self.bias, self.by_row(counts), self.handover
        sums: Tensor = _Sums.apply(*given)  # type: ignore[no-untyped-call]
        return sums

    def weights_of(self, counts: Counts) -> Tensor:
        """(entries, outputs): the weights that each entry is multiplied with."""
        return self.weight.detach()[self.by_row(counts).columns.tolist()]

    def move_to_the_end(self, columns: NDArray[np.bool_]) -> None:
        """Keep these columns' weights in the last rows. The output stays the same."""
        if columns.any():
            order = columns.argsort(kind="stable")
            self.weight.data, self._row_of = self.in_column_order()[order], order.argsort()

    def in_column_order(self) -> Tensor:
        return self.weight.detach() if self._row_of is None else self.weight.detach()[self._row_of]

    def by_row(self, counts: Counts) -> Counts:
        """With each column replaced by its row of the weight."""
        if self._row_of is None:
            return counts
        return replace(counts, columns=self._row_of[counts.columns])


def first_layer(network: nn.Module) -> SparseLinear:
    return next(layer for layer in network.modules() if isinstance(layer, SparseLinear))


def _as_in_nn_linear(layer: SparseLinear, state: dict[str, Tensor], prefix: str, *_: Any) -> None:
    state[f"{prefix}weight"] = layer.in_column_order().T


def _from_nn_linear(layer: SparseLinear, state: dict[str, Tensor], prefix: str, *_: Any) -> None:
    if (weight := state.get(f"{prefix}weight")) is not None and weight.dim() == 2:
        row_of = layer._row_of
        state[f"{prefix}weight"] = weight.T if row_of is None else weight.T[row_of.argsort()]


class _Sums(torch.autograd.Function):
    """counts @ weight + bias, and its gradients."""

    @staticmethod
    def forward(
        context: Any, weight: Tensor, bias: Tensor, counts: Counts, handover: Handover | None
    ) -> Tensor:
        context.counts, context.rows, context.handover = counts, len(weight), handover
        with torch_threads(handover.threads if handover else 1):
            return _times(counts, weight.detach()).add_(bias)

    @staticmethod
    def backward(context: Any, *of_outputs: Tensor) -> tuple[Tensor | None, Tensor, None, None]:
        upstream, handover, dense = of_outputs[0].contiguous(), context.handover, None
        if context.needs_input_grad[0]:
            gradient = SparseGradient(context.counts.transposed(context.rows), upstream)
            if handover and handover.gradient is None:
                handover.gradient = gradient
            else:  # autograd adds it to `.grad`, as it does for any layer
                dense = gradient[0 : context.rows]
        return dense, upstream.sum(0), None, None


@dataclass(frozen=True)
class SparseGradient:
    """counts.T @ upstream. Its rows are worked out when they are asked for."""

    by_token: Counts
    upstream: Tensor

    def __getitem__(self, rows: slice | Indices) -> Tensor:
        if isinstance(rows, slice):
            return _times(self.by_token.between(rows.start, rows.stop), self.upstream)
        return _times(self.by_token.take(rows), self.upstream)


def rows_at_once(matrix: Tensor) -> int:
    """So many that their gradient is still in the cache when it is used."""
    return max(1, _NUMBERS_AT_ONCE // matrix.shape[1:].numel())


def scaled_rows(matrix: Tensor, rows: Indices, factors: Floats) -> Tensor:
    return _times(Counts(np.arange(len(rows) + 1), rows, factors), matrix)


def put_rows(matrix: Tensor, rows: Indices, values: Tensor) -> None:
    # torch copies one element at a time, so let each be four numbers wide where that fits.
    element = matrix.dtype if matrix.shape[1] % 4 else torch.complex128
    matrix.view(element).index_copy_(0, torch.from_numpy(rows), values.view(element))


def _times(counts: Counts, matrix: Tensor) -> Tensor:
    """counts @ matrix: for each row, a weighted sum of a few of the matrix's rows."""
    columns = torch.from_numpy(counts.columns.astype(np.int64, copy=False))
    offsets, values = torch.from_numpy(counts.offsets), torch.from_numpy(counts.values)
    # `nn.functional.embedding_bag` calls this, after checks that a small batch would feel.
    sums, *_ = torch.embedding_bag(
        matrix, columns, offsets, per_sample_weights=values, include_last_offset=True
    )
    return sums
