"""What one check has to work with: a new network, and a few easy made-up tickets."""

from collections.abc import Callable
from functools import cached_property

import torch
from torch import Tensor, nn

from ticketlab.core.exercises.child.networks import differ
from ticketlab.core.exercises.child.parts import Parts
from ticketlab.core.exercises.child.training import seed_everything

INPUTS, TEAMS = 60, 5
_TICKETS, _BATCH_SIZE = 640, 32


class Failed(Exception):
    """The check found its mistake. The message shows it."""


class Blocked(Exception):
    """The check cannot tell until the mistake of the check that this names is mended."""


class Trial:
    def __init__(self, parts: Parts, still_going: Callable[[], object]) -> None:
        self.parts, self.still_going = parts, still_going
        torch.set_grad_enabled(True)  # the check before may have left it off
        seed_everything(0)
        self.y = torch.arange(_TICKETS) % TEAMS
        # Each input is a word of one team: common in that team's tickets, and rare in the others.
        own_word = self.y[:, None] == torch.arange(INPUTS) % TEAMS
        self.x = torch.bernoulli(torch.where(own_word, 0.5, 0.03))
        self.network: nn.Module = parts.make_network()

    @cached_property
    def optimizer(self) -> torch.optim.Optimizer:
        return self.parts.make_optimizer(self.network)

    @property
    def trained_weights(self) -> list[Tensor]:
        groups = getattr(self.optimizer, "param_groups", [{"params": self.network.parameters()}])
        return [weight for group in groups for weight in group["params"] if weight.requires_grad]

    def batches(self, most: int | None = None) -> list[tuple[Tensor, Tensor]]:
        order = torch.randperm(_TICKETS).split(_BATCH_SIZE)[:most]
        return [(self.x[rows], self.y[rows]) for rows in order]

    def train(self, most_batches: int | None = None) -> None:
        self.still_going()
        self.parts.train_epoch(self.network, self.optimizer, self.batches(most_batches))

    def predict(self, tickets: int = _BATCH_SIZE) -> Tensor:
        return self.parts.predict(self.network, self.x[:tickets].clone())

    def scores(self) -> Tensor:
        """Straight from the network, in the mode that it is in."""
        with self.parts.running("make_network"), torch.no_grad():
            scores: Tensor = self.network(self.x[:_BATCH_SIZE].clone())
        return scores

    def scores_vary(self) -> bool:
        return differ(self.scores(), self.scores())
