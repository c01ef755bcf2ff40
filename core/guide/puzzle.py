"""Be the stopping rule: a fresh row of losses, solved by the trainer's own rule."""

import random
import re
from dataclasses import dataclass

from ticketlab.core.errors import LabError
from ticketlab.core.training.history import first_stop

_EPOCHS = 10


@dataclass(frozen=True)
class Puzzle:
    losses: tuple[float, ...]
    patience: int
    stop: int
    kept: int

    @property
    def in_words(self) -> str:
        losses = ", ".join(f"{loss:.2f}" for loss in self.losses)
        return f"Losses {losses}; patience {self.patience}."

    def read_answer(self, typed: str) -> tuple[int, int]:
        """The epoch of the stop, and the kept one. A slip of the finger is not a wrong answer."""
        epochs = [int(digits[:9]) for digits in re.findall(r"[0-9]+", typed)]
        if len(epochs) != 2 or not all(1 <= epoch <= len(self.losses) for epoch in epochs):
            raise LabError(f"Type two epochs from 1 to {len(self.losses)}: the stop, and the kept.")
        return epochs[0], epochs[1]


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
