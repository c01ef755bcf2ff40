"""A sweep's figures, and what they say: where it underfits, where it overfits, what is noise."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from statistics import fmean

from ticketlab.core.comparing.results import VariantResult, Verdict, difference
from ticketlab.core.comparing.sweeps import Sweep

# Whether a larger value lets the router fit its training tickets more closely.
_FITS_MORE = {
    "hidden": True,
    "max_vocabulary": True,
    "epochs": True,
    "patience": True,
    "dropout": False,
    "word_dropout": False,
    "weight_decay": False,
}


class Fit(Enum):
    """A point against the best one."""

    BEST = auto()
    AS_GOOD = auto()  # within noise
    TOO_FEW_SEEDS = auto()
    UNDERFITS = auto()
    OVERFITS = auto()
    WORSE = auto()


@dataclass(frozen=True)
class Point:
    value: float
    result: VariantResult
    at_last: bool

    def figure(self, name: str, summary: Callable[[Sequence[float]], float] = fmean) -> float:
        """Over the finished seeds. NaN while there is none, or if one has diverged."""
        values = [getattr(record, name) for record in self.result.records(self.at_last) if record]
        return summary(values) if values and all(map(math.isfinite, values)) else math.nan

    @property
    def is_pending(self) -> bool:
        result = self.result
        return not result.failure and any(
            history.can_go_on(carry_on=not result.until_stop) for history in result.histories
        )

    def so_far(self, name: str) -> float:
        """While its first run is still training; else NaN."""
        history = self.result.histories[0]
        record = history.last if self.at_last else history.best
        is_training = self.is_pending and not self.is_drawn
        return getattr(record, name) if record and is_training else math.nan

    @property
    def is_drawn(self) -> bool:
        return math.isfinite(self.figure("gap"))

    def turns_before(self, other: "Point") -> bool:
        """Whether its kept epoch is the earlier one."""
        return not self.at_last and self.figure("epoch") < other.figure("epoch")

    @property
    def has_memorised(self) -> bool:
        """Noise makes at least half of the labels that it draws wrong. Does it repeat most?"""
        wrong_labels = self.result.variant.settings.label_noise / 2
        return 1 - self.figure("train_acc") < wrong_labels / 2


@dataclass(frozen=True)
class SweepResult:
    sweep: Sweep
    points: tuple[Point, ...]
    by_accuracy: bool = False  # in place of the loss

    @property
    def figures(self) -> tuple[str, str]:
        """Of the training tickets, and of the validation tickets."""
        return ("train_acc", "valid_acc") if self.by_accuracy else ("train_loss", "valid_loss")

    @property
    def drawn(self) -> list[Point]:
        return [point for point in self.points if point.is_drawn]

    @property
    def best(self) -> Point | None:
        return min(self.drawn, key=self.cost, default=None)

    def cost(self, point: Point) -> float:
        """Lower is better."""
        return point.figure("wrong" if self.by_accuracy else "valid_loss")

    def curve(self, name: str, summary: Callable[[Sequence[float]], float] = fmean) -> list[float]:
        return [p.figure(name, summary) if p.is_drawn else math.nan for p in self.points]

    def verdict(self, point: Point, other: Point) -> Verdict:
        """On the difference between two points that are drawn."""
        found = difference(point.result, other.result, self.sweep.at_last)
        if found is None:  # they have not finished the same seed yet
            return Verdict.TOO_FEW_SEEDS
        return found.tickets_verdict if self.by_accuracy else found.loss_verdict

    def fits(self) -> dict[Fit, list[Point]]:
        fits: dict[Fit, list[Point]] = {fit: [] for fit in Fit}
        if best := self.best:
            for point in self.drawn:
                fits[self._fit(point, best)].append(point)
        return fits

    def _fit(self, point: Point, best: Point) -> Fit:
        if point is best:
            return Fit.BEST
        verdict = self.verdict(point, best)
        if verdict is Verdict.NOISE:
            return Fit.AS_GOOD
        if verdict is Verdict.TOO_FEW_SEEDS and self.sweep.seeds > 1:  # one seed is read as it is
            return Fit.TOO_FEW_SEEDS
        if self.sweep.setting not in _FITS_MORE:
            return Fit.WORSE
        # The side of the best suggests the fault, and the figures must bear it out.
        is_larger = self.sweep.values.index(point.value) > self.sweep.values.index(best.value)
        if is_larger == _FITS_MORE[self.sweep.setting]:
            overfits = point.turns_before(best) or point.figure("gap") > best.figure("gap")
            return Fit.OVERFITS if overfits else Fit.WORSE
        # A training loss far below the best validation loss is no sign of too little learning.
        high = max(best.figure("train_loss"), best.figure("valid_loss") / 2)
        return Fit.UNDERFITS if point.figure("train_loss") > high else Fit.WORSE
