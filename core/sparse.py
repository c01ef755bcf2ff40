"""`nn.Linear` for bags of words: the same sums, with the zeros left out."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from ticketlab.core.cores import torch_threads
from ticketlab.core.counts import Counts


class SparseLinear(nn.Module):
    """Its weight is (inputs, outputs), so that one token's weights lie side by side in memory."""

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        super().__init__()
        self.weight, self.bias = nn.Parameter(weight), nn.Parameter(bias)
        self.threads = 1

    def forward(self, counts: Counts) -> Tensor:
        with torch_threads(self.threads):
            return _times(counts, self.weight).add_(self.bias)

    def gradients(self, counts: Counts, upstream: Tensor) -> tuple["SparseGradient", Tensor]:
        """Of the weight and the bias, given that of the output."""
        return SparseGradient(counts.transposed(len(self.weight)), upstream), upstream.sum(0)


@dataclass(frozen=True)
class SparseGradient:
    """counts.T @ upstream. Its rows are worked out when they are asked for."""

    by_token: Counts
    upstream: Tensor

    def __getitem__(self, rows: slice) -> Tensor:
        return _times(self.by_token.between(rows.start, rows.stop), self.upstream)


def _times(counts: Counts, matrix: Tensor) -> Tensor:
    """counts @ matrix: for each row, a weighted sum of a few of the matrix's rows."""
    columns, offsets, values = map(
        torch.from_numpy, (counts.columns, counts.offsets, counts.values)
    )
    return torch.embedding_bag(
        matrix, columns, offsets, per_sample_weights=values, include_last_offset=True
    )[0]
