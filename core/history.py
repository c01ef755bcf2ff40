"""A run's figures: one immutable record for each epoch, and what follows from them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import Any

from ticketlab.core.settings import Settings
from ticketlab.core.stopping import EarlyStopping, follow


@dataclass(frozen=True)
class Record:
    """The router after one epoch, measured in eval mode. NaN where there is nothing to measure."""

    epoch: int
    train_loss: float
    train_acc: float
    valid_loss: float
    valid_acc: float
    wrong: int  # this and the next three are of the validation tickets
    sure_when_wrong: float
    sure_when_right: float
    worst_loss: float
    waited: int  # epochs since the best; 0 on a new best
    steps: int  # that the optimizer took in this epoch
    weight_size: float  # root mean square of the weights
    memorised: int  # planted wrong labels that the router repeats

    @property
    def gap(self) -> float:
        return self.valid_loss - self.train_loss

    @property
    def diverged(self) -> bool:
        return not math.isfinite(self.gap)

    def repeats(self, other: "Record") -> bool:
        """Whether the losses are the same to the last bit, as on a replay of the same run."""
        ours, theirs = self.to_json(), other.to_json()  # None equals None, where NaN would not
        return all(ours[loss] == theirs[loss] for loss in ("train_loss", "valid_loss"))

    def to_json(self) -> dict[str, float | None]:
        figures = vars(self) | {"gap": self.gap}
        return {name: value if math.isfinite(value) else None for name, value in figures.items()}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Record":
        figures: dict[str, Any] = {
            name: math.nan if stored[name] is None else kind(stored[name])
            for name, kind in cls.__annotations__.items()
        }
        return cls(**figures)


class Ending(StrEnum):
    PATIENCE = "patience"
    EPOCHS = "epochs"
    DIVERGED = "diverged"


@dataclass(frozen=True)
class History:
    settings: Settings
    records: tuple[Record, ...] = ()

    def __len__(self) -> int:
        return len(self.records)

    def plus(self, record: Record) -> "History":
        return replace(self, records=(*self.records, record))

    def until(self, epoch: int) -> "History":
        """The history as it stood after that epoch."""
        return self if epoch >= len(self) else replace(self, records=self.records[:epoch])

    def column(self, figure: str) -> list[float]:
        return [getattr(record, figure) for record in self.records]

    @property
    def last(self) -> Record | None:
        return self.records[-1] if self.records else None

    @cached_property
    def stopping(self) -> EarlyStopping:
        return follow(self.column("valid_loss"), self.settings.patience)

    @property
    def best(self) -> Record | None:
        epoch = self.stopping.best_epoch
        return None if epoch is None else self.records[epoch - 1]

    @property
    def at_stop(self) -> "History":
        """The history as early stopping would have left it."""
        return self.until(self.stopping.stop_epoch or len(self))

    @property
    def carried_on(self) -> bool:
        return len(self.at_stop) < len(self)

    @property
    def ending(self) -> Ending | None:
        """Why the run ends here, or None if it does not."""
        if self.last and self.last.diverged:
            return Ending.DIVERGED
        if self.stopping.stop_epoch == len(self):
            return Ending.PATIENCE
        return Ending.EPOCHS if len(self) >= self.settings.epochs else None

    @property
    def epochs_left(self) -> int:
        return self.settings.epochs - len(self)

    def can_go_on(self, carry_on: bool = False) -> bool:
        if self.ending is Ending.PATIENCE:
            return carry_on and self.epochs_left > 0
        return self.ending is None
