"""Early stopping: keep the best epoch, and give up after `patience` epochs without a new one."""

import math
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass
class EarlyStopping:
    patience: int  # 0 never stops
    epoch: int = 0
    best_loss: float = math.inf
    best_epoch: int | None = None
    waited: int = 0  # epochs since the best
    stop_epoch: int | None = None  # where the patience first ran out

    def observe(self, valid_loss: float) -> None:
        self.epoch += 1
        if valid_loss < self.best_loss:  # a tie is no new best, nor is NaN or infinity
            self.best_loss, self.best_epoch, self.waited = valid_loss, self.epoch, 0
        else:
            self.waited += 1
            if self.waited == self.patience and self.stop_epoch is None:
                self.stop_epoch = self.epoch


def follow(valid_losses: Iterable[float], patience: int) -> EarlyStopping:
    """Where the rule stands after all of these epochs, even if it would have stopped sooner."""
    stopping = EarlyStopping(patience)
    for loss in valid_losses:
        stopping.observe(loss)
    return stopping
