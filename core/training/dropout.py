"""Dropout of neurons and of words. Both are on in train mode, and do nothing in eval mode."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from ticketlab.core.inputs.counts import Counts


class RandomMask(nn.Module):
    """Keeps each number with the chance 1 - p, and scales it so that the sum stays about the same.

    The masks of `nn.Dropout` differ between processors. These are the same on all of them.
    """

    def __init__(self, p: float) -> None:
        super().__init__()
        self.p = p
        self.stream: torch.Generator | None = None  # None: torch's global one

    @property
    def scale(self) -> np.float32:
        return np.float32(1 / (1 - self.p))

    def kept(self, *shape: int) -> NDArray[np.bool_]:
        chance = torch.rand(shape, dtype=torch.float64, generator=self.stream)
        return chance.numpy() < 1 - self.p  # numpy compares five times faster


class Dropout(RandomMask):
    def forward(self, hidden: Tensor) -> Tensor:
        if not self.training or self.p == 0:
            return hidden
        return hidden * torch.from_numpy(self.kept(*hidden.shape) * self.scale)


class WordDropout(RandomMask):
    def forward(self, tickets: Counts) -> Counts:
        if not self.training or self.p == 0:
            return tickets
        return tickets.only(self.kept(len(tickets.values)), times=self.scale)


def draw_masks_from(stream: torch.Generator, network: nn.Module) -> None:
    for layer in network.modules():
        if isinstance(layer, RandomMask):
            layer.stream = stream
