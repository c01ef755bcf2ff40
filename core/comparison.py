"""Training many variants on the same tickets, side by side, and each only once."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cached_property

from ticketlab.core.analysis.coverage import Coverage
from ticketlab.core.comparing.cache import ResultCache
from ticketlab.core.comparing.executors import OpenPool, this_process
from ticketlab.core.comparing.results import Baseline, VariantResult
from ticketlab.core.comparing.sweep_results import Point, SweepResult
from ticketlab.core.comparing.sweeps import Sweep
from ticketlab.core.comparing.trainings import Trainings, Watch
from ticketlab.core.storage.store import Store
from ticketlab.core.system.limits import DEFAULT_THREADS, give_back_free_memory
from ticketlab.core.tickets import Dataset
from ticketlab.core.training.history import History
from ticketlab.core.variants import Goal, Variant


class Comparison:
    """The runs made so far on one set of tickets. One thread may train while another reads.

    A run goes on past its stop, to show what stopping saves, unless `until_stop` is given.
    """

    def __init__(self, dataset: Dataset, store: Store) -> None:
        self.dataset, self.cache = dataset, ResultCache(store, dataset)
        self.baselines: list[Baseline] = []  # the lesson's comes first
        self._trainings = Trainings(dataset, self.cache)

    @property
    def baseline(self) -> Baseline | None:
        """The one to beat: it gets the most tickets right."""
        return min(self.baselines, key=lambda baseline: baseline.wrong, default=None)

    @cached_property
    def coverage(self) -> Coverage:
        return Coverage.of(self.dataset.valid, self.dataset.teams)

    def result(self, variant: Variant, seeds: int = 1, until_stop: bool = False) -> VariantResult:
        runs = variant.seeded(seeds)
        histories = tuple(self.history(run, until_stop) for run in runs)
        failure = next(filter(None, map(self.failure, runs)), None)
        return VariantResult(variant, histories, failure, until_stop)

    def sweep_result(self, sweep: Sweep, by_accuracy: bool = False) -> SweepResult:
        points = (
            Point(value, self.result(variant, sweep.seeds, sweep.until_stop), sweep.at_last)
            for value, variant in zip(sweep.values, sweep.variants, strict=True)
        )
        return SweepResult(sweep, tuple(points), by_accuracy)

    def history(self, run: Variant, until_stop: bool = False) -> History:
        """Its best epoch is the one that `train` keeps: none after the stop counts."""
        history = run.part_of(self._trainings.longest(run))
        return history.at_stop if until_stop else _with_the_best_at_the_stop(history)

    def failure(self, run: Variant) -> str | None:
        return self._trainings.failure(run)

    def is_settled(self, run: Variant, until_stop: bool = False) -> bool:
        """Whether it is finished or has failed."""
        return self._trainings.is_settled(Goal(run, until_stop))

    def share_done(self, goals: Sequence[Goal]) -> float:
        """From 0 to 1. For a run that ends at its stop, it is a guess."""

        def share(goal: Goal) -> float:
            history = self.history(*goal)
            patience, left = goal.run.settings.patience, history.epochs_left
            if goal.until_stop and patience:
                left = min(left, patience - history.waited)
            return 1 if self.is_settled(*goal) else len(history) / (len(history) + max(1, left))

        return sum(map(share, goals)) / len(goals) if goals else 1

    def fit_baselines(self) -> list[Baseline]:
        self.baselines = self.baselines or self.cache.baselines()
        if not self.baselines:
            # scikit-learn takes a second to load, and stored baselines need none of it.
            from ticketlab.core.comparing.baseline import fit_baselines  # noqa: PLC0415

            self.baselines = fit_baselines(self.dataset)
            self.cache.keep_baselines(self.baselines)
            give_back_free_memory()
        return self.baselines

    def train(
        self,
        runs: Iterable[Variant],
        open_pool: OpenPool = this_process,
        threads: int = DEFAULT_THREADS,
        watch: Watch | None = None,
        cancel: threading.Event | None = None,
        until_stop: bool = False,
    ) -> Iterator[Variant]:
        """Yields the runs in their order, each when it is finished or has failed.

        `watch` is called after each epoch, in the thread that trained it.
        """
        waiting = deque(Goal(run, until_stop) for run in runs)

        def wanted() -> list[Goal]:
            return [] if cancel and cancel.is_set() else list(waiting)

        with closing(self._trainings.work(wanted, open_pool, threads, watch)) as work:
            for _ in work:
                while waiting and self.is_settled(*waiting[0]):
                    yield waiting.popleft().run

    def train_wanted(
        self, wanted: Callable[[], Sequence[Goal]], threads: int, watch: Watch | None = None
    ) -> Iterator[None]:
        """For goals that change meanwhile: `wanted` is asked again before each yield."""
        return self._trainings.work(wanted, this_process, threads, watch)


def _with_the_best_at_the_stop(history: History) -> History:
    stopped = history.at_stop
    if history.best_epoch == stopped.best_epoch:
        return history
    later = history.records[len(stopped) :]
    waiting = (replace(record, waited=stopped.waited + n) for n, record in enumerate(later, 1))
    return replace(history, records=(*stopped.records, *waiting))
