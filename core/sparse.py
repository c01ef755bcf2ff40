"""`nn.Linear` for bags of words: the same sums, with the zeros left out."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from ticketlab.core.counts import Counts


class SparseLinear(nn.Module):
    """Its weight is (inputs, outputs), so that one token's weights lie side by side in memory."""

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        super().__init__()
        self.weight, self.bias = nn.Parameter(weight), nn.Parameter(bias)

    def forward(self, counts: Counts) -> Tensor:
        # Given a parameter, torch prepares for a backward pass even under no_grad.
        weight = self.weight if torch.is_grad_enabled() else self.weight.detach()
        return _times(counts, weight).add_(self.bias)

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
    return nn.functional.embedding_bag(
        torch.from_numpy(counts.columns),
        matrix,
        torch.from_numpy(counts.offsets),
        mode="sum",
        per_sample_weights=torch.from_numpy(counts.values),
        include_last_offset=True,
    )
