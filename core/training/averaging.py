"""Averaging the weights of all epochs so far.

Each epoch ends a little off, by the luck of its last batches. In the mean, much of that cancels.
"""

import copy

import torch

from ticketlab.core.training.network import Network


class AveragedWeights:
    """Epoch n counts n times, so the poor first epochs soon fade. Training never sees the mean."""

    def __init__(self, network: Network) -> None:
        self.network = copy.deepcopy(network)
        self._epochs = 0

    def add(self, network: Network) -> None:
        self._epochs += 1
        with torch.no_grad():
            for mean, weight in zip(self.network.parameters(), network.parameters(), strict=True):
                mean.lerp_(weight, 2 / (self._epochs + 1))
