"""A run in brief: enough to draw it, and to train it again."""

import math
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field

from ticketlab.core.kinds import Value
from ticketlab.core.training.history import History, Record

FIGURES = (
    "valid_loss",
    "valid_acc",
    "train_loss",
    "train_acc",
    "gap",
    "wrong",
    "sure_when_wrong",
    "worst_loss",
    "memorised",
    "epoch",
)


@dataclass(frozen=True)
class CopyRecipe:
    """Approved copies without their texts, which a marker could not trust."""

    seed: int
    used: dict[str, str]  # by rule: a hexadecimal number with one bit for each of its copies


@dataclass(frozen=True)
class RunSummary:
    """None stands for NaN, which JSON does not have."""

    settings: dict[str, Value]
    kept: dict[str, float | None] = field(default_factory=dict)  # FIGURES, at the kept epoch
    train_losses: tuple[float | None, ...] = ()
    valid_losses: tuple[float | None, ...] = ()
    remark: str = ""  # what the settings do not say about it
    copies: CopyRecipe | None = None

    @classmethod
    def of(cls, history: History, remark: str = "") -> "RunSummary":
        return cls(
            asdict(history.settings),
            figures_of(history.best) if history.best else {},
            curve(history.column("train_loss")),
            curve(history.column("valid_loss")),
            remark,
        )


def figures_of(record: Record) -> dict[str, float | None]:
    figures = record.to_json()
    return {name: figures[name] for name in FIGURES}


def curve(losses: Iterable[float]) -> tuple[float | None, ...]:
    return tuple(round(loss, 4) if math.isfinite(loss) else None for loss in losses)
