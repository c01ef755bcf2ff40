"""A comparison's results, and which of its differences are more than noise."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from statistics import fmean, median_low, stdev

from ticketlab.core.training.history import History, Record
from ticketlab.core.variants import Variant

_SMALLEST_LOSS_SHARE = 0.02  # a smaller change is too small to matter, however steady it is
_NOISE_TICKETS = 3
_FEWEST_SEEDS = 3  # to call a large difference luck


@dataclass(frozen=True)
class Baseline:
    """A simple model to beat."""

    valid_loss: float  # NaN if it gives no probabilities
    valid_acc: float
    wrong: int
    name: str = "TF-IDF baseline"


class Verdict(StrEnum):
    NOISE = "noise"
    TOO_FEW_SEEDS = "too_few_seeds"
    REAL = "real"


@dataclass(frozen=True)
class VariantResult:
    """One variant's runs, a seed each. Some may be unfinished, or not begun."""

    variant: Variant
    histories: tuple[History, ...]
    failure: str | None = None
    until_stop: bool = False  # then the histories end at their stops

    @property
    def finished(self) -> list[History]:
        """Those that ran to their end, and have a best epoch."""
        return [history for history in self.histories if self._is_finished(history)]

    def records(self, at_last: bool = False) -> list[Record | None]:
        """Each seed's best epoch, or its last. None where it has not finished."""
        return [
            (h.last if at_last else h.best) if self._is_finished(h) else None
            for h in self.histories
        ]

    def _is_finished(self, history: History) -> bool:
        return history.best is not None and not history.can_go_on(carry_on=not self.until_stop)

    @property
    def complete(self) -> bool:
        return len(self.finished) == len(self.histories)

    @property
    def shown(self) -> list[History]:
        """The finished runs; until there is one, the first as far as it has come."""
        return self.finished or [h for h in self.histories[:1] if h.best]

    @property
    def best_epochs(self) -> list[int]:
        return [h.best.epoch for h in self.shown if h.best]

    @property
    def usual_best_epoch(self) -> int:
        return median_low(self.best_epochs)

    @property
    def stop_epochs(self) -> list[int | None]:
        return [history.stop_epoch for history in self.shown]

    def at_best(self, figure: str) -> float:
        return _mean([getattr(h.best, figure) for h in self.shown])

    def at_last(self, figure: str) -> float:
        return _mean([getattr(h.last, figure) for h in self.shown])

    def curve(
        self, figure: str, summary: Callable[[Sequence[float]], float] = fmean
    ) -> list[float]:
        """The mean (or the least, or the most) over the seeds, for each epoch."""
        return [
            summary(seeds) for seeds in zip(*(h.column(figure) for h in self.shown), strict=False)
        ]


@dataclass(frozen=True)
class Difference:
    """A variant minus a reference, seed by seed. Negative is better."""

    seeds: int
    loss: float
    tickets: float  # wrong ones
    loss_verdict: Verdict
    tickets_verdict: Verdict
    seeds_lower: int  # on how many the loss is lower

    @property
    def loss_is_noise(self) -> bool:
        return self.loss_verdict is Verdict.NOISE

    @property
    def tickets_are_noise(self) -> bool:
        return self.tickets_verdict is Verdict.NOISE


def difference(
    result: VariantResult, reference: VariantResult, at_last: bool = False
) -> Difference | None:
    """None until both have finished a run. Runs pair up by their place in the row of seeds."""
    pairs = [
        (ours, theirs)
        for ours, theirs in zip(result.records(at_last), reference.records(at_last), strict=False)
        if ours and theirs
    ]
    if not pairs:
        return None
    losses = [ours.valid_loss - theirs.valid_loss for ours, theirs in pairs]
    tickets = [ours.wrong - theirs.wrong for ours, theirs in pairs]
    their_loss = fmean(theirs.valid_loss for _, theirs in pairs)
    their_wrong = fmean(theirs.wrong for _, theirs in pairs)
    return Difference(
        seeds=len(pairs),
        loss=fmean(losses),
        tickets=fmean(tickets),
        loss_verdict=judge(losses, _SMALLEST_LOSS_SHARE * their_loss),
        tickets_verdict=judge(tickets, _ticket_noise(their_wrong)),
        seeds_lower=sum(loss < 0 for loss in losses),
    )


@dataclass(frozen=True)
class BaselineComparison:
    """The network that gets the most tickets right, against the baseline."""

    network: VariantResult
    tickets: float  # wrong ones, the network's minus the baseline's
    verdict: Verdict

    @property
    def is_noise(self) -> bool:
        return self.verdict is Verdict.NOISE


def against_baseline(
    results: Sequence[VariantResult], baseline: Baseline
) -> BaselineComparison | None:
    finished = [result for result in results if result.finished]
    if not finished:
        return None
    network = min(finished, key=lambda result: result.at_best("wrong"))
    tickets = [h.best.wrong - baseline.wrong for h in network.finished if h.best]
    return BaselineComparison(
        network, fmean(tickets), judge(tickets, _ticket_noise(baseline.wrong))
    )


def _ticket_noise(wrong: float) -> float:
    """Another validation set would move a count of mistakes by about its square root."""
    return max(_NOISE_TICKETS, math.sqrt(wrong))


def judge(differences: Sequence[float], smallest: float) -> Verdict:
    """Of one difference for each seed. One that is no larger than `smallest` does not matter."""
    size, seeds = abs(fmean(differences)), len(differences)
    if size <= smallest:
        return Verdict.NOISE
    if seeds > 1 and size > _margin(differences):
        return Verdict.REAL
    seeds_agree = min(differences) > 0 or max(differences) < 0
    return Verdict.TOO_FEW_SEEDS if seeds_agree or seeds < _FEWEST_SEEDS else Verdict.NOISE


def _margin(values: Sequence[float]) -> float:
    """Half the width of the 95% interval around their mean."""
    from scipy.special import stdtrit  # noqa: PLC0415 - slow to load, and one seed needs none

    return float(stdtrit(len(values) - 1, 0.975)) * stdev(values) / math.sqrt(len(values))


def _mean(values: Sequence[float]) -> float:
    return sum(values) / len(values) if values else math.nan
