"""A run's figures: one immutable record for each epoch, and what follows from them."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from ticketlab.core.settings import Settings
from ticketlab.core.training.stopping import EarlyStopping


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

    def distance_from(self, other: "Record") -> float:
        """The largest difference in a loss. On a replay of the same run it is exactly 0."""
        if self.diverged or other.diverged:
            return 0 if self.diverged == other.diverged else math.inf
        return max(abs(self.train_loss - other.train_loss), abs(self.valid_loss - other.valid_loss))

    def to_json(self) -> dict[str, float | None]:
        figures = vars(self) | {"gap": self.gap}
        return {name: value if math.isfinite(value) else None for name, value in figures.items()}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Record":
        """Unknown figures are passed over, and a missing one is NaN or, for a count, 0.

        Raises ValueError, TypeError or KeyError for what no run can have measured.
        """
        figures: dict[str, Any] = {
            name: whole_number(stored.get(name, 0)) if kind is int else _measure(stored.get(name))
            for name, kind in cls.__annotations__.items()
        }
        if figures["waited"] > figures["epoch"] or not {"train_loss", "valid_loss"} <= set(stored):
            raise ValueError("not an epoch")
        return cls(**figures)


def whole_number(stored: object, least: int = 0, most: int = 10**15) -> int:
    if type(stored) is not int or not least <= stored <= most:
        raise ValueError(f"{stored!r} is no whole number from {least} to {most}")
    return stored


def _measure(stored: Any) -> float:
    if stored is None:
        return math.nan
    if not 0 <= stored < 1e40:  # a 32-bit float ends at 3e38
        raise ValueError(f"{stored!r} is no figure")
    return float(stored)


class Ending(StrEnum):
    PATIENCE = "patience"
    EPOCHS = "epochs"
    DIVERGED = "diverged"


@dataclass(frozen=True)
class History:
    """The records so far, with the best and the stop as the run's stopping rule decided them."""

    settings: Settings
    records: tuple[Record, ...] = ()
    stop_epoch: int | None = None  # where the rule first said to stop
    restored: Record | None = None  # the epoch that a student's own `restore` really gave back

    def __len__(self) -> int:
        return len(self.records)

    def plus(self, record: Record, stop: bool = False) -> "History":
        stop_epoch = self.stop_epoch or (record.epoch if stop else None)
        return History(self.settings, (*self.records, record), stop_epoch)

    def until(self, epoch: int) -> "History":
        """The history as it stood after that epoch."""
        if epoch >= len(self):
            return self
        stopped = self.stop_epoch is not None and self.stop_epoch <= epoch
        return History(self.settings, self.records[:epoch], self.stop_epoch if stopped else None)

    def under(self, settings: Settings) -> "History":
        """The same epochs, stopped where the patience of these settings would stop them."""
        stop_epoch = first_stop(self.column("valid_loss"), settings.patience)
        return History(settings, self.records, stop_epoch)

    def column(self, figure: str) -> list[float]:
        return [getattr(record, figure) for record in self.records]

    @property
    def last(self) -> Record | None:
        return self.records[-1] if self.records else None

    @property
    def waited(self) -> int:
        return self.records[-1].waited if self.records else 0

    @property
    def best_epoch(self) -> int | None:
        return len(self) - self.waited or None

    @property
    def best(self) -> Record | None:
        return self.records[self.best_epoch - 1] if self.best_epoch else None

    @property
    def kept(self) -> Record | None:
        """The epoch whose weights the run keeps: the best, unless a student's code lost them."""
        return self.restored or self.best

    @property
    def at_stop(self) -> "History":
        """The history as early stopping would have left it."""
        return self.until(self.stop_epoch or len(self))

    @property
    def carried_on(self) -> bool:
        return len(self.at_stop) < len(self)

    @property
    def ending(self) -> Ending | None:
        """Why the run ends here, or None if it does not."""
        if self.last and self.last.diverged:
            return Ending.DIVERGED
        if self.stop_epoch == len(self):
            return Ending.PATIENCE
        return Ending.EPOCHS if len(self) >= self.settings.epochs else None

    @property
    def epochs_left(self) -> int:
        return self.settings.epochs - len(self)

    def can_go_on(self, carry_on: bool = False) -> bool:
        if self.ending is Ending.PATIENCE:
            return carry_on and self.epochs_left > 0
        return self.ending is None


def first_stop(valid_losses: Iterable[float], patience: int) -> int | None:
    """The epoch after which early stopping would stop, on losses that are known already."""
    rule = EarlyStopping(patience)
    return next((n for n, loss in enumerate(valid_losses, 1) if rule.should_stop(loss)), None)
