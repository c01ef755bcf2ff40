"""All that the rest of ticketlab knows of a network and its trainer. It needs no torch."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ticketlab.core.inputs.counts import Counts, Floats
from ticketlab.core.training.stopping import EarlyStopping

AfterBatch = Callable[[float], None]  # is told the share of the epoch that is done


@dataclass(frozen=True)
class Pass:
    """One forward pass of one ticket."""

    before: Floats  # (hidden,) the neurons' outputs, as they enter dropout
    after: Floats  # (hidden,) and as they leave it
    probabilities: Floats  # (teams,)

    @property
    def team(self) -> int:
        return int(self.probabilities.argmax())

    @property
    def probability(self) -> float:
        return float(self.probabilities.max())

    def neurons(self) -> list[str]:
        """`silent` (0 already), `dropped` or `active`, for each neuron."""
        states = np.where(self.before == 0, "silent", np.where(self.after, "active", "dropped"))
        return [str(state) for state in states]

    def likeliest_teams(self) -> list[tuple[int, float]]:
        return sorted(enumerate(self.probabilities.tolist()), key=lambda team: -team[1])


class Model(Protocol):
    """A network that answers tickets. Asking it never changes its training."""

    @property
    def dropout(self) -> float: ...

    def log_probabilities(self, tickets: Counts) -> Floats:
        """(tickets, teams)"""

    def one_pass(self, ticket: Counts) -> Pass: ...

    def pushes(self, ticket: Counts) -> Floats:
        """What each of the ticket's inputs adds to the likeliest team's lead over the next."""

    def in_train_mode(self, dropout: float, seed: int) -> "Model":
        """The same weights, with dropout on and a random stream of their own."""

    def weights(self) -> dict[str, Floats]: ...


class Trainer(Protocol):
    @property
    def model(self) -> Model:
        """The network as it is now. It changes with every epoch."""

    @property
    def stopping(self) -> EarlyStopping: ...

    def train_epoch(self, after_batch: AfterBatch) -> None:
        """`after_batch` may raise, to abandon the trainer."""

    def weight_size(self) -> float:
        """The root mean square of all weights."""

    def keep(self) -> Model:
        """A copy of the model that further training leaves alone."""
