"""`nn.Linear` for bags of words: the same sums, with the zeros left out."""

from dataclasses import dataclass, replace

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from ticketlab.core.cores import torch_threads
from ticketlab.core.counts import Counts, Floats, Indices

_NUMBERS_AT_ONCE = 2**19


class SparseLinear(nn.Module):
    """Its weight is (inputs, outputs), so that one token's weights lie side by side in memory."""

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        super().__init__()
        self.weight, self.bias = nn.Parameter(weight), nn.Parameter(bias)
        self.threads = 1
        self._row_of: Indices | None = None  # for each column; None while they are in order

    def forward(self, counts: Counts) -> Tensor:
        with torch_threads(self.threads):
            return _times(self.by_row(counts), self.weight).add_(self.bias)

    def gradients(self, counts: Counts, upstream: Tensor) -> tuple["SparseGradient", Tensor]:
        """Of the weight and the bias, given that of the output."""
        by_token = self.by_row(counts).transposed(len(self.weight))
        return SparseGradient(by_token, upstream), upstream.sum(0)

    def move_to_the_end(self, columns: NDArray[np.bool_]) -> None:
        """Keep these columns' weights in the last rows. The output stays the same."""
        if columns.any():
            order = columns.argsort(kind="stable")
            self.weight.data, self._row_of = self.in_column_order()[order], order.argsort()

    def in_column_order(self) -> Tensor:
        return self.weight.detach() if self._row_of is None else self.weight[self._row_of]

    def by_row(self, counts: Counts) -> Counts:
        """With each column replaced by its row of the weight."""
        if self._row_of is None:
            return counts
        return replace(counts, columns=self._row_of[counts.columns])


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
    columns, offsets = torch.from_numpy(counts.columns), torch.from_numpy(counts.offsets)
    values = torch.from_numpy(counts.values)
    # `nn.functional.embedding_bag` calls this, after checks that a small batch would feel.
    sums, *_ = torch.embedding_bag(
        matrix, columns, offsets, per_sample_weights=values, include_last_offset=True
    )
    return sums
