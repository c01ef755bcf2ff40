"""Be the stopping rule: a fresh row of losses, solved by the trainer's own rule."""

import random
from dataclasses import dataclass

from ticketlab.core.training.history import first_stop

_EPOCHS = 10


@dataclass(frozen=True)
class Puzzle:
    losses: tuple[float, ...]
    patience: int
    stop: int
    kept: int


def make_puzzle(seed: int) -> Puzzle:
    """One with a bad epoch before the best, so that the count must start again."""
    chance = random.Random(seed)
    while True:
        patience, turn = chance.choice([2, 3]), chance.uniform(3.5, 6.5)
        losses = tuple(
            round(0.2 + 0.012 * abs(epoch - turn) ** 1.5 + chance.uniform(-0.05, 0.05), 2)
            for epoch in range(1, _EPOCHS + 1)
        )
        if stop := first_stop(losses, patience):
            kept = stop - patience
            if first_stop(losses[:kept], patience=1):
                return Puzzle(losses, patience, stop, kept)
