"""`nn.Linear` for bags of words: the same sums, with the zeros left out."""

import numpy as np
import torch
from torch import Tensor, nn

from ticketlab.core.counts import Counts, Floats


class SparseLinear(nn.Module):
    """Its weight is (inputs, outputs), so that one token's weights lie side by side in memory."""

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        super().__init__()
        self.weight, self.bias = nn.Parameter(weight), nn.Parameter(bias)
        self._gradient: Floats | None = None
        self._rows_written = np.zeros(0, dtype=np.int64)

    def forward(self, counts: Counts) -> Tensor:
        # Given a parameter, torch prepares for a backward pass even under no_grad.
        weight = self.weight if torch.is_grad_enabled() else self.weight.detach()
        return _times(counts, weight).add_(self.bias)

    def set_gradients(self, counts: Counts, upstream: Tensor) -> None:
        """The weight's is counts.T @ upstream, of which only the batch's tokens' rows are not 0."""
        if self._gradient is None:
            self._gradient = np.zeros(self.weight.shape, dtype=np.float32)
        used, by_token = counts.transposed()
        # numpy copies whole rows, where torch's index_copy_ goes number by number.
        self._gradient[self._rows_written] = 0
        self._gradient[used] = _times(by_token, upstream).numpy()
        self._rows_written = used
        self.weight.grad, self.bias.grad = torch.from_numpy(self._gradient), upstream.sum(0)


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
