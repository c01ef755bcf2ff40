"""A comparison's results, and which of its differences are more than noise."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean, stdev

from ticketlab.core.training.history import History, Record
from ticketlab.core.variants import Variant

_SMALLEST_LOSS_SHARE = 0.02  # a smaller change is too small to matter, however steady it is
_NOISE_TICKETS = 3


@dataclass(frozen=True)
class Baseline:
    valid_loss: float
    valid_acc: float
    wrong: int


@dataclass(frozen=True)
class VariantResult:
    """One variant's runs, a seed each. Some may be unfinished, or not begun."""

    variant: Variant
    histories: tuple[History, ...]
    failure: str | None = None

    @property
    def finished(self) -> list[History]:
        """Those that ran to their end, and have a best epoch."""
        return [
            h for h in self.histories if h.best and (not h.epochs_left or h.records[-1].diverged)
        ]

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
    """A variant minus a reference, at their best epochs, seed by seed. Negative is better."""

    seeds: int
    loss: float
    tickets: float  # wrong ones
    loss_is_noise: bool
    tickets_are_noise: bool
    seeds_lower: int  # on how many the loss is lower


def difference(result: VariantResult, reference: VariantResult) -> Difference | None:
    """None until both have finished a run. Runs pair up by their place in the row of seeds."""
    pairs: list[tuple[Record, Record]] = [
        (ours.best, theirs.best)
        for ours, theirs in zip(result.histories, reference.histories, strict=False)
        if ours in result.finished and theirs in reference.finished and ours.best and theirs.best
    ]
    if not pairs:
        return None
    losses = [ours.valid_loss - theirs.valid_loss for ours, theirs in pairs]
    tickets = [ours.wrong - theirs.wrong for ours, theirs in pairs]
    return Difference(
        seeds=len(pairs),
        loss=fmean(losses),
        tickets=fmean(tickets),
        loss_is_noise=_is_noise(losses, _SMALLEST_LOSS_SHARE * reference.at_best("valid_loss")),
        tickets_are_noise=_is_noise(tickets, _ticket_noise(reference.at_best("wrong"))),
        seeds_lower=sum(loss < 0 for loss in losses),
    )


@dataclass(frozen=True)
class BaselineComparison:
    """The network that gets the most tickets right, against the baseline."""

    network: VariantResult
    tickets: float  # wrong ones, the network's minus the baseline's
    is_noise: bool


def against_baseline(
    results: Sequence[VariantResult], baseline: Baseline
) -> BaselineComparison | None:
    finished = [result for result in results if result.finished]
    if not finished:
        return None
    network = min(finished, key=lambda result: result.at_best("wrong"))
    tickets = [h.best.wrong - baseline.wrong for h in network.finished if h.best]
    return BaselineComparison(
        network, fmean(tickets), _is_noise(tickets, _ticket_noise(baseline.wrong))
    )


def _ticket_noise(wrong: float) -> float:
    """Another validation set would move a count of mistakes by about its square root."""
    return max(_NOISE_TICKETS, math.sqrt(wrong))


def _is_noise(differences: Sequence[float], smallest: float) -> bool:
    """Too small to matter, or with 0 inside its 95% interval over the seeds."""
    size, seeds = abs(fmean(differences)), len(differences)
    if size <= smallest or seeds == 1:
        return size <= smallest
    from scipy.special import stdtrit  # noqa: PLC0415

    return bool(size <= stdtrit(seeds - 1, 0.975) * stdev(differences) / math.sqrt(seeds))


def _mean(values: Sequence[float]) -> float:
    return sum(values) / len(values) if values else math.nan
