"""The lab's own parts, for a file that leaves them out. They train as the built-in router does."""

import copy
from collections.abc import Iterable
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from ticketlab.core.settings import Settings
from ticketlab.core.training import loop, stopping
from ticketlab.core.training.dropout import Dropout, RandomMask


@dataclass(frozen=True)
class Supplied:
    settings: Settings

    def make_network(self, inputs: int, teams: int) -> nn.Module:
        settings = self.settings
        return nn.Sequential(
            DenseWordDropout(settings.word_dropout),
            nn.Linear(inputs, settings.hidden),
            nn.ReLU(),
            Dropout(settings.dropout),
            nn.Linear(settings.hidden, teams),
        )

    def make_optimizer(self, network: nn.Module) -> torch.optim.Optimizer:
        lr, decay = self.settings.lr, self.settings.weight_decay
        return torch.optim.AdamW(network.parameters(), lr, weight_decay=decay, fused=True)

    def train_epoch(
        self, network: nn.Module, optimizer: loop.Optimizer, batches: Iterable[loop.Batch]
    ) -> None:
        loop.train_epoch(network, optimizer, map(loop.Batch._make, batches))

    def predict(self, network: nn.Module, x: Tensor) -> Tensor:
        network.eval()
        with torch.no_grad():
            return torch.softmax(network(x), dim=1)


class EarlyStopping:
    def __init__(self, patience: int) -> None:
        self._rule = stopping.EarlyStopping(patience)
        self._best_weights: dict[str, Tensor] = {}

    def should_stop(self, valid_loss: float, network: nn.Module) -> bool:
        stop = self._rule.should_stop(valid_loss)
        if self._rule.waited == 0:
            self._best_weights = copy.deepcopy(network.state_dict())
        return stop

    def restore(self, network: nn.Module) -> None:
        network.load_state_dict(self._best_weights)


class DenseWordDropout(RandomMask):
    def forward(self, x: Tensor) -> Tensor:
        if not self.training or self.p == 0:
            return x
        kept = x != 0
        kept[x != 0] = torch.from_numpy(self.kept(int(kept.sum())))
        return x * kept * float(self.scale)
