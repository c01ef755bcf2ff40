"""The router: a bag of words in, one hidden layer, a score for each team out."""

import math
from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor, nn

from ticketlab.core.counts import Counts, Indices
from ticketlab.core.sparse import SparseGradient, SparseLinear


class Dropout(nn.Module):
    """`nn.Dropout` with a random stream of its own, and the same mask on every processor."""

    def __init__(self, p: float, stream: torch.Generator) -> None:
        super().__init__()
        self.p, self.stream = p, stream

    @property
    def scale(self) -> float:
        """What the neurons that stay are multiplied by, to keep their sum about the same."""
        return 1 / (1 - self.p) if self.training else 1

    def forward(self, hidden: Tensor) -> Tensor:
        if not self.training or self.p == 0:
            return hidden
        chance = torch.rand(hidden.shape, dtype=torch.float64, generator=self.stream).numpy()
        mask = (chance < 1 - self.p) * np.float32(self.scale)  # numpy compares five times faster
        return hidden * torch.from_numpy(mask)


class Linear(nn.Module):
    """`nn.Linear` over given weights. The real one would draw from torch's global stream."""

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        super().__init__()
        self.weight, self.bias = nn.Parameter(weight), nn.Parameter(bias)

    def forward(self, hidden: Tensor) -> Tensor:
        return nn.functional.linear(hidden, self.weight, self.bias)


class Router(nn.Module):
    def __init__(
        self, weights: Mapping[str, Tensor], dropout: float, stream: torch.Generator
    ) -> None:
        """`weights` are named and shaped as in `weights()`. The masks come from `stream`."""
        super().__init__()
        first = weights["layers.0.weight"].T.contiguous()
        self.words = SparseLinear(first, weights["layers.0.bias"])
        self.dropout = Dropout(dropout, stream)
        self.teams = Linear(weights["layers.3.weight"], weights["layers.3.bias"])
        self.requires_grad_(False)  # `gradients` does without autograd

    def forward(self, counts: Counts) -> Tensor:
        scores: Tensor = self.teams(self.hidden(counts))  # (tickets, teams)
        return scores

    def hidden(self, counts: Counts) -> Tensor:
        hidden: Tensor = self.dropout(self.words(counts).relu_())  # (tickets, hidden)
        return hidden

    def gradients(self, counts: Counts, right_teams: Indices) -> list[Tensor | SparseGradient]:
        """Of the mean cross-entropy, for each of `parameters()`.

        `backward()` gives the same, but on so small a batch its bookkeeping outweighs the sums.
        """
        hidden = self.hidden(counts)
        error = self.teams(hidden).softmax(1)  # (tickets, teams): probabilities, less the truth
        error.numpy()[np.arange(len(counts)), right_teams] -= 1
        error /= len(counts)
        passed_back = (error * self.dropout.scale) @ self.teams.weight  # (tickets, hidden)
        passed_back *= hidden.sign()  # a silent or dropped neuron is 0, and passes nothing back
        return [*self.words.gradients(counts, passed_back), error.T @ hidden, error.sum(0)]

    def weights(self) -> dict[str, Tensor]:
        """As the course's network has them: `nn.Linear`'s shapes, in a `Sequential` of four."""
        return {
            "layers.0.weight": self.words.in_column_order().T,  # (hidden, vocabulary)
            "layers.0.bias": self.words.bias.detach(),
            "layers.3.weight": self.teams.weight.detach(),  # (teams, hidden)
            "layers.3.bias": self.teams.bias.detach(),
        }


def first_weights(vocabulary: int, hidden: int, teams: int, seed: int) -> dict[str, Tensor]:
    """What two `nn.Linear` layers draw after `torch.manual_seed(seed)`."""
    stream = torch.Generator().manual_seed(seed)
    weights = {}
    for layer, inputs, outputs in ("layers.0", vocabulary, hidden), ("layers.3", hidden, teams):
        weight, bias = torch.empty(outputs, inputs), torch.empty(outputs)
        bound = 1 / math.sqrt(inputs)
        weights[f"{layer}.weight"] = nn.init.kaiming_uniform_(weight, 5**0.5, generator=stream)
        weights[f"{layer}.bias"] = nn.init.uniform_(bias, -bound, bound, generator=stream)
    return weights
