"""What weight decay does to a weight that the tickets leave alone."""

import math
from dataclasses import dataclass

from ticketlab.core.settings import Settings


@dataclass(frozen=True)
class Shrinking:
    per_step: float
    per_epoch: float
    whole_run: float


def shrinking(settings: Settings, steps: int) -> Shrinking:
    """For epochs of that many steps."""
    factor = 1 - settings.lr * settings.weight_decay  # AdamW multiplies each weight by this

    def after(times: int) -> float:
        return factor**times if abs(factor) <= 1 else math.inf

    return Shrinking(factor, after(steps), after(steps * settings.epochs))
