"""Early stopping: keep the best epoch, and give up after `patience` epochs without a new one."""

import math
from dataclasses import dataclass


@dataclass
class EarlyStopping:
    patience: int  # 0 never stops
    best_loss: float = math.inf
    waited: int = 0  # epochs since the best. While it is 0, the run keeps the present weights.

    def should_stop(self, valid_loss: float) -> bool:
        """Call it once after each epoch."""
        if valid_loss < self.best_loss:  # a tie is no new best, nor is NaN or infinity
            self.best_loss, self.waited = valid_loss, 0
        else:
            self.waited += 1
        return 0 < self.patience <= self.waited
