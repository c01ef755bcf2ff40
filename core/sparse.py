"""`nn.Linear` for bags of words: the same sums, with the zeros left out."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ticketlab.core.counts import Counts, Floats


def _times(counts: Counts, matrix: Tensor) -> Tensor:
    """counts @ matrix: for each row, a weighted sum of a few of the matrix's rows."""
    return nn.functional.embedding_bag(
        torch.from_numpy(counts.columns),
        matrix.detach(),  # else torch also prepares for a backward pass of its own
        torch.from_numpy(counts.offsets),
        mode="sum",
        per_sample_weights=torch.from_numpy(counts.values),
        include_last_offset=True,
    )


class SparseLinear(nn.Module):
    """`nn.Linear` for `Counts`, with two differences.

    Its weight is (inputs, outputs), so that one token's weights lie side by side in memory.
    And `backward()` replaces the weight's gradient instead of adding to it.
    """

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        super().__init__()
        self.weight = nn.Parameter(weight)
        self.bias = nn.Parameter(bias)
        self._gradient: Floats | None = None
        self._rows_written = np.zeros(0, dtype=np.int64)

    def forward(self, counts: Counts) -> Tensor:
        output: Tensor = _SparseProduct.apply(self.weight, self.bias, self, counts)  # type: ignore[no-untyped-call]
        return output

    def write_gradient(self, counts: Counts, upstream: Tensor) -> None:
        """Set the weight's gradient to counts.T @ upstream, touching only the rows in use."""
        if self._gradient is None:
            self._gradient = np.zeros(self.weight.shape, dtype=np.float32)
        used, by_token = counts.transposed()
        # numpy copies whole rows, four times faster than torch's index_copy_.
        self._gradient[self._rows_written] = 0
        self._gradient[used] = _times(by_token, upstream).numpy()
        self._rows_written = used
        self.weight.grad = torch.from_numpy(self._gradient)


class _SparseProduct(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, weight: Tensor, bias: Tensor, layer: SparseLinear, counts: Counts
    ) -> Tensor:
        ctx.layer, ctx.counts = layer, counts
        return _times(counts, weight).add_(bias)

    @staticmethod
    def backward(ctx: Any, upstream: Tensor) -> tuple[None, Tensor, None, None]:
        ctx.layer.write_gradient(ctx.counts, upstream)
        return None, upstream.sum(0), None, None
