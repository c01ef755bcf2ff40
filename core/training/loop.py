"""The training loop: one pass over the training tickets, and answering without learning."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from ticketlab.core.inputs.counts import Counts


class Batch(NamedTuple):
    inputs: Counts  # (tickets, inputs)
    teams: Tensor  # (tickets,) the number of each ticket's right team


class Optimizer(Protocol):
    """The lab's own AdamW, or any from `torch.optim`."""

    def zero_grad(self) -> None: ...

    def step(self) -> object: ...


def train_epoch(network: nn.Module, optimizer: Optimizer, batches: Iterable[Batch]) -> None:
    network.train()  # dropout on
    for batch in batches:
        loss = cross_entropy(network(batch.inputs), batch.teams)
        optimizer.zero_grad()  # or the last batch's gradients would be added to this one's
        loss.backward()  # which way should each weight move?
        optimizer.step()  # move it a little


def predict(network: nn.Module, inputs: Counts) -> Tensor:
    """The log of each team's probability: (tickets, teams)."""
    network.eval()  # dropout off, so that one ticket always gets one answer
    with torch.no_grad():  # nothing is learned here, so keep nothing for `backward`
        return torch.log_softmax(network(inputs), dim=1)
